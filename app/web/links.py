"""Serves the page behind the link in an alarm text. Only a button press acts, never a link preview."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import HTMLResponse

from app.clock import Moment
from app.domain.delivery import Contact
from app.incidents import answers, links
from app.incidents.answers import Action
from app.incidents.home import Home, RefusedError
from app.messages import Text, message
from app.runtime import replies
from app.runtime.service import Service
from app.web import buttons
from app.web.dependencies import Running
from app.web.rendering import language_of, render_page
from app.web.status import status_of

router = APIRouter(
    tags=["For phones"],
    default_response_class=HTMLResponse,
    responses={
        422: {"description": "The action is not `ack` or `hush`", "content": {"application/json": {}}},
        404: {
            "description": "The incident has ended, or the link is not valid",
            "content": {"text/html": {}},
        },
    },
)

Link = Annotated[str, Path(examples=["1-mfrggzdfmztwq2lk1"])]
OVER = message("page-link-over")


@router.get("/a/{link}", summary="Show an alarm, with Acknowledge and Hush buttons")
async def show_alarm(
    service: Running,
    request: Request,
    link: Link,
    refused: Annotated[Action | None, Query(include_in_schema=False)] = None,
) -> HTMLResponse:
    return await _page(service, request, link, refused=refused)


@router.post("/a/{link}", summary="Acknowledge or hush, as the contact who was sent this link")
async def answer_alarm(
    service: Running,
    request: Request,
    link: Link,
    action: Action,
    revision: Annotated[int | None, Query(include_in_schema=False)] = None,
) -> Response:
    """It answers the alarm that the link came with. If that has been raised again since, nothing is done."""
    home_id = _home_of(service, link)
    if home_id is None or revision is None:
        return await _page(service, request, link, said=await follow(service, link, action, "link") or "")

    # The page's own buttons name the revision that they were shown with.
    def take(home: Home, now: Moment) -> None:
        if not (contact := links.holder(home, link)):
            raise RefusedError(OVER)
        answers.take(home, action, _who(contact, "link"), now, revision, contact)

    return await buttons.press(service, home_id, action, take, link)


async def follow(service: Service, link: str, action: Action | None, means: str) -> Text | None:
    """Answer the alarm that a link came with, as its holder. Says what came of it, or None if it is dead."""
    if (home_id := _home_of(service, link)) is None:
        return None
    if action is None:
        return message("page-wrong-key")
    said = await service.commit_loop.run(
        home_id,
        lambda home, now: (
            answers.act(home, action, _who(contact, means), now, links.revision_of(link), contact)
            if (contact := links.holder(home, link))
            else None
        ),
    )
    return said and await replies.confirmed(service.commit_loop, home_id, said)


def _who(contact: Contact, means: str) -> Text:
    return message(f"page-by-{means.replace(' ', '-')}", name=contact.name)


def holder(service: Service, link: str) -> Contact | None:
    """Find a live link's contact in memory, so that a stranger's guesses never reach the database."""
    home = service.homes.get(links.home_of(link) or 0)
    return links.holder(home, link) if home else None


def _home_of(service: Service, link: str) -> int | None:
    return links.home_of(link) if holder(service, link) else None


async def _page(
    service: Service, request: Request, link: str, said: Text = "", refused: Action | None = None
) -> HTMLResponse:
    contact = holder(service, link)
    page = partial(render_page, "link.html", language=language_of(request, contact), root="../")

    def describe(home: Home, now: Moment) -> dict[str, Any] | None:
        if not (home.incident and (by := links.holder(home, link))):
            return None
        status = status_of(service, home, now)
        outcome = buttons.refusal(status, refused, by) if said in ("", status.sirens) else said
        if not outcome and by.id in home.incident.seen_by:
            outcome = message("answer-noted", home=home.name)
        return {"home": status, "said": outcome, "can_hush": by.can_hush}

    home_id = _home_of(service, link)
    shown = await service.commit_loop.run(home_id, describe, every_node=True) if home_id else None
    return page(address=link, **shown) if shown else page(404, home=None, said=OVER)
