"""Takes contacts' text replies to their homes, whether Twilio passes them on or has to be asked."""

import asyncio
import logging
from functools import partial
from typing import TYPE_CHECKING

from app.incidents import answers
from app.incidents.answers import Reply
from app.incidents.home import Home
from app.service.ledger import Ledger

if TYPE_CHECKING:
    from app.delivery.twilio import Twilio

log = logging.getLogger("hearthwatch")


async def route(ledger: Ledger, replies: list[Reply]) -> None:
    """A phone may be a contact of several homes. Its reply is about those with an open incident, if any."""
    homes_of: dict[str | None, list[Home]] = {reply.phone: [] for reply in replies}
    for home in ledger.cache.homes.values() if replies else ():
        for phone in {contact.phone for contact in home.contacts.values()} & homes_of.keys():
            homes_of[phone].append(home)

    changes = []
    for reply in replies:
        homes = homes_of[reply.phone]
        if any(reply.id in home.memory.replies for home in homes):
            continue
        candidates = [home for home in homes if home.incident] or homes
        concerned = [home for home in candidates if answers.is_new(home, reply)]
        alarming = {home.id for home in concerned if home.incident}
        take = partial(answers.take_reply, reply, alarming, len(homes) > 1)
        changes += [ledger.change(home.id, take) for home in concerned]
    await asyncio.gather(*changes, return_exceptions=True)


async def poll(ledger: Ledger, twilio: "Twilio") -> None:
    """Runs with a public address too, because a callback can be lost."""
    from app.delivery.twilio import FAILURES

    starts = [h.incident.twilio_opened_at for h in ledger.cache.homes.values() if h.incident]
    if since := min(filter(None, starts), default=None):
        try:
            await route(ledger, await twilio.replies(since))
        except FAILURES as error:
            log.warning("Cannot ask Twilio for replies (%s).", type(error).__name__)
