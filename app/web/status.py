"""Sums up a home for the live page. Only a room that is heard and working is called clear."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from app.clock import Moment
from app.domain.node import Node
from app.domain.sensors import MEASURED
from app.incidents import actions, freshness, outbox, routine, snooze, wording
from app.incidents.home import Home
from app.incidents.incident import Incident
from app.ingest.state import NodeState
from app.messages import Message, Text, message, sentences
from app.runtime import readiness
from app.runtime.service import Service
from app.web.history import PROBABILITY, Chart, charts_of

Severity = Literal["alarm", "warning", "unsure", "clear"]
WORST_FIRST: tuple[Severity, ...] = ("alarm", "warning", "unsure", "clear")


@dataclass(frozen=True)
class RoomStatus:
    id: int
    name: str
    severity: Severity
    label: Text
    reason: Text
    heard_ago: float | None
    values: dict[str, float | None]
    """By the column that can be charted. None where the last value is no longer to be believed."""
    charts: tuple[Chart, ...]
    has_predictions: bool = False
    can_snooze: bool = False
    snoozed_until: float | None = None
    sends_raw: bool = False
    """It has a sensor that is calibrated in clean air."""

    @property
    def rank(self) -> int:
        return WORST_FIRST.index(self.severity)


@dataclass(frozen=True)
class AlarmStatus:
    id: str
    revision: int
    opened_at: float
    age: float
    acknowledged_by: Text | None
    seen_by: frozenset[int]
    """The contacts who answered, but whose answer stops nothing."""
    hushed_for: float | None
    hushed_until: float | None
    over_limit: bool
    silent: bool
    """It is hushed, and every siren has confirmed that."""
    calls: bool
    """Somebody in the home can be called."""


@dataclass(frozen=True)
class HomeStatus:
    id: int
    name: str
    severity: Severity
    headline: Text
    advice: Text
    """Screen readers are told whenever this or the headline changes, so neither holds a live figure."""
    alarm: AlarmStatus | None
    rooms: list[RoomStatus]
    problems: Sequence[Text]
    sirens: Text
    """Where a hush or a stop stands, if there is anything to say."""
    address: str | None
    engaged: list[tuple[int, str, Text]]
    """The id and name of each action that waits for a reset, and why it must wait, if it must."""
    tested: list[tuple[str, float | None]]
    """Each device's name, and when it was last tested."""


def status_of(service: Service, home: Home, now: Moment, stalled: list[str] | None = None) -> HomeStatus:
    """Describe a home as it stands, with its worst room first."""
    rooms = sorted((_room(home, node, now) for node in home.nodes.values()), key=lambda room: room.rank)
    problems = readiness.of_home(service, home, stalled)
    not_off = outbox.sirens_not_off(home)
    severity, headline, advice = _summary(rooms, problems)
    alarm, stopping = None, not_off and any(d.siren == "off" and d.detail for d in home.deliveries.values())
    if incident := home.incident:
        severity, (headline, advice) = "alarm", wording.alarm_parts(home, incident)
        calls = not service.settings.sms_problem and any(each.phone for each in home.contacts.values())
        alarm, stopping = _alarm(incident, not_off, calls, now), incident.hush_due is not None
    sirens = wording.hushed(home, not_off) if stopping else ""
    engaged = [(action.id, action.name, actions.why_held(home, action)) for action in actions.engaged(home)]
    tested = [
        *((each.name, routine.last_tested(home, "siren", each.id)) for each in home.sirens.values()),
        *((each.name, routine.last_tested(home, "contact", each.id)) for each in home.contacts.values()),
        *((each.name, routine.last_tested(home, "node", each.id)) for each in home.nodes.values()),
    ]
    return HomeStatus(
        home.id,
        home.name,
        severity,
        headline,
        advice,
        alarm,
        rooms,
        problems,
        sirens,
        home.address,
        engaged,
        tested,
    )


def _alarm(incident: Incident, not_off: list[str], calls: bool, now: Moment) -> AlarmStatus:
    return AlarmStatus(
        incident.id,
        incident.revision,
        incident.opened_at,
        now.monotonic - incident.opened_monotonic,
        incident.acknowledged_by,
        frozenset(incident.seen_by),
        None if incident.hush_due is None else incident.hush_due - now.monotonic,
        None if incident.hush_due is None else now.to_wall(incident.hush_due),
        incident.over_limit,
        incident.hush_due is not None and not not_off,
        calls,
    )


def _summary(rooms: list[RoomStatus], problems: Sequence[Text]) -> tuple[Severity, Text, Text]:
    """Give the severity, headline and advice of a home that has no incident."""
    if not rooms or (problems and rooms[0].severity == "clear"):
        code = "page-home-not-ready" if rooms else "page-home-empty"
        return "unsure", message(code), message(f"{code}-advice")
    severity = rooms[0].severity
    worst = [room for room in rooms if room.severity == severity]
    with_co = [room for room in worst if severity == "warning" and _is_about_co(room.reason)]
    names: list[Text] = [room.name for room in with_co or worst]
    where = names if len(names) < 3 else message("page-room-count", count=len(names))
    if with_co:
        return severity, message("page-home-warning-co", where=where), message("hazard-co-warning-advice")
    advice = message(f"page-home-{severity}-advice", others=len(rooms) - len(names))
    return severity, message(f"page-home-{severity}", where=where), advice


def _is_about_co(reason: Text) -> bool:
    """Whether the CO sensor's rule gave any part of a reason. A node's state keeps no hazards."""
    if not isinstance(reason, Message):
        return False
    parts = reason.params.get("parts")
    return any(map(_is_about_co, parts)) if isinstance(parts, list) else reason.code.startswith("co-")


def _room(home: Home, node: Node, now: Moment) -> RoomStatus:
    room = _readings(home, node, now)
    return replace(
        room,
        can_snooze=not (
            room.values.keys().isdisjoint(("smoke", "pm25")) or snooze.would_blind(home, node.id)
        ),
        snoozed_until=snooze.ends_at(home, node.id, now),
        sends_raw="raw" in node.units.values(),
    )


def _readings(home: Home, node: Node, now: Moment) -> RoomStatus:
    state = home.logs[node.id].state if node.id in home.logs else NodeState()
    if state.clock.heard_at is None:
        shown = _state("unsure", "unknown", state.reason) if state.reason else _state("unsure", "unheard")
        return RoomStatus(node.id, node.name, *shown, None, {}, ())

    heard_ago = now.monotonic - state.clock.heard_at
    offline = freshness.is_offline(home, node, state, now)
    values: dict[str, float | None] = {
        name: None if offline or name in state.health.faults else last.value
        for name, last in state.health.last.items()
        if name in MEASURED
    }
    probability = None if offline or state.state == "unknown" else state.fire_probability
    charts = charts_of(node)
    if values and node.kind == "circuit":
        values[PROBABILITY] = probability
    elif (main := charts[0].column) in values:
        values[PROBABILITY] = None if values[main] is None else probability
    verdict = _verdict(home, node, state, now)
    return RoomStatus(node.id, node.name, *verdict, heard_ago, values, charts, node.kind == "circuit")


def _verdict(home: Home, node: Node, state: NodeState, now: Moment) -> tuple[Severity, Text, Text]:
    offline = freshness.is_offline(home, node, state, now)
    alarmed = home.incident.rooms.get(node.id) if home.incident else None
    if alarmed and alarmed.danger:
        reason = state.reason if state.state == "alarm" else alarmed.reason
        return _state("alarm", "alarm", sentences(reason, message("page-room-lost")) if offline else reason)
    if offline:
        return _state("unsure", "offline")
    if state.state != "clear":
        return _state("unsure" if state.state == "unknown" else state.state, state.state, state.reason)
    if freshness.is_late(node, state, now):
        return _state("unsure", "late")
    if problems := readiness.of_node(home, node):
        return _state("unsure", "troubled", sentences(*problems))
    if alarmed and not alarmed.cleared:
        return _state("warning", "clearing")
    return _state("clear", "clear", state.reason)


def _state(severity: Severity, name: str, reason: Text | None = None) -> tuple[Severity, Text, Text]:
    """Give a room's severity, label and reason. The reason is the catalogue's unless one is passed."""
    code = f"page-room-{name}"
    return severity, message(code), message(f"{code}-reason") if reason is None else reason
