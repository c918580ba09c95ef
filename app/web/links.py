"""Serves the page behind the link in an alarm text. Only a button press acts, never a link preview."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from fastapi.responses import HTMLResponse

from app.clock import Moment
from app.domain.delivery import Contact
from app.incidents import answers, links
from app.incidents.answers import Action
from app.incidents.home import Home, RefusedError
from app.messages import Text, message, render
from app.runtime import replies
from app.runtime.service import Service
from app.web import buttons
from app.web.dependencies import Running
from app.web.rendering import render_page
from app.web.status import HomeStatus, status_of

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
    service: Running, link: Link, refused: Annotated[Action | None, Query(include_in_schema=False)] = None
) -> HTMLResponse:
    return await _page(service, link, refused=refused)


@router.post("/a/{link}", summary="Acknowledge or hush, as the contact who was sent this link")
async def answer_alarm(
    service: Running,
    link: Link,
    action: Action,
    revision: Annotated[int | None, Query(include_in_schema=False)] = None,
) -> Response:
    """It answers the alarm that the link came with. If that has been raised again since, nothing is done."""
    home_id = _home_of(service, link)
    if home_id is None or revision is None:
        return await _page(service, link, said=await follow(service, link, action, "link") or "")

    # The page's own buttons name the revision that they were shown with.
    def take(home: Home, now: Moment) -> None:
        if not (contact := links.holder(home, link)):
            raise RefusedError(OVER)
        answers.take(home, action, _who(contact, "link"), now, revision)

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
            answers.act(home, action, _who(contact, means), now, links.revision_of(link))
            if (contact := links.holder(home, link))
            else None
        ),
    )
    return said and await replies.confirmed(service.commit_loop, home_id, said)


def _who(contact: Contact, means: str) -> str:
    return render(message(f"page-by-{means.replace(' ', '-')}", name=contact.name))


def _home_of(service: Service, link: str) -> int | None:
    """Find a live link's home in memory, so that a stranger's guesses never reach the database."""
    home = service.homes.get(links.home_of(link) or 0)
    return home.id if home and links.holder(home, link) else None


async def _page(service: Service, link: str, said: Text = "", refused: Action | None = None) -> HTMLResponse:
    def describe(home: Home, now: Moment) -> HomeStatus | None:
        return status_of(service, home, now) if links.holder(home, link) else None

    home_id = _home_of(service, link)
    home = await service.commit_loop.run(home_id, describe, every_node=True) if home_id else None
    if home is None:
        return render_page("link.html", 404, root="../", home=None, said=OVER)
    said = buttons.refusal(home, refused) if said in ("", home.sirens) else said
    return render_page("link.html", root="../", home=home, said=said, address=link)
