"""Lets people say what an incident really was, so that a model can learn from it."""

from typing import Literal

import msgspec

from app.clock import Moment
from app.incidents.home import Event, Home, RefusedError, new_id
from app.incidents.incident import Incident
from app.service.ledger import Ledger
from app.storage import marks, setup
from app.storage.tables import incidents

Was = Literal["false_alarm", "real_fire"]
FireKind = Literal["flaming", "smouldering"]
FALSE_ALARM = "cooking"


async def mark(ledger: Ledger, incident_id: str, was: Was | None, fire: FireKind | None, who: str) -> None:
    """None takes a mark away. It changes nothing about an alarm that is sounding."""
    row = await ledger.store.read(setup.get, incidents, incident_id)
    incident = msgspec.json.decode(row["state"], type=Incident)
    if was and incident.kind != "fire":
        raise RefusedError("Only a fire alarm can be marked: the other limits are fixed, and learn nothing.")
    if was == "real_fire":
        smouldering = "smouldering" in await ledger.store.read(marks.first_verdict, incident_id)
        label: str | None = fire or ("smouldering" if smouldering else "flaming")
    else:
        label = was and FALSE_ALARM
    await ledger.store.write(marks.put, incident_id, label)

    said = f"Marked as a {was.replace('_', ' ')} by {who}." if was else f"Unmarked by {who}."

    def record(home: Home, now: Moment) -> None:
        home.changes().events.append(Event(new_id("evt"), now.wall, "marked", said, incident_id))

    await ledger.change(row["home_id"], record)


def was_of(label: str | None) -> Was | None:
    return None if label is None else "false_alarm" if label == FALSE_ALARM else "real_fire"
