"""Tells a detector's own yes from the echo of our order, where we sound that detector as a siren.

While we sound it, a new yes is withheld. One that still stands shortly after our "off" is its own.
"""

from copy import copy

from app.clock import Moment
from app.domain.delivery import REPEAT_SIRENS_S, Siren
from app.domain.hazards import gravest
from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import DETECTORS
from app.incidents.home import Echo, Home
from app.ingest.state import NodeState

GRACE_S = 20.0
"""A battery device fetches its orders about every 8 s, and must then report."""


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
    node = node_of(home, siren)
    if node is None or not (on or node.id in home.memory.echoes):
        return
    echo = home.memory.echoes.setdefault(node.id, Echo(now.monotonic))
    graced = now.monotonic + GRACE_S
    echo.due = graced + REPEAT_SIRENS_S if on else min(echo.due, graced)
    home.changes()
    home.wake_by(echo.due)


def must_rest(home: Home, siren: Siren) -> bool:
    """Whether to leave a siren alone in an alarm, so as to hear what its detector has to say.

    That is while it sounds for its own reasons, and when only a withheld yes keeps the incident open.
    """
    node = node_of(home, siren)
    if node is None:
        return False
    if (log := home.logs.get(node.id)) and any(_stands(log.state, name) for name in DETECTORS):
        return True
    ending = home.incident is not None and all(room.cleared for room in home.incident.rooms.values())
    return ending and node.id in in_doubt(home)


def in_doubt(home: Home) -> list[int]:
    """Give the nodes that have a yes withheld."""
    return [node_id for node_id, echo in home.memory.echoes.items() if echo.withheld]


def screen(home: Home, node: Node, state: NodeState, readings: list[Reading], now: Moment) -> list[Reading]:
    """Give the readings with each yes that may be an echo taken as a no. A yes from before stands."""
    echo = home.memory.echoes.get(node.id)
    if echo is None:
        return readings
    screened = []
    for reading in map(copy, readings):
        for name in _echoing(state, reading):
            withhold = bool(reading.values[name]) and now.monotonic < echo.due and not _stands(state, name)
            if withhold != (name in echo.withheld):
                echo.withheld = sorted({*echo.withheld} ^ {name})
                home.changes()
            if withhold:
                reading.values = reading.values | {name: 0.0}
        screened.append(reading)
    return screened


def outlasted(home: Home, now: Moment) -> list[tuple[Node, Reading]]:
    """End the echoes whose time is up, and give each yes that was never taken back."""
    found = []
    for node_id, echo in list(home.memory.echoes.items()):
        if now.monotonic < echo.due:
            home.wake_by(echo.due)
            continue
        del home.memory.echoes[node_id]
        home.changes()
        if echo.withheld and (node := home.nodes.get(node_id)):
            found.append((node, Reading(0.0, **dict.fromkeys(echo.withheld, 1.0))))
    return found


def _echoing(state: NodeState, reading: Reading) -> list[str]:
    """Give the reading's detectors of the device's main hazard. A smoke alarm's siren sets off no CO cell."""
    hazards = {
        name: hazard
        for name in (*state.health.last, *reading.values)
        if name in DETECTORS and (hazard := DETECTORS[name].hazard)
    }
    return [
        name for name in reading.values if name in hazards and hazards[name] == gravest(*hazards.values())
    ]


def _stands(state: NodeState, name: str) -> bool:
    latch = state.detector.latches.get(name)
    return bool(latch and latch.alarm)
