"""Lets people say what an incident really was, so that a model can learn from it."""

import asyncio
from collections.abc import Sequence
from typing import Literal

import msgspec

from app.clock import Moment
from app.detect.detector import Detector
from app.domain.verdict import Reading
from app.incidents.home import Event, Home, RefusedError, new_id
from app.incidents.incident import Incident
from app.messages import Text, message
from app.runtime import export
from app.runtime.commit_loop import CommitLoop
from app.storage import marks, setup
from app.storage.retention import AROUND_INCIDENT_S
from app.storage.tables import incidents
from ml.datasets.logs import Row

Was = Literal["false_alarm", "real_fire"]
FireKind = Literal["flaming", "smouldering"]
FALSE_ALARM = "cooking"


async def mark(
    commit_loop: CommitLoop, incident_id: str, was: Was | None, fire: FireKind | None, who: Text
) -> None:
    """Mark an incident, or with None unmark it. It changes nothing about an alarm that is sounding."""
    row = await commit_loop.store.read(setup.get, incidents, incident_id)
    incident = msgspec.json.decode(row["state"], type=Incident)
    if was and incident.kind != "fire":
        raise RefusedError(message("refused-mark"))
    if was == "real_fire":
        label: str | None = fire or await _kind_of_fire(commit_loop, incident)
    else:
        label = was and FALSE_ALARM
    await commit_loop.store.write(marks.put, incident_id, label)

    said = message("event-marked", was=was or "nothing", who=who)

    def record(home: Home, now: Moment) -> None:
        home.changes().events.append(Event(new_id("evt"), now.wall, "marked", said, incident_id))

    await commit_loop.run(row["home_id"], record)


async def _kind_of_fire(commit_loop: CommitLoop, incident: Incident) -> FireKind:
    """What `bp` makes of the first room with smoke readings, since not every model tells the two apart."""
    since, until = incident.opened_at - AROUND_INCIDENT_S, incident.opened_at + AROUND_INCIDENT_S
    for node_id, room in incident.rooms.items():
        rows = await export.room_log(
            commit_loop.store, node_id, since, min(incident.closed_at or until, until)
        )
        if "fire" in room.hazards and any(smoke is not None for _, _, smoke, _ in rows):
            flaming = await asyncio.to_thread(_is_flaming, commit_loop.detectors.of_kind("bp"), rows)
            return "flaming" if flaming else "smouldering"
    return "flaming"  # Heat alone, or a detector's yes. Neither is exported for training.


def _is_flaming(detector: Detector, rows: Sequence[Row]) -> bool:
    """The model's view when the last fire alarm in these rows began, or else at the thickest smoke."""
    state, burning = detector.start(), False
    at_alarm = at_thickest = None
    thickest = max((row for row in rows if row[2] is not None), key=lambda row: row[2] or 0)
    for row in rows:
        [verdict] = detector.judge(state, [Reading(*row)])
        was_burning, burning = burning, verdict.state == "alarm" and "fire" in verdict.hazards
        if burning and not was_burning:
            at_alarm = detector.model.assess(state.memory, state.air, row[0], 0)
        elif row is thickest:
            at_thickest = detector.model.assess(state.memory, state.air, row[0], 0)
    prediction = at_alarm or at_thickest
    return bool(prediction and prediction.flaming)


def was_of(label: str | None) -> Was | None:
    return None if label is None else "false_alarm" if label == FALSE_ALARM else "real_fire"
