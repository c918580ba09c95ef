"""A node's stored readings, and the summaries of older ones."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, FromClause

from app.api import editing
from app.api.access import Id, Running, admin_router
from app.api.fields import Time
from app.api.paging import Page, Paging
from app.domain.verdict import State
from app.runtime import export
from app.storage.tables import nodes, summaries

router = admin_router("Readings")

Bound = Annotated[datetime | None, Query(description="ISO 8601; UTC unless it names a zone")]
Order = Annotated[Literal["newest", "oldest"], Query(description="Which come first")]


class ReadingOut(BaseModel):
    time: Time = Field(description="By the node's clock if that is believable, and otherwise by the server's")
    received_at: Time
    temperature: float | None = Field(examples=[21.4])
    smoke: float | None = Field(examples=[0.1])
    co: float | None = Field(examples=[0])
    smoke_detected: bool | None = Field(description="From a detector that says yes or no", examples=[None])
    co_detected: bool | None = Field(examples=[None])
    leakage: float | None = Field(description="This and the next three are a circuit's", examples=[None])
    voltage: float | None = Field(examples=[None])
    current: float | None = Field(examples=[None])
    cable_temperature: float | None = Field(examples=[None])
    state: State
    fire_probability: float = Field(examples=[0.0])


class SummaryOut(BaseModel):
    time: Time = Field(description="The start of the minute")
    count: int = Field(examples=[12])
    temperature_mean: float | None = Field(examples=[21.4])
    temperature_max: float | None
    smoke_mean: float | None
    smoke_max: float | None
    co_mean: float | None
    co_max: float | None
    leakage_mean: float | None
    leakage_max: float | None
    voltage_mean: float | None
    voltage_max: float | None
    current_mean: float | None
    current_max: float | None
    cable_temperature_mean: float | None
    cable_temperature_max: float | None


@router.get("/nodes/{node_id}/readings", summary="Read a node's readings back")
async def list_readings(
    node_id: Id, pages: Paging, since: Bound = None, until: Bound = None, order: Order = "newest"
) -> Page[ReadingOut]:
    readings = pages.service.store.readings_of(node_id)
    return await pages.of(
        readings,
        lambda row: ReadingOut(**row),
        *_between(readings, since, until),
        owner=(nodes, readings.c.node_id, node_id),
        newest_first=order == "newest",
    )


@router.get(
    "/nodes/{node_id}/readings.csv",
    summary="Export a node's readings as CSV",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/csv": {"example": export.EXAMPLE}}}},
)
async def export_readings(
    service: Running, node_id: Id, since: Bound = None, until: Bound = None
) -> StreamingResponse:
    """In the usual units, oldest first: what `hearthwatch replay` and `hearthwatch train` read."""
    kind = (await editing.get(service, nodes, node_id))["kind"]
    readings = service.store.readings_of(node_id)
    lines = await export.readings_csv(service.store, readings, kind, _between(readings, since, until))
    headers = {"Content-Disposition": f'attachment; filename="node-{node_id}.csv"'}
    return StreamingResponse(lines, media_type="text/csv", headers=headers)


@router.get("/nodes/{node_id}/summaries", summary="Read the minute summaries of a node's older readings")
async def list_summaries(
    node_id: Id, pages: Paging, since: Bound = None, until: Bound = None, order: Order = "newest"
) -> Page[SummaryOut]:
    return await pages.of(
        summaries,
        lambda row: SummaryOut(**row),
        *_between(summaries, since, until),
        owner=(nodes, summaries.c.node_id, node_id),
        newest_first=order == "newest",
    )


def _between(table: FromClause, since: datetime | None, until: datetime | None) -> list[ColumnElement[bool]]:
    def seconds(moment: datetime) -> float:
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()

    return [
        *([table.c.time >= seconds(since)] if since else []),
        *([table.c.time < seconds(until)] if until else []),
    ]
