"""What people are told: what, where and what to do. Plain ASCII, so that a text stays GSM-7."""

from app.detect.verdict import Hazard, Verdict
from app.incidents.home import Home
from app.incidents.incident import Incident

LONGEST_NOTICE = 400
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
    what, advice = alarm_parts(incident)
    return f"{lead}{what} at {home.name}. {advice}"


def alarm_parts(incident: Incident) -> tuple[str, str]:
    """What is where, and what to do."""
    rooms = list(incident.rooms.values())
    hazards = [name for hazard, name in NAMES.items() if any(hazard in room.hazards for room in rooms)]
    names = [room.name for room in rooms]
    # The first room and the latest: where it began, and what is new.
    where = " and ".join(names) if len(names) < 3 else f"{names[0]}, {names[-1]} and {len(names) - 2} more"
    return f"{' and '.join(hazards).upper()} in {where}", ADVICE[incident.kind]


def all_clear(home: Home, incident: Incident) -> str:
    return f"All clear at {home.name}: the {NAMES[incident.kind]} alarm has ended ({incident.closed_by})."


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
