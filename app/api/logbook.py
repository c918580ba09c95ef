"""A home's logbook."""

from typing import Annotated

from fastapi import HTTPException, Query, Response
from pydantic import BaseModel, Field

from app.api.access import Id, admin_router
from app.api.fields import Time
from app.incidents.routine import local_time
from app.runtime import logbook
from app.runtime.logbook_csv import as_csv
from app.runtime.service import Service
from app.storage.logbook import Kind
from app.web.dependencies import Running
from app.web.logbook import download

router = admin_router("Tests")

Since = Annotated[str, Query(description="A date or time in the home's zone, or a span such as `30d`")]
Until = Annotated[str, Query(description="The same, and now if empty. A date includes that day")]


class EntryOut(BaseModel):
    at: Time
    kind: Kind
    what: str = Field(examples=["The Kitchen battery is low."])
    result: str = Field(examples=["Mended."])
    ended_at: Time | None = Field(description="When a trouble was mended, or an incident ended")
    incident_id: str | None = Field(examples=[None])


class LogbookOut(BaseModel):
    home_id: int = Field(examples=[1])
    home: str = Field(examples=["Rose Cottage"])
    address: str | None = Field(examples=["1 Rose Lane, Ambridge"])
    since: Time
    until: Time
    entries: list[EntryOut]


@router.get("/homes/{home_id}/logbook", summary="List a home's tests, troubles and incidents")
async def get_logbook(service: Running, home_id: Id, since: Since = "30d", until: Until = "") -> LogbookOut:
    """Oldest first, in the home's time zone. It includes whatever lasted into the period."""
    book = await _read(service, home_id, since, until)
    return LogbookOut(
        home_id=home_id,
        home=book.home.name,
        address=book.home.address,
        since=local_time(book.home, book.since),
        until=local_time(book.home, book.until),
        entries=[*map(EntryOut.model_validate, book.rows())],
    )


@router.get(
    "/homes/{home_id}/logbook.csv",
    summary="Export a home's logbook as CSV",
    response_class=Response,
    responses={200: {"content": {"text/csv": {"example": as_csv([])}}}},
)
async def export_logbook(service: Running, home_id: Id, since: Since = "30d", until: Until = "") -> Response:
    return download(await _read(service, home_id, since, until))


async def _read(service: Service, home_id: int, since: str, until: str) -> logbook.Logbook:
    try:
        return await logbook.read(service, home_id, since, until)
    except logbook.PeriodError as error:
        raise HTTPException(422, str(error)) from None
