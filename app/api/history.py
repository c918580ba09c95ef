"""A node's stored readings, and the summaries of older ones."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, create_model
from sqlalchemy import ColumnElement, FromClause

from app.api import editing
from app.api.access import Id, admin_router
from app.api.fields import Time
from app.api.paging import Page, Paging
from app.domain.sensors import COLUMNS, MEASURED, SENSORS
from app.domain.verdict import State
from app.runtime import export
from app.storage.tables import nodes, summaries
from app.web.dependencies import Running

router = admin_router("Readings")

Bound = Annotated[datetime | None, Query(description="ISO 8601; UTC unless it names a zone")]
Order = Annotated[Literal["newest", "oldest"], Query(description="Which come first")]


class _Judged(BaseModel):
    time: Time = Field(description="By the node's clock if that is believable, and otherwise by the server's")
    received_at: Time
    state: State
    fire_probability: float = Field(examples=[0.0])


class _Minute(BaseModel):
    time: Time = Field(description="The start of the minute")
    count: int = Field(examples=[12])


_values: dict[str, Any] = {
    COLUMNS[name]: (float | None, Field(description=sensor.unit, examples=[None]))
    if sensor.units
    else (bool | None, Field(examples=[None]))
    for name, sensor in SENSORS.items()
}
_figures: dict[str, Any] = {f"{name}_{of}": _values[name] for name in MEASURED for of in ("mean", "max")}
if TYPE_CHECKING:
    ReadingOut = _Judged
    SummaryOut = _Minute
else:
    ReadingOut = create_model("ReadingOut", __base__=_Judged, **_values)
    SummaryOut = create_model("SummaryOut", __base__=_Minute, **_figures)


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
