"""What people are told: what, where and what to do. Plain ASCII, so that a text stays GSM-7."""

from app.domain.hazards import Hazard
from app.domain.verdict import Verdict
from app.incidents.home import Home
from app.incidents.incident import Incident, Room

LONGEST_NOTICE = 400
MOST_NAMES = 6
MORE = " The live page has more."
NAMES: dict[Hazard, str] = {"fire": "fire", "co": "carbon monoxide", "electrical": "electrical fault"}
"""The gravest first."""
ADVICE: dict[Hazard, str] = {
    "fire": "Get everyone out, then call the fire service.",
    "co": "Get everyone into fresh air, then call emergency services.",
    "electrical": "Switch off its breaker. If you smell burning, get out.",
}


def gravest(*hazards: Hazard) -> Hazard:
    return next(hazard for hazard in NAMES if hazard in hazards)


def alarm(home: Home, incident: Incident, lead: str = "") -> str:
    what, advice = alarm_parts(home, incident)
    return f"{lead}{what} at {home.name}. {advice}"


def alarm_parts(home: Home, incident: Incident) -> tuple[str, str]:
    """What is where now, and what to do. The advice also heeds rooms that are not yet known to be safe."""
    rooms = rooms_in_alarm(incident)
    hazards = [name for hazard, name in NAMES.items() if any(hazard in r.hazards for r in rooms.values())]
    unresolved = [hazard for room in _uncleared(incident).values() for hazard in room.hazards]
    kind = gravest(*unresolved) if unresolved else incident.kind
    return f"{' and '.join(hazards).upper()} in {_listed(room_names(home, rooms))}", ADVICE[kind]


def rooms_in_alarm(incident: Incident) -> dict[int, Room]:
    """The rooms in danger or, while there are none, those that the incident is waiting for."""
    in_danger = {node_id: room for node_id, room in incident.rooms.items() if room.danger}
    return in_danger or _uncleared(incident) or incident.rooms


def room_names(home: Home, rooms: dict[int, Room]) -> list[str]:
    """A room goes by its node's current name while the node exists."""
    return [home.nodes.get(node_id, room).name for node_id, room in rooms.items()]


def all_clear(home: Home, incident: Incident) -> str:
    """The notice that an incident has ended. It is an all-clear only if every room has read clear."""
    alarm = f"{NAMES[incident.kind]} alarm"
    if unknown := room_names(home, _uncleared(incident)):
        return (
            f"The {alarm} at {home.name} has ended ({incident.closed_by}), "
            f"but the sensors have not shown {_listed(unknown)} to be safe."
        )
    return f"All clear at {home.name}: the {alarm} has ended ({incident.closed_by})."


def hushed(home: Home, not_off: list[str]) -> str:
    """Where a hush stands. `not_off` names the sirens that have not confirmed it."""
    if home.incident and home.incident.hush_due is None:
        return f"The hush at {home.name} is over: the alarm was raised again."
    if not_off:
        return (
            f"Hearthwatch at {home.name} sent the stop, but {_listed(not_off)} did not confirm it "
            "and may still be sounding."
        )
    if not home.incident:
        return f"There is no alarm to hush at {home.name}. A new alarm will sound as usual."
    if not home.sirens:
        return f"The calls about {home.name} are on hold. It has no siren to hush."
    return f"The sirens at {home.name} are hushed. They sound again if it gets worse, or in 10 minutes."


def outdated(home: Home, incident: Incident) -> str:
    what, advice = alarm_parts(home, incident)
    return f"Nothing was done: that answer was to an earlier alarm. Now: {what} at {home.name}. {advice}"


def warning(home: Home, room: str, verdict: Verdict) -> str:
    if "electrical" in verdict.hazards:
        return f"Heads-up, not an alarm, about the circuit {room} at {home.name}. {verdict.reason}"
    sign = (
        "carbon monoxide is building up" if verdict.hazards[:1] == ("co",) else "there is some smoke or heat"
    )
    return f"Heads-up, not an alarm: {sign} in {room} at {home.name}. Please take a look."


def trouble(home: Home, text: str) -> str:
    return f"Hearthwatch at {home.name} needs attention: {text}."


def recovery(home: Home, text: str) -> str:
    return f"Hearthwatch at {home.name} is back to normal. No longer so: {text}."


def joined(home: Home, notices: str, another: str) -> str:
    if len(notices) > LONGEST_NOTICE:
        return notices.removesuffix(MORE) + MORE
    return f"{notices} It {another.removeprefix(f'Hearthwatch at {home.name} ')}"


def test(home: Home) -> str:
    return f"TEST from Hearthwatch at {home.name}. This is only a test: there is no danger."


def _uncleared(incident: Incident) -> dict[int, Room]:
    return {node_id: room for node_id, room in incident.rooms.items() if not room.cleared}


def _listed(names: list[str]) -> str:
    """A long list keeps its start and its last name, which is the newest."""
    if len(names) > MOST_NAMES:
        names = [*names[: MOST_NAMES - 2], names[-1], f"{len(names) - MOST_NAMES + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
