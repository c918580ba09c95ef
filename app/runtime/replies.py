"""Takes contacts' text replies to their homes, whether Twilio passes them on or has to be asked.

Also holds the answer to a hush, however it came, until the sirens have had their say.
"""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from app.channels.phone import SmsChannel
from app.clock import Moment
from app.domain.delivery import Contact, Reply
from app.incidents import answers, outbox, wording
from app.incidents.home import Home
from app.messages import Text
from app.runtime.commit_loop import CommitLoop

if TYPE_CHECKING:
    from app.channels.twilio import Twilio

SIRENS_ANSWER_IN_S = 2.0
LOOK_EVERY_S = 0.02

log = logging.getLogger("hearthwatch")


async def route(commit_loop: CommitLoop, replies: list[Reply]) -> None:
    """Take each reply to its sender's homes: those with an open incident, if there are any."""
    homes_of: dict[str | None, list[Home]] = {reply.phone: [] for reply in replies}
    for home in commit_loop.homes.values() if replies else ():
        for phone in {contact.phone for contact in home.contacts.values()} & homes_of.keys():
            homes_of[phone].append(home)

    changes = []
    for reply in replies:
        homes = homes_of[reply.phone]
        if any(reply.id in home.memory.replies for home in homes):
            continue
        candidates = [home for home in homes if home.incident] or homes
        concerned = [home for home in candidates if answers.is_new(home, reply)]
        codes = answers.reply_codes(homes)
        alarming = {home.id: codes[home.id] for home in concerned if home.incident}
        take = partial(
            answers.take_reply, reply, alarming, len(homes) > 1, min((h.id for h in concerned), default=0)
        )
        changes += [_take(commit_loop, home.id, take) for home in concerned]
    await asyncio.gather(*changes, return_exceptions=True)


async def confirmed(commit_loop: CommitLoop, home_id: int, said: Text) -> Text:
    """Replace what `answers.act` said of a hush with what the sirens did. Other answers pass through."""
    if said != answers.HUSH_TAKEN:
        return said
    await wait_for_sirens(commit_loop, home_id)
    return await commit_loop.run(home_id, lambda home, _: wording.hushed(home, outbox.sirens_not_off(home)))


async def wait_for_sirens(commit_loop: CommitLoop, home_id: int) -> None:
    """Wait, briefly, until each "off" has worked or has failed once."""
    for _ in range(round(SIRENS_ANSWER_IN_S / LOOK_EVERY_S)):
        home = commit_loop.homes.get(home_id)
        if not home or all(d.detail for d in home.deliveries.values() if d.siren == "off"):
            return
        await asyncio.sleep(LOOK_EVERY_S)


async def _take(
    commit_loop: CommitLoop, home_id: int, take: Callable[[Home, Moment], Contact | None]
) -> None:
    if sender := await commit_loop.run(home_id, take):
        text = await confirmed(commit_loop, home_id, answers.HUSH_TAKEN)
        await commit_loop.run(
            home_id, lambda home, now: outbox.notify_by(SmsChannel, home, sender, "answer", text, now)
        )


async def poll(commit_loop: CommitLoop, twilio: "Twilio") -> None:
    """Fetch replies from Twilio, even with a public address, because a callback can be lost."""
    from app.channels.twilio import FAILURES

    starts = [h.incident.twilio_opened_at for h in commit_loop.homes.values() if h.incident]
    if since := min(filter(None, starts), default=None):
        try:
            await route(commit_loop, await twilio.replies(since))
        except FAILURES as error:
            log.warning("Cannot ask Twilio for replies (%s).", type(error).__name__)
