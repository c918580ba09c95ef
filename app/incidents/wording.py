"""Chooses the messages that say what is wrong, where, and what to do."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import reduce
from zoneinfo import ZoneInfo

from app.domain.hazards import HAZARDS, Hazard, gravest
from app.domain.verdict import Verdict
from app.incidents import echoes
from app.incidents.home import Home
from app.incidents.incident import Incident, Room
from app.messages import Message, Text, message, render, sentences

LONGEST_NOTICE = 400
MOST_NAMES = 6


def alarm(home: Home, incident: Incident, code: str = "alarm") -> Message:
    what, advice = alarm_parts(home, incident)
    if home.address:
        advice = message("advice-with-address", advice=advice, address=home.address)
    return message(code, what=what, home=home.name, advice=advice)


def alarm_parts(home: Home, incident: Incident) -> tuple[Message, Message]:
    """Say what is where now, and what to do. The advice also heeds rooms not yet known to be safe."""
    rooms = rooms_in_alarm(incident)
    named = zip(room_names(home, rooms), (room.latest_hazards for room in rooms.values()), strict=True)
    unresolved = [hazard for room in _uncleared(incident).values() for hazard in room.latest_hazards]
    worst = gravest(*unresolved or [incident.kind])
    advice = message(f"hazard-{worst}-advice")
    if "gas" in unresolved and worst != "gas":
        advice = message("advice-with-gas", advice=advice)
    return _what_where(incident, [*named], _shortened), advice


def past_alarm(incident: Incident) -> Message:
    """Say what was where in the whole of an incident."""
    return _what_where(incident, [(room.name, room.hazards) for room in incident.rooms.values()], list)


def rooms_in_alarm(incident: Incident) -> dict[int, Room]:
    """The rooms in danger or, while there are none, those that the incident is waiting for."""
    in_danger = {node_id: room for node_id, room in incident.rooms.items() if room.danger}
    return in_danger or _uncleared(incident) or incident.rooms


def room_names(home: Home, rooms: dict[int, Room]) -> list[str]:
    """Name each room by its node's current name, while the node exists."""
    return [home.nodes.get(node_id, room).name for node_id, room in rooms.items()]


def all_clear(home: Home, incident: Incident) -> Message:
    """Say that an incident has ended. It is an all-clear only if every room has read clear."""
    unsure = _uncleared(incident)
    doubted = [home.nodes[i].name for i in echoes.in_doubt(home) if i in home.nodes and i not in unsure]
    unknown = _shortened(room_names(home, unsure) + doubted)
    code = "ended-unsure" if unknown else "ended-all-clear"
    hazards: list[Text] = [message(f"hazard-{hazard}") for hazard in HAZARDS if hazard in incident.hazards]
    return message(code, hazard=hazards, home=home.name, why=incident.closed_by or "", rooms=unknown)


def hushed(home: Home, not_off: list[str]) -> Message:
    """Say where a hush stands. `not_off` names the sirens that have not confirmed it."""
    if home.incident and home.incident.hush_due is None:
        return message("hush-over", home=home.name)
    if not_off:
        return message("hush-unconfirmed", home=home.name, sirens=_shortened(not_off))
    if not home.incident:
        return message("hush-no-alarm", home=home.name)
    return message("hush-done" if home.sirens else "hush-no-siren", home=home.name)


def hush_notice(home: Home, who: Text, until: float) -> Message:
    """Say who hushed, and until when by the home's clock, or else by the server's."""
    time = datetime.fromtimestamp(until, UTC).astimezone(_zone(home))
    return message("hush-notice", who=who, home=home.name, time=f"{time:%H:%M %Z}")


def warning(home: Home, room: str, verdict: Verdict) -> Message:
    """Word a heads-up. Nobody is sent to take a look where there is carbon monoxide, even with smoke."""
    hazard, reason = verdict.hazards[0] if verdict.hazards else "", verdict.message
    if "co" in verdict.hazards[1:]:
        hazard, reason = "", sentences(reason, message("hazard-co-warning-advice"))
    return message("heads-up", hazard=hazard, room=room, home=home.name, reason=reason)


def with_news(notice: Text, news: Message) -> Text:
    """Add to a notice of troubles or, once that is long, refer to the live page."""
    if isinstance(notice, Message) and notice.code == "notice-full":
        return notice
    if len(render(notice)) > LONGEST_NOTICE:
        return message("notice-full", notice=notice)
    return message("notice-continued", notice=notice, news=news)


def trouble_sentence(trouble: Text) -> Message:
    """Word a trouble, which is a clause, as a sentence of its own."""
    return message("fault", fault=trouble)


def _what_where(
    incident: Incident, rooms: list[tuple[str, Sequence[Hazard]]], listed: Callable[[list[str]], list[Text]]
) -> Message:
    """Name each hazard with its own rooms. Hazards that are in the same rooms share a clause."""
    headings: dict[tuple[str, ...], list[Message]] = {}
    for hazard in HAZARDS:
        if names := tuple(name for name, hazards in rooms if hazard in (hazards or [incident.kind])):
            headings.setdefault(names, []).append(message(f"hazard-{hazard}-heading"))
    clauses = [
        message("alarm-what", hazards=_joined("alarm-hazards", hazards), rooms=listed([*names]))
        for names, hazards in headings.items()
    ]
    return _joined("alarm-clauses", clauses or [message(f"hazard-{incident.kind}-heading")])


def _joined(code: str, parts: list[Message]) -> Message:
    return reduce(lambda first, second: message(code, first=first, second=second), parts)


def _zone(home: Home) -> ZoneInfo | None:
    try:
        return ZoneInfo(home.time_zone) if home.time_zone else None
    except KeyError:  # The database has moved to a machine that lacks the zone. A hush must still work.
        return None


def _uncleared(incident: Incident) -> dict[int, Room]:
    return {node_id: room for node_id, room in incident.rooms.items() if not room.cleared}


def _shortened(names: list[str]) -> list[Text]:
    """Cut a long list to its start and its last name, which is the newest."""
    if len(names) <= MOST_NAMES:
        return [*names]
    return [*names[: MOST_NAMES - 2], names[-1], message("list-more", count=len(names) - MOST_NAMES + 1)]
