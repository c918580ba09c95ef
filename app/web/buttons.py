"""Handles the Acknowledge and Hush buttons of the live page and of a link's page.

A press is answered by a redirect, so no reload, Back or restored tab can send it again. The page that
follows works out what to say from the present, so nothing in its address can outlast the truth.
"""

from collections.abc import Callable

from fastapi.responses import RedirectResponse
from yarl import URL

from app.clock import Moment
from app.domain.delivery import Contact
from app.incidents.answers import Action
from app.incidents.home import Home, RefusedError
from app.messages import Text, message
from app.runtime import replies
from app.runtime.service import Service
from app.web.rendering import PRIVATE
from app.web.status import HomeStatus


async def press(
    service: Service, home_id: int, action: Action, take: Callable[[Home, Moment], None], page: str
) -> RedirectResponse:
    """Run `take`, which may refuse, and send the browser on to `page`."""
    address = URL(page)
    try:
        await service.commit_loop.run(home_id, take)
    except RefusedError:
        address = address.update_query(refused=action)
    else:
        await replies.wait_for_sirens(service.commit_loop, home_id)
    return RedirectResponse(str(address), 303, PRIVATE)


def refusal(home: HomeStatus, refused: Action | None, by: Contact | None = None) -> Text:
    """Say why a press did nothing, unless what it asked for has been done since."""
    alarm = home.alarm
    if refused is None:
        return ""
    if alarm is None:
        return message("page-refused-ended")
    if refused == "hush" and by and not by.can_hush:
        return message("refused-cannot-hush", home=home.name)
    if alarm.acknowledged_by if refused == "ack" else alarm.hushed_for is not None:
        return ""
    if refused == "hush" and alarm.over_limit:
        return message("page-refused-dangerous")
    return message("page-refused-changed")
