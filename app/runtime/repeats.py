"""Finds out whether Twilio already has a text whose answer was lost, so that it is not sent twice.

A lost alarm is far worse than a repeated one, so any doubt means that the text is sent again. Calls always
are: Twilio's record of a call does not hold its words, so it could be any other call to that phone.
"""

import asyncio
import logging
from typing import TYPE_CHECKING

import msgspec
from sqlalchemy import Connection, select

from app.channels.phone import SmsChannel
from app.domain.delivery import Delivery, SendResult
from app.messages import render
from app.runtime.commit_loop import CommitLoop
from app.storage.tables import deliveries

if TYPE_CHECKING:
    from app.channels.twilio import Twilio

TIMEOUT_S = 2.0
LOOK_BACK_S = 300.0
MOST_COMPARED = 1000

log = logging.getLogger("hearthwatch")


async def already_sent(commit_loop: CommitLoop, twilio: "Twilio", delivery: Delivery) -> SendResult | None:
    """Give the result of an earlier attempt that was never learnt, or None if the text should be sent."""
    if delivery.channel != SmsChannel.name or delivery.attempts == 1 or delivery.provider_id:
        return None
    if delivery.purpose == "trouble":
        return None  # It may have been merged with those of other homes, and must not miss the next merge.
    age = min(commit_loop.clock.now().wall - delivery.created_at, LOOK_BACK_S)
    try:
        async with asyncio.timeout(TIMEOUT_S):
            found = await twilio.find_text(delivery, age)
            if found and not await _could_be_another(commit_loop, delivery, found):
                return found
    except Exception as error:  # No fault in looking may keep a text from being sent.
        log.warning("Cannot tell if Twilio has a text (%s), so it is sent again.", type(error).__name__)
    return None


async def _could_be_another(commit_loop: CommitLoop, delivery: Delivery, found: SendResult) -> bool:
    """Whether another delivery had the same words for this phone. Clocks are too coarse to tell which."""
    if commit_loop.store.problem or commit_loop.backlog.homes:
        return True  # The database does not have every delivery.
    home_of = {
        contact.id: home.id
        for home in commit_loop.homes.values()
        for contact in home.contacts.values()
        if contact.phone == delivery.address
    }
    words = render(delivery.text, delivery.language)
    return any(
        other.provider_id == found.provider_id
        or (other.target_id in home_of and render(other.text, other.language) == words)
        for other in await commit_loop.store.read(_latest, set(home_of.values()))
        if other.id != delivery.id and other.channel == delivery.channel
    )


def _latest(connection: Connection, home_ids: set[int]) -> list[Delivery]:
    query = select(deliveries.c.state).where(deliveries.c.home_id.in_(home_ids))
    states = connection.scalars(query.order_by(deliveries.c.seq.desc()).limit(MOST_COMPARED))
    return [msgspec.json.decode(state, type=Delivery) for state in states]
