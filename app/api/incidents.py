"""Reading incidents back, and acting on them."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Query
from pydantic import Field

from app.api import editing
from app.api.access import REFUSED, Id, IncidentId, admin_router
from app.api.paging import Page, Pager, Paging
from app.api.records import DeliveryOut, EventOut, IncidentOut
from app.clock import Moment
from app.incidents import answers, lifecycle, supervision
from app.incidents.home import Home, RefusedError
from app.incidents.incident import Incident
from app.messages import message
from app.runtime.service import Service
from app.storage.tables import deliveries, events, homes, incidents
from app.web.dependencies import Running

router = admin_router("Incidents")

ADMIN = message("who-admin")
Seen = Annotated[
    int | None,
    Query(ge=0, description="The incident's `revision` as you saw it. If it has moved on, nothing is done"),
]


class IncidentDetail(IncidentOut):
    revision: int = Field(description="Counts the times that the alarm was raised", examples=[1])
    deliveries: list[DeliveryOut] = Field([], description="The first 100; `/deliveries` lists them all")


@router.get("/homes/{home_id}/incidents", summary="List a home's incidents, newest first")
async def list_incidents(service: Running, home_id: Id, pages: Paging) -> Page[IncidentOut]:
    now, owner = service.clock.now(), (homes, incidents.c.home_id, home_id)
    return await pages.of(incidents, lambda row: IncidentOut.of_row(row, now), owner=owner, newest_first=True)


@router.get("/incidents/{incident_id}", summary="See an incident, and who was told")
async def get_incident(service: Running, incident_id: IncidentId) -> IncidentDetail:
    incident = IncidentDetail.of_row(await editing.get(service, incidents, incident_id), service.clock.now())
    incident.deliveries = (await list_incident_deliveries(incident_id, Pager(service, 100, None))).items
    return incident


@router.get("/incidents/{incident_id}/timeline", summary="Read an incident's timeline, oldest first")
async def list_timeline(incident_id: IncidentId, pages: Paging) -> Page[EventOut]:
    """Verdicts, every attempt at a delivery and its result, and who did what."""
    return await pages.of(events, EventOut.of_row, owner=(incidents, events.c.incident_id, incident_id))


@router.get("/incidents/{incident_id}/deliveries", summary="List an incident's texts, calls and siren orders")
async def list_incident_deliveries(incident_id: IncidentId, pages: Paging) -> Page[DeliveryOut]:
    owner = (incidents, deliveries.c.incident_id, incident_id)
    return await pages.of(deliveries, DeliveryOut.of_row, owner=owner)


@router.post("/incidents/{incident_id}/ack", summary="Acknowledge: stop the calls", responses=REFUSED)
async def acknowledge(service: Running, incident_id: IncidentId, revision: Seen = None) -> IncidentOut:
    """The sirens keep sounding."""
    return await _act(
        service, incident_id, revision, lambda home, _, now: lifecycle.acknowledge(home, ADMIN, now)
    )


@router.post(
    "/incidents/{incident_id}/hush", summary="Hush: stop the sirens for 10 minutes", responses=REFUSED
)
async def hush(service: Running, incident_id: IncidentId, revision: Seen = None) -> IncidentOut:
    """Refused above a fixed limit. On an incident that has ended, it sends the sirens "off" again."""
    return await _act(
        service, incident_id, revision, lambda home, _, now: lifecycle.hush(home, ADMIN, now), True
    )


@router.post(
    "/incidents/{incident_id}/close", summary="Close: sirens off, and everyone is told", responses=REFUSED
)
async def close(service: Running, incident_id: IncidentId, revision: Seen = None) -> IncidentOut:
    """Its rooms are unknown until they read clear. Danger that is still reported opens a new incident."""

    def close_it(home: Home, incident: Incident | None, now: Moment) -> None:
        if incident:
            supervision.close_by_hand(home, incident, ADMIN, now)

    return await _act(service, incident_id, revision, close_it)


@router.get("/homes/{home_id}/timeline", summary="Read all that happened in a home, newest first")
async def list_home_timeline(home_id: Id, pages: Paging) -> Page[EventOut]:
    """Warnings, troubles and tests too."""
    return await pages.of(
        events, EventOut.of_row, owner=(homes, events.c.home_id, home_id), newest_first=True
    )


@router.get("/homes/{home_id}/deliveries", summary="List all that was sent for a home, newest first")
async def list_home_deliveries(home_id: Id, pages: Paging) -> Page[DeliveryOut]:
    owner = (homes, deliveries.c.home_id, home_id)
    return await pages.of(deliveries, DeliveryOut.of_row, owner=owner, newest_first=True)


async def _act(
    service: Service,
    incident_id: str,
    revision: int | None,
    action: Callable[[Home, Incident | None, Moment], None],
    even_if_ended: bool = False,
) -> IncidentOut:
    """The cache is asked first, so that an open incident can be acted on while the database is down."""
    cached = service.homes.values()
    home_id = next((home.id for home in cached if home.incident and home.incident.id == incident_id), None)
    if home_id is None:
        home_id = (await editing.get(service, incidents, incident_id))["home_id"]

    def act(home: Home, now: Moment) -> IncidentOut | None:
        incident = home.incident
        if incident.id != incident_id if incident else not even_if_ended:
            raise RefusedError(message("refused-ended"))
        answers.check_seen(home, ADMIN, now, revision)
        action(home, incident, now)
        return IncidentOut.of(incident, home.id, now) if incident else None

    shown = await service.commit_loop.run(home_id, act, every_node=True)
    return shown or IncidentOut.of_row(
        await editing.get(service, incidents, incident_id), service.clock.now()
    )
