"""Serves the live page and its charts, and `/docs`."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import JSONResponse

from app.incidents.answers import Action
from app.messages import Text, message
from app.runtime import marking
from app.runtime.service import Service
from app.web import buttons, controls, history, overview, sign_in, timeline
from app.web.dependencies import Running
from app.web.rendering import POLICY, PRIVATE, language_of, render_page
from app.web.sign_in import Viewer
from app.web.status import HomeStatus, RoomStatus, status_of

Cursor = Annotated[int, Query(ge=0, lt=2**63)]

router = APIRouter(include_in_schema=False)
router.include_router(sign_in.router)
router.include_router(controls.router)


@dataclass(frozen=True)
class View:
    """What the viewer chose to see of a home. It is in the address, so it outlasts each refresh."""

    room: int | None = None
    during: str | None = None
    """The alarm, with its revision, during which the room was chosen."""
    show: Literal["upkeep", "alarms"] | None = None
    before: Cursor = 0
    """Where the timeline starts, as `older` is for past alarms."""
    older: Cursor = 0


@router.get("/")
async def live_page(
    request: Request,
    service: Running,
    view: Annotated[View, Depends()],
    home: int | None = None,
    page: Annotated[int, Query(ge=1)] = 1,
    refused: Action | None = None,
    said: controls.Said | None = None,
) -> Response:
    """Show a home, or all of them. One that is gone, or is someone else's, gives the viewer's own."""
    viewer = sign_in.viewer_of(request, service)
    if viewer is None:
        return sign_in.form_page()
    homes, language = service.homes, language_of(request, viewer.contact)
    home_id = viewer.home_id or (home if home in homes else next(iter(homes)) if len(homes) == 1 else None)
    if home_id:
        shown = await _one_home(service, viewer, language, home_id, view, refused, said)
    else:
        shown = await _all_homes(service, language, page)
    return sign_in.set_cookie(viewer, request, service, shown)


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


async def _one_home(
    service: Service,
    viewer: Viewer,
    language: str,
    home_id: int,
    view: View,
    refused: Action | None,
    said: controls.Said | None,
) -> Response:
    home = await service.commit_loop.run(home_id, partial(status_of, service), every_node=True)
    during = home.alarm and f"{home.alarm.id}.{home.alarm.revision}"
    read = partial(timeline.read, before=view.before, older=view.older, with_test=view.show == "upkeep")

    def address(**changes: object) -> str:
        query = {"home": home_id} | vars(view) | changes
        return "./?" + urlencode({name: value for name, value in query.items() if value})

    return render_page(
        "home.html",
        language=language,
        home=home,
        said=_outcome(home, viewer, refused, said),
        view=view,
        during=during,
        address=address(),
        address_with=address,
        charted=_charted(home, view.room if during in (None, view.during) else None),
        was_of=marking.was_of,
        timeline=await history.if_available(service.store, read, home_id),
        now=service.clock.now().wall,
        who=viewer.contact.name if viewer.contact else viewer.given_name,
        can_hush=controls.can_hush(viewer),
        is_admin=controls.is_admin(viewer),
        alarms_elsewhere=0 if viewer.home_id else _alarms(service) - bool(home.alarm),
    )


def _outcome(home: HomeStatus, viewer: Viewer, refused: Action | None, said: controls.Said | None) -> Text:
    if said:
        return message(f"page-said-{said}")
    noted = not refused and home.alarm and viewer.contact and viewer.contact.id in home.alarm.seen_by
    return message("answer-noted", home=home.name) if noted else buttons.refusal(home, refused)


def _charted(home: HomeStatus, chosen: int | None) -> RoomStatus | None:
    """Give the chosen room, or else the worst that has charts."""
    rooms = [room for room in home.rooms if room.values]
    return min(rooms, key=lambda room: room.id != chosen, default=None)


async def _all_homes(service: Service, language: str, page: int) -> Response:
    return render_page(
        "homes.html",
        language=language,
        homes=await overview.homes_on(service, page),
        alarms=_alarms(service),
        page=page,
        more=len(service.homes) > page * overview.HOMES_ON_A_PAGE,
        address=f"./?page={page}",
        is_admin=True,
        said="",
    )


def _alarms(service: Service) -> int:
    return sum(home.incident is not None for home in service.homes.values())
