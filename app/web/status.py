"""A home in the words that the live page shows. Only a room that is heard and working is called clear."""

from dataclasses import dataclass
from typing import Literal

from app.api import readiness
from app.clock import Moment
from app.domain.node import Node
from app.incidents import freshness, outbox, wording
from app.incidents.home import Home
from app.incidents.incident import Incident
from app.ingest import health
from app.ingest.state import NodeState
from app.runtime.service import Service
from app.web.history import Chart, charts_of

Look = Literal["alarm", "warning", "unsure", "clear"]
WORST_FIRST: tuple[Look, ...] = ("alarm", "warning", "unsure", "clear")


@dataclass(frozen=True)
class RoomStatus:
    id: int
    name: str
    look: Look
    word: str
    reason: str
    heard_ago: float | None
    values: dict[str, float | None]
    """By the column that can be charted. None where the last value is no longer to be believed."""
    charts: tuple[Chart, ...]

    @property
    def rank(self) -> int:
        return WORST_FIRST.index(self.look)


@dataclass(frozen=True)
class AlarmStatus:
    id: str
    revision: int
    opened_at: float
    age: float
    acknowledged_by: str | None
    hushed_for: float | None
    over_limit: bool
    silent: bool
    """It is hushed, and every siren has confirmed that."""


@dataclass(frozen=True)
class HomeStatus:
    id: int
    name: str
    look: Look
    headline: str
    advice: str
    """Screen readers are told whenever this or the headline changes, so neither holds a live figure."""
    alarm: AlarmStatus | None
    rooms: list[RoomStatus]
    problems: list[str]
    sirens: str
    """Where a hush or a stop stands, if there is anything to say."""


def glance(service: Service, home: Home, now: Moment) -> HomeStatus:
    rooms = sorted((_room(home, node, now) for node in home.nodes.values()), key=lambda room: room.rank)
    problems = readiness.of_home(service, home)
    not_off = outbox.sirens_not_off(home)
    if incident := home.incident:
        headline, advice = wording.alarm_parts(home, incident)
        alarm = _alarm(incident, not_off, now)
        sirens = "" if incident.hush_due is None else wording.hushed(home, not_off)
        return HomeStatus(home.id, home.name, "alarm", headline, advice, alarm, rooms, problems, sirens)
    failing = any(d.siren == "off" and d.detail for d in home.deliveries.values())
    sirens = wording.hushed(home, not_off) if failing and not_off else ""
    return HomeStatus(home.id, home.name, *_summary(rooms, problems), None, rooms, problems, sirens)


def _alarm(incident: Incident, not_off: list[str], now: Moment) -> AlarmStatus:
    return AlarmStatus(
        incident.id,
        incident.revision,
        incident.opened_at,
        now.monotonic - incident.opened_monotonic,
        incident.acknowledged_by,
        None if incident.hush_due is None else incident.hush_due - now.monotonic,
        any(room.over_limit for room in incident.rooms.values()),
        incident.hush_due is not None and not not_off,
    )


def _summary(rooms: list[RoomStatus], problems: list[str]) -> tuple[Look, str, str]:
    if not rooms:
        return "unsure", "Nothing is watched yet", "Add a sensor node for each room."
    look = rooms[0].look
    names = [room.name for room in rooms if room.look == look]
    where = " and ".join(names) if len(names) < 3 else f"{len(names)} rooms"
    match look:
        case "alarm":
            return look, f"Danger in {where}", "The alarm was closed, but the last reading was not clear."
        case "warning":
            return look, f"Take a look in {where}", "This is a heads-up, not an alarm."
        case "unsure":
            others = " The other rooms are clear." if len(names) < len(rooms) else ""
            return look, f"Not sure about {where}", f"A fire there could be missed.{others}"
    if problems:
        return "unsure", "Clear, but not ready", "No sign of danger. See below for what needs attention."
    return look, "All clear", "No room shows danger, and none is overdue."


def _room(home: Home, node: Node, now: Moment) -> RoomStatus:
    state = home.logs[node.id].state if node.id in home.logs else NodeState()
    if state.timeline.heard_at is None:
        return RoomStatus(
            node.id, node.name, "unsure", "No report yet", "It has never been heard.", None, {}, ()
        )

    heard_ago = now.monotonic - state.timeline.heard_at
    offline = freshness.is_offline(home, node, state, now)
    faults = health.faults(state.health, state.timeline.at, state.reports_rarely)
    values: dict[str, float | None] = {
        sensor: None if offline or sensor in faults else value
        for sensor in node.signals
        if (value := state.health.of(sensor).value) is not None
    }
    probability = None if offline or state.state == "unknown" else state.fire_probability
    if values and node.kind == "circuit":
        values["fire_probability"] = probability
    elif "smoke" in values:
        values["fire_probability"] = None if values["smoke"] is None else probability
    verdict = _verdict(home, node, state, now, senses=bool(values) or state.reports_rarely)
    return RoomStatus(node.id, node.name, *verdict, heard_ago, values, charts_of(node))


def _verdict(home: Home, node: Node, state: NodeState, now: Moment, senses: bool) -> tuple[Look, str, str]:
    offline = freshness.is_offline(home, node, state, now)
    alarmed = home.incident.rooms.get(node.id) if home.incident else None
    if alarmed and alarmed.danger:
        reason = state.reason if state.state == "alarm" else alarmed.reason
        return "alarm", "Alarm", reason + (" The node has since gone offline." if offline else "")
    if offline:
        return "unsure", "Offline", "Nothing is watching it. Check the node's power and network."
    if state.state == "unknown":
        return "unsure", "Unknown", state.reason
    if state.state != "clear":
        return state.state, state.state.capitalize(), state.reason
    if freshness.is_late(node, state, now):
        return "unsure", "Late", "It has missed its reports, so its last reading may be out of date."
    if problems := readiness.of_node(home, node):
        return "unsure", "Needs attention", " ".join(problems)
    if not senses:
        return "unsure", "No readings", "The node is heard, but has sent no sensor's value."
    if alarmed and not alarmed.cleared:
        return "warning", "Clearing", "It reads clear. The alarm ends if it stays so for 2 minutes."
    return "clear", "Clear", state.reason
