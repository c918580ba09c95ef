"""Tells a detector's own yes from the echo of our order, where we sound that detector as a siren.

While we sound it, a new yes is withheld. One that still stands shortly after our "off" is its own.
When something hangs on the answer, its siren is given a short rest to find out.
"""

from collections.abc import Iterable
from copy import copy

from app.clock import Moment
from app.domain.delivery import REPEAT_SIRENS_S, Siren
from app.domain.hazards import gravest
from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import DETECTORS
from app.incidents.home import Echo, Home
from app.incidents.incident import Incident
from app.ingest.health import ECHO
from app.ingest.state import NodeState

GRACE_S = 20.0
"""A battery device fetches its orders about every 8 s, and must then report."""
REST_FOR_NEWS_AFTER_S = 60.0
"""It sounds for this long without a break, before it rests to show whether it has found another hazard."""
REST_FOR_END_AFTER_S = 300.0
"""Likewise, to show whether the alarm that it raised itself is over."""


def node_of(home: Home, siren: Siren) -> Node | None:
    """Find the node that is the same device as this siren."""
    if "node_id" in siren.options:
        return home.nodes.get(siren.options["node_id"])
    if topic := siren.options.get("topic"):
        for node in home.nodes.values():
            if node.mqtt and f"{topic}/".startswith(f"{node.mqtt['topic']}/set/"):
                return node
    return None


def expect(home: Home, siren: Siren, on: bool, now: Moment) -> None:
    """Note an order that is leaving. Without a fresh "on", a yes soon counts again, whatever else fails."""
    if (node := node_of(home, siren)) is None:
        return
    echo = home.memory.echoes.setdefault(node.id, Echo(now.monotonic))
    graced = now.monotonic + GRACE_S
    echo.due = graced + REPEAT_SIRENS_S if on else min(echo.due, graced)
    echo.sounding_since = (echo.sounding_since or now.monotonic) if on else None
    home.changes()
    home.wake_by(echo.due)


def must_rest(home: Home, siren: Siren) -> bool:
    """Whether to leave a siren alone in an alarm, so as to hear what its detector has to say.

    Besides a short rest, that is while the alarm is all its own and no order of ours can have muted it.
    """
    if (node := node_of(home, siren)) is None:
        return False
    if echo := home.memory.echoes.get(node.id):
        return echo.resting or _only_doubt_is_left(home)
    return bool(home.incident and home.incident.rooms.keys() == {node.id} and _yeses(home, node.id))


def start_rests(home: Home, incident: Incident, now: Moment) -> list[Siren]:
    """Give the sirens to switch off for a moment, since it now matters whether their yes is an echo."""
    started = set()
    for node_id, echo in home.memory.echoes.items():
        if echo.sounding_since and not echo.resting and (wait := _rest_after(home, incident, node_id)):
            if now.monotonic < echo.sounding_since + wait:
                home.wake_by(echo.sounding_since + wait)
            else:
                echo.resting, echo.sounding_since = True, None
                started.add(node_id)
    return [s for s in home.sirens.values() if started and (node := node_of(home, s)) and node.id in started]


def end_rests(home: Home, now: Moment) -> bool:
    """End each rest that has had its answer. True if a siren should now sound again."""
    ended = False
    for node_id, echo in home.memory.echoes.items():
        if echo.resting and not echo.withheld and (echo.due <= now.monotonic or not _may_echo(home, node_id)):
            echo.resting, ended = False, True
            home.changes()
    return ended


def in_doubt(home: Home) -> list[int]:
    """Give the nodes that have a yes withheld."""
    return [node_id for node_id, echo in home.memory.echoes.items() if echo.withheld]


def screen(home: Home, node: Node, state: NodeState, readings: list[Reading], now: Moment) -> list[Reading]:
    """Give the readings with each yes that may be an echo taken as a no. A yes from before stands."""
    _forget_if_quiet(home, node.id, now)
    echo = home.memory.echoes.get(node.id)
    if echo is None:
        return readings
    screened = []
    for reading in map(copy, readings):
        for name in _echoing({*state.health.last, *reading.values}) & reading.values.keys():
            withhold = bool(reading.values[name]) and now.monotonic < echo.due and not _stands(state, name)
            if withhold != (name in echo.withheld):
                echo.withheld = sorted({*echo.withheld} ^ {name})
                home.changes()
            if withhold:
                reading.values = reading.values | {name: 0.0}
        if echo.withheld:
            reading.status = {**reading.status, ECHO: 1.0}
        screened.append(reading)
    return screened


def outlasted(home: Home, listening_since: float, now: Moment) -> list[tuple[Node, Reading]]:
    """Give each withheld yes whose time is up, and that was never taken back."""
    found = []
    for node_id, echo in list(home.memory.echoes.items()):
        if echo.withheld and echo.sounding_since:  # Our repeats of "on" stopped while the server was down.
            echo.due = max(echo.due, listening_since + GRACE_S)
        if now.monotonic < echo.due:
            home.wake_by(echo.due)
        elif echo.withheld and (node := home.nodes.get(node_id)):
            found.append((node, Reading(0.0, **dict.fromkeys(echo.withheld, 1.0))))
            echo.withheld = []
            home.changes()
        else:
            _forget_if_quiet(home, node_id, now)
    return found


def _rest_after(home: Home, incident: Incident, node_id: int) -> float | None:
    """Give how long a detector should sound before it rests, or None if nothing hangs on its yes."""
    if _only_doubt_is_left(home):
        return GRACE_S
    echoes = home.memory.echoes
    known = {hazard for room in incident.rooms.values() if not room.cleared for hazard in room.latest_hazards}
    if any(DETECTORS[name].hazard not in known for name in echoes[node_id].withheld):
        return REST_FOR_NEWS_AFTER_S
    in_danger = {i for i, room in incident.rooms.items() if room.danger}
    alone = node_id in in_danger and all(i in echoes and _may_echo(home, i) for i in in_danger)
    return REST_FOR_END_AFTER_S if alone else None


def _only_doubt_is_left(home: Home) -> bool:
    """Whether the all-clear waits only for echoes. Then all rest together, until the last has answered."""
    incident = home.incident
    return bool(incident and in_doubt(home) and all(room.cleared for room in incident.rooms.values()))


def _forget_if_quiet(home: Home, node_id: int, now: Moment) -> None:
    """Forget our orders once their time is up, unless they may have muted a detector that is needed."""
    echo = home.memory.echoes.get(node_id)
    needed = echo and node_id in home.nodes and (home.incident or echo.withheld or _yeses(home, node_id))
    if echo and echo.due <= now.monotonic and not needed:
        del home.memory.echoes[node_id]
        home.changes()


def _yeses(home: Home, node_id: int) -> set[str]:
    """Give the node's detectors whose last word was a yes that was believed."""
    last = home.logs[node_id].state.health.last if node_id in home.logs else {}
    return {name for name in last.keys() & DETECTORS.keys() if last[name].value}


def _may_echo(home: Home, node_id: int) -> bool:
    """Whether the node has a believed yes that our orders could be keeping up."""
    yeses = _yeses(home, node_id)
    return bool(yeses and yeses & _echoing(home.logs[node_id].state.health.last))


def _echoing(sensors: Iterable[str]) -> set[str]:
    """Give the detectors of a device's main hazard. A smoke alarm's siren sets off no CO cell."""
    hazards = {name: hazard for name in sensors if name in DETECTORS and (hazard := DETECTORS[name].hazard)}
    return {name for name in hazards if hazards[name] == gravest(*hazards.values())}


def _stands(state: NodeState, name: str) -> bool:
    latch = state.detector.latches.get(name)
    return bool(latch and latch.alarm)
