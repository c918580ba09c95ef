"""Handles the live page's buttons. Each is a post from this site, answered by a redirect to the page."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse
from yarl import URL

from app.clock import Moment
from app.incidents import actions, answers, clean_air, drills, snooze, supervision
from app.incidents.answers import Action
from app.incidents.home import Home, RefusedError
from app.messages import message
from app.runtime import marking
from app.storage import setup
from app.storage.database import StorageError
from app.storage.tables import incidents, nodes
from app.web import buttons, sign_in
from app.web.dependencies import Running
from app.web.rendering import PRIVATE
from app.web.sign_in import Viewer

Said = Literal[
    "calibrated",
    "not-calibrated",
    "not-snoozed",
    "not-reset",
    "not-tested",
    "not-marked",
    "not-closed",
    "not-allowed",
    "no-database",
]
"""What came of a press, where the page does not show that by itself. Each is a `page-said-` message."""
IncidentQuery = Annotated[str, Query(pattern=r"^[A-Za-z0-9_]{1,40}$")]

router = APIRouter(include_in_schema=False, dependencies=[Depends(sign_in.from_this_site)])


def can_hush(viewer: Viewer) -> bool:
    """Whether the viewer may hush, snooze and reset."""
    return viewer.contact is None or viewer.contact.can_hush


def is_admin(viewer: Viewer) -> bool:
    return viewer.home_id is None


@router.post("/answer")
async def answer(
    request: Request, service: Running, home: int, incident: str, action: Action, revision: int = 1
) -> Response:
    """Acknowledge or hush. A press that names no revision covers the alarm only as it was first raised."""
    viewer = sign_in.viewer_of(request, service)
    if viewer is None or not viewer.sees(home):
        return _sign_in_first()
    if action == "hush" and not can_hush(viewer):
        return _say(home, "not-allowed")

    def take(home: Home, now: Moment) -> None:
        if home.incident and home.incident.id != incident:
            raise RefusedError(message("page-refused-changed"))
        answers.take(home, action, viewer.name, now, revision, by=viewer.contact)

    return await buttons.press(service, home, action, take, f"./?home={home}")


@router.post("/close")
async def close(request: Request, service: Running, home: int, incident: str, revision: int) -> Response:
    def take(home: Home, viewer: Viewer, now: Moment) -> None:
        if not home.incident or home.incident.id != incident:
            raise RefusedError(message("refused-ended"))
        answers.check_seen(home, viewer.name, now, revision)
        supervision.close_by_hand(home, home.incident, viewer.name, now)

    return await _change(request, service, home, take, "not-closed", is_admin)


@router.post("/snooze")
async def snooze_room(request: Request, service: Running, home: int, room: int, minutes: int) -> Response:
    def take(home: Home, viewer: Viewer, now: Moment) -> None:
        snooze.snooze(home, room, minutes, viewer.name, now)

    return await _change(request, service, home, take, "not-snoozed", can_hush)


@router.post("/reset")
async def reset(request: Request, service: Running, home: int, action: int) -> Response:
    def take(home: Home, viewer: Viewer, now: Moment) -> None:
        actions.reset(home, action, viewer.name, now)

    return await _change(request, service, home, take, "not-reset", can_hush)


@router.post("/test")
async def test(request: Request, service: Running, home: int) -> Response:
    def take(home: Home, viewer: Viewer, now: Moment) -> None:
        drills.test(home, home.sirens, home.contacts, False, now, viewer.name)

    return await _change(request, service, home, take, "not-tested", then="?show=upkeep#upkeep")


@router.post("/clean-air")
async def calibrate(request: Request, service: Running, home: int, room: int) -> Response:
    async def work(viewer: Viewer) -> None:
        zeros = await service.commit_loop.run(home, clean_air.zeros, room, every_node=True)
        row = await service.store.read(setup.get, nodes, room)
        calibration = {name: own | zeros.get(name, {}) for name, own in row["calibration"].items()}
        await service.store.write(setup.change, nodes, room, {"calibration": calibration})
        event = message("event-calibrated", room=row["name"], who=viewer.name)
        await service.commit_loop.run(home, lambda home, now: home.record(now, "calibrated", event))

    return await _press(request, service, home, work, "not-calibrated", is_admin, "?said=calibrated")


@router.post("/mark")
async def mark(
    request: Request, service: Running, home: int, incident: IncidentQuery, was: marking.Was, older: int = 0
) -> Response:
    async def work(viewer: Viewer) -> None:
        if service.store.problem:
            raise StorageError(service.store.problem)
        if (await service.store.read(setup.get, incidents, incident))["home_id"] != home:
            raise setup.NotFoundError(incidents, incident)
        await marking.mark(service.commit_loop, incident, was, None, viewer.name)

    then = f"?show=alarms&older={older}#alarms"
    return await _press(request, service, home, work, "not-marked", then=then)


async def _change(
    request: Request,
    service: Running,
    home_id: int,
    take: Callable[[Home, Viewer, Moment], None],
    refused: Said,
    may: Callable[[Viewer], bool] | None = None,
    then: str = "",
) -> Response:
    """Take a press that changes only the locked home, and so needs no database."""

    async def work(viewer: Viewer) -> None:
        await service.commit_loop.run(home_id, take, viewer, every_node=True)

    return await _press(request, service, home_id, work, refused, may, then)


async def _press(
    request: Request,
    service: Running,
    home_id: int,
    work: Callable[[Viewer], Awaitable[None]],
    refused: Said,
    may: Callable[[Viewer], bool] | None = None,
    then: str = "",
) -> Response:
    """Do `work` if the viewer `may`, and go back to the home's page with the query and fragment of `then`."""
    viewer = sign_in.viewer_of(request, service)
    if viewer is None or not viewer.sees(home_id):
        return _sign_in_first()
    if may and not may(viewer):
        return _say(home_id, "not-allowed")
    try:
        await work(viewer)
    except RefusedError:
        return _say(home_id, refused)
    except setup.NotFoundError:
        return _say(home_id, "not-allowed")
    except StorageError:
        return _say(home_id, "no-database")
    return RedirectResponse(f"./{URL(then).update_query(home=home_id)}", 303, PRIVATE)


def _say(home_id: int, said: Said) -> Response:
    return RedirectResponse(f"./?home={home_id}&said={said}", 303, PRIVATE)


def _sign_in_first() -> Response:
    return sign_in.form_page(message("page-sign-in-first"), 403)
