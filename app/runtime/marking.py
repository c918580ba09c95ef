"""Lets people say what an incident really was, so that a model can learn from it."""

import asyncio
from itertools import takewhile
from typing import Literal

import msgspec
import numpy as np

from app.clock import Moment
from app.detect.room import RoomDetector
from app.incidents.home import Event, Home, RefusedError, new_id
from app.incidents.incident import Incident
from app.messages import Text, message
from app.recordings.playback import play_log
from app.runtime import export
from app.runtime.commit_loop import CommitLoop
from app.storage import marks, setup
from app.storage.tables import incidents
from ml.datasets.recording import Log, rows_of
from ml.features.air import Air
from ml.features.kits import LEADS, Kit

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
    """Ask `bp` about the first room with smoke or particles, since not every model tells the kinds apart."""
    from ml.datasets.kit_samples import recording_kit

    for room in await export.fire_rooms(commit_loop.store, incident):
        recording = await asyncio.to_thread(room.for_training)
        if recording and (kit := recording_kit(recording)) != "heat":
            flaming = await asyncio.to_thread(
                _is_flaming, commit_loop.detectors.of_kind("bp"), kit, recording.log
            )
            return "flaming" if flaming else "smouldering"
    return "flaming"  # Heat alone, or a detector's yes.


def _is_flaming(detector: RoomDetector, kit: Kit, log: Log) -> bool:
    """Give the model's view when the last fire alarm in the log began, or else at the thickest smoke."""
    moment, burning = log["time"][np.nanargmax(log[LEADS[kit][0]])], False
    for at, _, verdict in play_log(log, detector):
        was_burning, burning = burning, verdict.state == "alarm" and "fire" in verdict.hazards
        moment = at if burning and not was_burning else moment
    air = Air()
    for at, values in takewhile(lambda row: row[0] <= moment, rows_of(log)):
        air.observe(at, values)
    return bool(detector.models[kit].assess([], air.without_flat_co(), moment, 0).flaming)


def was_of(label: str | None) -> Was | None:
    return None if label is None else "false_alarm" if label == FALSE_ALARM else "real_fire"
