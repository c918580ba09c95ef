"""Learning from your own home: marking incidents, exporting them, and adopting a retrained model."""

import asyncio
from typing import Annotated, Any

import msgspec
from fastapi import HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from app.api.access import REFUSED, IncidentId, admin_router
from app.api.fields import Body, Time
from app.api.incidents import ADMIN, IncidentDetail, get_incident
from app.api.paging import Page, Paging
from app.incidents.home import RefusedError
from app.recordings.marked import Cause, Marked
from app.runtime import export, marking
from app.runtime.marking import FireKind, Was
from app.runtime.service import Service
from app.settings import ModelKind
from app.storage import models, tables
from app.web.dependencies import Running
from ml.features.kits import Kit
from ml.models.files import LARGEST_FILE, SHIPPED, decode_model
from ml.models.protocol import ModelError

router = admin_router("Models")

_SCORE = {"fires": 18, "caught": 18, "harmless": 36, "false_alarms": [], "median_smoke_flaming": 3.7}
_MODEL_FILE = {
    "requestBody": {
        "required": True,
        "description": "The file that `hearthwatch train` wrote",
        "content": {
            "application/octet-stream": {"schema": {"type": "string", "format": "binary", "example": "{}"}}
        },
    }
}


class Mark(Body):
    was: Was | None = Field(description="Null takes the mark away", examples=["false_alarm"])
    fire: FireKind | None = Field(
        None, description="By default, what its stored readings look like", examples=[None]
    )


class ComparisonOut(BaseModel):
    kind: ModelKind
    shipped_recordings: dict[str, dict[str, Any]] = Field(examples=[{"current": _SCORE, "new": _SCORE}])
    marked_incidents: dict[str, dict[str, Any]]
    missed: list[str] = Field(
        description="Fires that it misses or catches too late, for which it is refused", examples=[[]]
    )
    changed_kits: list[Kit] = Field([], description="The kits whose network is another")
    still_sounding: list[str] = Field(
        [], description="The marked recordings that it sounds on", examples=[[]]
    )


class RecordingOut(BaseModel):
    file: str = Field(description="Its name in the export and in a comparison", examples=["inc_1-node-1.csv"])
    incident_id: str = Field(examples=["inc_1"])
    room: str = Field(examples=["Kitchen"])
    marked: Was
    kit: Kit | None = Field(description="Null if it has no figures to learn from")
    model: ModelKind = Field(description="The kind of model that judges it")
    sounds_by: Cause | None = Field(description="What sounds on it today. Null if nothing does")


class Recordings(BaseModel):
    recordings: list[RecordingOut]


class ModelOut(BaseModel):
    id: int = Field(examples=[1])
    kind: ModelKind
    in_use: bool
    adopted_at: Time
    rolled_back_at: Time | None
    comparison: ComparisonOut


@router.post("/incidents/{incident_id}/mark", summary="Mark a false alarm or a real fire", responses=REFUSED)
async def mark_incident(service: Running, incident_id: IncidentId, body: Mark) -> IncidentDetail:
    """This only labels its readings for training. It neither hushes nor closes."""
    await marking.mark(service.commit_loop, incident_id, body.was, body.fire, ADMIN)
    return await get_incident(service, incident_id)


@router.get(
    "/recordings.zip",
    summary="Export the marked incidents, for training",
    response_class=Response,
    responses={200: {"content": {"application/zip": {"example": "index.csv, and a CSV for each room"}}}},
)
async def export_recordings(
    service: Running,
    home_id: Annotated[int | None, Query(ge=1, lt=2**31, description="All, if not given")] = None,
) -> Response:
    """Unpack it, and give the folder to `hearthwatch train --recordings`."""
    content = await asyncio.to_thread(export.as_zip, await export.marked_rooms(service.store, home_id))
    headers = {"Content-Disposition": 'attachment; filename="recordings.zip"'}
    return Response(content, media_type="application/zip", headers=headers)


@router.get("/recordings", summary="Judge the marked incidents again, with the models in use")
async def list_recordings(service: Running) -> Recordings:
    """It has each room that was in a marked fire alarm, and whose readings are still stored."""
    from ml.datasets.kit_samples import recording_kit

    detectors = service.commit_loop.detectors.snapshot()

    def describe(room: Marked) -> RecordingOut:
        recording, detector = room.for_training(), detectors.of_room(room.node)
        kit = recording_kit(recording) if recording else None
        return RecordingOut.model_validate(
            {
                "file": room.stored.name,
                "incident_id": room.incident_id,
                "room": room.room,
                "marked": marking.was_of(room.stored.label),
                "kit": kit,
                "model": detector.models[kit or "smoke"].kind,
                "sounds_by": room.cause(detector),
            }
        )

    rooms = await export.marked_rooms(service.store)
    return Recordings(recordings=[await asyncio.to_thread(describe, room) for room in rooms])


@router.get(
    "/models/in-use",
    summary="Download the model in use",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {"example": "{}"}}}},
)
async def download_model(
    service: Running, kind: Annotated[ModelKind, Query(examples=["bp"])] = "bp"
) -> Response:
    model_id = (await service.store.read(models.in_use)).get(kind)
    if model_id is None:
        content = await asyncio.to_thread((SHIPPED / f"{kind}.json").read_bytes)
    else:
        content = await service.store.read(models.content, model_id)
    return Response(content, media_type="application/octet-stream")


@router.post(
    "/models/compare",
    summary="Compare a retrained model with the one in use",
    openapi_extra=_MODEL_FILE,
    max_body_size=LARGEST_FILE,
)
async def compare_model(service: Running, request: Request) -> ComparisonOut:
    """Changes nothing. These recordings may be ones that it was trained on, so the figures flatter it."""
    return await _compare(service, await request.body())


@router.post(
    "/models",
    status_code=201,
    summary="Take a retrained model into use",
    responses=REFUSED,
    openapi_extra=_MODEL_FILE,
    max_body_size=LARGEST_FILE,
)
async def adopt_model(service: Running, request: Request) -> ModelOut:
    """It replaces the model of its kind, for every node that uses that. Refused if it misses a fire."""
    file = await request.body()
    comparison = await _compare(service, file)
    if missed := comparison.missed:
        raise RefusedError(f"Refused: it misses or is late for {len(missed)} fires, such as {missed[0]}.")
    values = {
        "kind": comparison.kind,
        "adopted_at": service.clock.now().wall,
        "comparison": comparison.model_dump(),
    }
    model_id = await service.store.write(models.adopt, file, values)
    await service.commit_loop.refresh_models()
    return ModelOut.model_validate({**values, "id": model_id, "in_use": True, "rolled_back_at": None})


@router.get("/models", summary="List the retrained models, newest first")
async def list_models(service: Running, pages: Paging) -> Page[ModelOut]:
    """Where none of a kind is in use, the shipped one is."""
    in_use = (await service.store.read(models.in_use)).values()
    return await pages.of(
        tables.models, lambda row: ModelOut(**row, in_use=row["id"] in in_use), newest_first=True
    )


@router.post("/models/roll-back", status_code=204, summary="Go back to the model before", responses=REFUSED)
async def roll_back(service: Running, kind: Annotated[ModelKind, Query(examples=["bp"])] = "bp") -> None:
    """That is the retrained one before it, or else the shipped one."""
    if not await service.store.write(models.roll_back, kind, service.clock.now().wall):
        raise RefusedError(f"The shipped {kind} model is already in use.")
    await service.commit_loop.refresh_models()


async def _compare(service: Service, file: bytes) -> ComparisonOut:
    from app.recordings.adoption import compare

    try:
        new = await asyncio.to_thread(decode_model, file)
    except ModelError as error:
        raise HTTPException(422, f"body: {error}") from None
    detectors, marked = service.commit_loop.detectors, await export.marked_rooms(service.store)
    comparison = await asyncio.to_thread(
        compare, new.kind, detectors.snapshot().of_room, detectors.snapshot(new).of_room, marked
    )
    return ComparisonOut.model_validate({"kind": new.kind, **msgspec.to_builtins(comparison)})
