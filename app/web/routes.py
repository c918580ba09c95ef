"""Serves the live page, its buttons and its charts, and `/docs`."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from app.clock import Moment
from app.incidents import answers, troubles
from app.incidents.answers import Action
from app.incidents.home import Home, RefusedError
from app.messages import message
from app.runtime import marking
from app.runtime.service import Service
from app.storage import setup
from app.storage.tables import incidents
from app.web import buttons, history, sign_in
from app.web.dependencies import Running
from app.web.rendering import POLICY, PRIVATE, render_page
from app.web.sign_in import Viewer
from app.web.status import HomeStatus, status_of

HOMES_ON_A_PAGE = 50
IncidentQuery = Annotated[str, Query(pattern=r"^\w{1,40}$")]

router = APIRouter(include_in_schema=False)
router.include_router(sign_in.router)


@router.get("/")
async def live_page(
    request: Request,
    service: Running,
    home: int | None = None,
    room: int | None = None,
    page: Annotated[int, Query(ge=1)] = 1,
    refused: Action | None = None,
) -> Response:
    """Show a home, or all of them. One that is gone, or is someone else's, gives the viewer's own."""
    viewer = sign_in.viewer_of(request, service)
    if viewer is None:
        return sign_in.form_page()
    homes = service.homes
    home_id = viewer.home_id or (home if home in homes else next(iter(homes)) if len(homes) == 1 else None)
    shown = _one_home(service, viewer, home_id, room, refused) if home_id else _all_homes(service, page)
    return sign_in.set_cookie(viewer, request, service, await shown)


@router.post("/answer", dependencies=[Depends(sign_in.from_this_site)])
async def answer(
    request: Request, service: Running, home: int, incident: str, action: Action, revision: int = 1
) -> Response:
    """Acknowledge or hush. A press that names no revision covers the alarm only as it was first raised."""
    viewer = sign_in.viewer_of(request, service)
    if viewer is None or not viewer.sees(home):
        return sign_in.form_page(message("page-sign-in-first"), 403)

    def take(home: Home, now: Moment) -> None:
        if home.incident and home.incident.id != incident:
            raise RefusedError(message("page-refused-changed"))
        answers.take(home, action, viewer.name, now, revision)

    return await buttons.press(service, home, action, take, f"./?home={home}")


@router.post("/mark", dependencies=[Depends(sign_in.from_this_site)])
async def mark(request: Request, service: Running, incident: IncidentQuery, was: marking.Was) -> Response:
    viewer = sign_in.viewer_of(request, service)
    home_id = viewer and (await service.store.read(setup.get, incidents, incident))["home_id"]
    if viewer is None or not home_id or not viewer.sees(home_id):
        return sign_in.form_page(message("page-sign-in-first"), 403)
    await marking.mark(service.commit_loop, incident, was, None, viewer.name)
    return RedirectResponse(f"./?home={home_id}#last-alarm", 303)


@router.get("/curves")
async def curves(request: Request, service: Running, room: int) -> Response:
    viewer, node = sign_in.viewer_of(request, service), service.homes.nodes.get(room)
    if viewer is None or node is None or not viewer.sees(node.home_id):
        raise HTTPException(404, "There is no such room in a home that you are signed in to.")
    found = await history.if_available(
        service.store,
        partial(history.curves, node=node, detector=service.commit_loop.detectors.of(node)),
        room,
    )
    if found is None:
        raise HTTPException(503, "The database is unavailable.")
    return JSONResponse(found, headers=PRIVATE)


@router.get("/docs")
async def docs() -> Response:
    return render_page("docs.html", policy=f"{POLICY} 'unsafe-inline'")  # Swagger UI has inline styles.


async def _status(service: Service, home_id: int) -> HomeStatus:
    return await service.commit_loop.run(home_id, partial(status_of, service), every_node=True)


async def _one_home(
    service: Service, viewer: Viewer, home_id: int, room_id: int | None, refused: Action | None
) -> Response:
    home = await _status(service, home_id)
    chosen = next((room for room in home.rooms if room.id == room_id and room.values), None)
    return render_page(
        "home.html",
        home=home,
        said=buttons.refusal(home, refused),
        address=f"./?home={home_id}" + (f"&room={chosen.id}" if chosen else ""),
        charted=chosen or min((r for r in home.rooms if r.values), key=lambda r: r.rank, default=None),
        was_of=marking.was_of,
        timeline=await history.if_available(service.store, history.timeline, home_id),
        is_admin=viewer.home_id is None,
        alarms_elsewhere=0 if viewer.home_id else _alarms(service) - bool(home.alarm),
    )


async def _all_homes(service: Service, page: int) -> Response:
    homes = sorted(
        service.homes.values(),
        key=lambda home: (not home.incident, not troubles.current(home), home.id),
    )
    end = page * HOMES_ON_A_PAGE
    shown = []
    for task in [
        asyncio.create_task(_status(service, home.id)) for home in homes[end - HOMES_ON_A_PAGE : end]
    ]:
        with suppress(setup.NotFoundError):
            shown.append(await task)
    return render_page(
        "homes.html",
        homes=shown,
        alarms=_alarms(service),
        page=page,
        more=len(homes) > end,
        address=f"./?page={page}",
        is_admin=True,
        said="",
    )


def _alarms(service: Service) -> int:
    return sum(home.incident is not None for home in service.homes.values())
