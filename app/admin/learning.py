"""Retrains the networks that marked false alarms concern, and says what came of each."""

import io
import json
import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from app.admin.client import AdminError, Client
from app.recordings.loading import load_recordings
from ml.datasets.recording import ROOM_TESTS
from ml.features.kits import Kit
from ml.models.bp.model import BpModel, decode
from ml.models.bp.training import BP
from ml.models.files import save_model
from ml.models.protocol import Model
from ml.models.recipes import load_recipe, provenance

PATIENCE_S = 600.0
Room = dict[str, Any]
"""An item of `GET /v1/recordings`."""

_UNLEARNABLE = {
    "limit": "It would still sound. It passed a fixed limit, which no model can hold back.",
    "detector": "It would still sound. A detector said yes, which no model can hold back.",
    None: "The model in use already stays quiet on its stored readings.",
}


def find_incident(client: Client, incident_id: str | None) -> dict[str, Any] | None:
    """Find the incident that is named, or else the latest fire alarm of any home."""
    if incident_id:
        named: dict[str, Any] = client.call("GET", f"/incidents/{quote(incident_id, safe='')}")
        if named["kind"] != "fire":
            raise AdminError(f"{incident_id} is no fire alarm. The other limits are fixed, and learn nothing")
        return named
    incidents = (
        each for home in client.items("/homes") for each in client.items(f"/homes/{home['id']}/incidents")
    )
    fires = [each for each in incidents if each["kind"] == "fire"]
    return max(fires, key=lambda each: each["opened_at"], default=None)


def marked_rooms(client: Client) -> list[Room]:
    return list(json.loads(client.download("/recordings", PATIENCE_S))["recordings"])


def can_be_learned(room: Room) -> bool:
    return bool(room["marked"] == "false_alarm" and room["sounds_by"] == "model")


def describe(room: Room, sounds: bool) -> str:
    """Say what becomes of a marked room, given whether the model now in use sounds on it."""
    if room["marked"] == "real_fire":
        words = (
            f"a real fire. It {'would still sound' if sounds else 'does not sound on its stored readings'}."
        )
    elif can_be_learned(room):
        words = f"a false alarm. It would {'still' if sounds else 'no longer'} sound."
    elif sounds and not room["sounds_by"]:
        words = "a false alarm. It would sound again, where the model before stayed quiet."
    else:
        words = f"a false alarm with nothing to learn. {_UNLEARNABLE[room['sounds_by']]}"
    return f"{room['incident_id']}, {room['room']}: {words}"


def retrain(
    client: Client, kind: str, rooms: list[Room], seed: int, starting: Callable[[str], None]
) -> bytes:
    """Give the file of a model that is the one in use, but for the networks with something to learn."""
    rooms = [room for room in rooms if room["model"] == kind]
    kits = sorted({room["kit"] for room in rooms if can_be_learned(room)})
    # What passed a limit is never taught as harmless, nor as a fire what only a detector saw.
    causes = {"false_alarm": ("model", None), "real_fire": ("model", "limit")}
    kit_of = {
        room["file"]: room["kit"]
        for room in rooms
        if room["kit"] in kits and room["sounds_by"] in causes[room["marked"]]
    }
    with TemporaryDirectory(prefix="hearthwatch-learn-") as scratch:
        folder, recipe, shipped = Path(scratch), load_recipe(kind), load_recordings(ROOM_TESTS)
        zipfile.ZipFile(io.BytesIO(client.download("/recordings.zip", PATIENCE_S))).extractall(folder)
        own = [each for each in load_recordings(folder) if each.name in kit_of]

        def network(kit: Kit) -> BpModel:
            return BP.train_kit(
                kit, shipped + [each for each in own if kit_of[each.name] == kit], seed, starting
            )

        model: Model
        if kind == "bp":
            in_use = decode(client.download("/models/in-use", PATIENCE_S, kind=kind))
            model = network("smoke") if "smoke" in kits else in_use
            model.kits = in_use.kits | {kit: network(kit) for kit in kits if kit != "smoke"}
        else:
            model = recipe.train(shipped + own, seed, starting)
        save_model(
            model, provenance(recipe, shipped + own, seed) | {"retrained_kits": kits}, folder / "model"
        )
        return (folder / "model").read_bytes()
