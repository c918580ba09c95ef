"""The commands that apply Home Assistant's states to a home.

Each carries all of a node's entities, and what is new in them is decided under the home's lock. So a
change, a reading after a reconnection and another replica's copy all follow the same rules.
"""

from collections import defaultdict
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from app.clock import Moment
from app.devices.home_assistant.entities import Entity
from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import DETECTORS, SENSORS
from app.incidents import supervision, troubles
from app.incidents.home import Home
from app.ingest.heard import LONGEST_LAG_S, Hearing, Said
from app.ingest.parsing import WHOLE_MESSAGE, parse_reading
from app.ingest.state import NodeState
from app.messages import Text, message
from app.runtime.cache import log_of
from app.runtime.commands import Command
from app.runtime.detectors import Detectors
from app.runtime.readings import TakeReadings

SIGN_OF_LIFE_S = 3600.0
_DOMAINS = ("sensor.", "binary_sensor.")
MISSING = 0.0
"""The time of change of an entity that is not there."""


def entities_of(node: Node) -> list[str]:
    return list((node.home_assistant or {}).get("entities", ()))


class Snapshot(Struct, frozen=True):
    """A node's entities as one replica knows them."""

    usable: dict[str, Entity]
    unusable: dict[str, Text]
    """Why each of the others cannot be followed."""
    replica: int
    settled: bool
    """Home Assistant has had time to load its entities, so one that is missing is worth a notice."""
    resumed: bool = False
    """It is the first after a time in which this replica did not listen."""


class Gap(Struct):
    """A time in which a detector changed unheard. Its times are by Home Assistant's clock."""

    since: float
    said_yes: bool
    """Its last word before then."""
    looks: int = 0
    missed_until: float | None = None
    """When a yes that the history showed was ended by a no. Infinity if it never was."""


Gaps = dict[tuple[int, str], Gap]
"""By node and entity. Only the replica that first took the change has its gap."""


class TakeStates(Command[None]):
    def __init__(self, detectors: Detectors, node: Node, snapshot: Snapshot, gaps: Gaps) -> None:
        self.home_id, self.node_id = node.home_id, node.id
        self._detectors, self._node, self._snapshot, self._gaps = detectors, node, snapshot, gaps

    def apply(self, home: Home, now: Moment) -> None:
        node, snapshot = home.nodes.get(self._node.id), self._snapshot
        if node is None or node.home_assistant != self._node.home_assistant:
            return
        state = log_of(home, node.id).edit()
        state.mqtt = state.mqtt or Hearing()
        before = _last_words(state.mqtt, now) if snapshot.resumed else {}
        changed = _note_changes(state.mqtt, snapshot, now)
        if changed is None:
            return
        for name in changed & before.keys():
            self._gaps.setdefault((node.id, name), before[name])
        problem = next(iter(snapshot.unusable.values()), None)
        if problem or home.memory.troubles:
            troubles.update(home, troubles.key("node", node.id, "home_assistant"), None, now)
            if snapshot.settled or not problem:
                troubles.update(home, troubles.key("node", node.id, "entity"), problem, now)
        heard_at = state.clock.heard_at
        if (
            changed
            or heard_at is None
            or now.monotonic - heard_at >= min(SIGN_OF_LIFE_S, supervision.offline_after(node, state) / 3)
            or troubles.current(home, troubles.key("node", node.id, "offline"))
        ):
            self._judge(home, snapshot, changed, now)
        for entity in snapshot.usable.values() if self._gaps else ():
            gap = self._gaps.get((node.id, entity.id))
            if gap and entity.state == "on":
                del self._gaps[node.id, entity.id]
            elif gap and gap.missed_until:
                del self._gaps[node.id, entity.id]
                self._replay(home, entity, gap.missed_until, now)

    def _judge(self, home: Home, snapshot: Snapshot, changed: set[str], now: Moment) -> None:
        node, state = home.nodes[self._node.id], log_of(home, self._node.id).edit()
        TakeReadings(self._detectors, node, [_reading(node, state, snapshot, changed)]).apply(home, now)
        if node.reports_on_change:
            # The gaps between changes are no pace by which to call it late, or to put off a trouble.
            log_of(home, node.id).edit().clock.period = 0.0
            home.wake_by(now.monotonic + supervision.OFFLINE_AFTER_S if state.health.faults else None)

    def _replay(self, home: Home, entity: Entity, ended_at: float, now: Moment) -> None:
        """Judge a missed yes, its no if it had one, and the present state again."""
        is_new = not (home.incident and self._node.id in home.incident.rooms)
        is_over = is_new and ended_at < inf
        # What is down now must not keep a no of that time from counting.
        then = replace(self._snapshot, usable={}, unusable={}) if is_over else self._snapshot
        for word in ("on", "off") if ended_at < inf else ("on",):
            usable = then.usable | {entity.id: replace(entity, state=word)}
            self._judge(home, replace(then, usable=usable), {entity.id}, now)
        state = log_of(home, self._node.id).edit()
        if is_over and state.is_calm:  # As in a buffered upload, the time since then counts.
            state.alarmed, state.clear_for = (), max(0.0, now.wall - ended_at)
            home.wake_by(now.monotonic)
        self._judge(home, self._snapshot, {entity.id}, now)


def note_lost(home: Home, now: Moment) -> None:
    """Tell the household, and stop calling its rooms clear. A quiet detector is not missed for a day."""
    nodes = [node for node in home.nodes.values() if node.home_assistant]
    for node in nodes[:1]:
        name = troubles.key("node", node.id, "home_assistant")
        troubles.update(home, name, message("trouble-home-assistant"), now)
    for node in nodes:
        supervision.note_offline(home, node, now)


def note_unfollowed(home: Home, node_id: int, now: Moment) -> None:
    for part in "home_assistant", "entity":
        troubles.update(home, troubles.key("node", node_id, part), None, now)


def _last_words(hearing: Hearing, now: Moment) -> dict[str, Gap]:
    return {
        name: Gap(said.at or now.to_wall(hearing.arrivals[name][0]), said.yes)
        for name, said in hearing.said.items()
        if name.startswith("binary_sensor.")
    }


def _note_changes(hearing: Hearing, snapshot: Snapshot, now: Moment) -> set[str] | None:
    """Give the entities whose state is new, or None if another replica has just taken a later one.

    By entity, `said` has when its state began, `arrivals` when that was taken, and `retained` who took it.
    An earlier time that no lag explains means that Home Assistant's clock was set back.
    """
    began = dict.fromkeys(snapshot.unusable, MISSING) | {e.id: e.changed_at for e in snapshot.usable.values()}
    known = {name: said.at for name, said in hearing.said.items() if name.startswith(_DOMAINS)}
    for name, latest in known.items():
        taken_at, _ = hearing.arrivals[name]
        by_another = hearing.retained.get(name) != snapshot.replica
        if began.get(name, latest) < latest and by_another and now.monotonic - taken_at < LONGEST_LAG_S:
            return None
    changed = {name for name, at in began.items() if known.get(name) != at}
    for name in changed:
        entity = snapshot.usable.get(name)
        hearing.said[name] = Said(bool(entity and entity.state == "on"), began[name])
        hearing.arrivals[name], hearing.retained[name] = (now.monotonic, 0.0), snapshot.replica
    for name in (dropped := known.keys() - began.keys()):
        del hearing.said[name], hearing.arrivals[name]
        hearing.retained.pop(name, None)
    return changed | dropped


def _reading(node: Node, state: NodeState, snapshot: Snapshot, changed: set[str]) -> Reading:
    """Make a reading of the worst value of each field, without what has been judged already."""
    fields: dict[str, dict[str, float | None]] = defaultdict(dict)
    for entity in snapshot.usable.values():
        if name := entity.field(node.kind):
            fields[name][entity.id] = entity.value(name)
    worst = {
        name: (min if name == "battery" else max)(known)
        for name, values in fields.items()
        if (known := [value for value in values.values() if value is not None])
    }
    reading = parse_reading(worst, replace(node, units={}) if node.units else node, may_be_empty=True)
    down = {name for name, values in fields.items() if name in SENSORS and None in values.values()}
    down |= {WHOLE_MESSAGE} if snapshot.unusable else set()
    regrouped = not changed <= snapshot.usable.keys()
    health, working = state.health, {WHOLE_MESSAGE}
    if regrouped and not snapshot.unusable:
        working |= health.faults.keys() - fields.keys()

    for name, value in list(reading.values.items()):
        if name not in DETECTORS:
            # The same figure again would confirm a glitch.
            same = not health.differs(name, value)
            counts = not same and (regrouped or not changed.isdisjoint(fields[name]))
            working |= {name} if same else set()
        elif value:
            # An old yes that no longer sounds was closed by hand.
            latch = state.detector.latches.get(name)
            counts = bool(latch and latch.alarm) or any(fields[name].get(entity) for entity in changed)
        else:
            # The detector that is not heard may be the one that said yes.
            counts = name not in down and not (snapshot.unusable and name in state.detector.latches)
        if not counts:
            del reading.values[name]

    reading.shares = {name: share for name, share in reading.shares.items() if name in reading.values}
    heard = {*reading.values, *[WHOLE_MESSAGE] * bool(reading.values)}
    reading.faults += tuple(name for name in sorted(down) if name in heard or name not in health.faults)
    reading.answered = tuple(name for name in working - down if health.faults.get(name) == "failed")
    return reading
