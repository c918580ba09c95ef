"""Sends one message for the trouble notices that several homes have for the same address.

Such a notice waits in its home's outbox. The first to have waited long enough calls up the others, and
each records the result as its own. So a crash loses none, and a failure is retried by all.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from app.channels.channel import Channel, SendContext
from app.channels.registry import written_channels
from app.clock import Moment
from app.domain.delivery import Delivery, SendResult
from app.incidents import digests, outbox
from app.incidents.home import Home
from app.runtime.commit_loop import CommitLoop

WAIT_S = 90.0
"""Nodes that lose the network together are missed up to a report apart, which is usually a minute."""
INDEX_LASTS_S = 1.0

Recipient = tuple[str, str | None]
"""A channel and an address."""


@dataclass
class _Batch:
    notices: list[tuple[SendContext, Delivery]] = field(default_factory=list)
    result: asyncio.Future[SendResult] = field(default_factory=asyncio.Future)


class NoticeMerger:
    def __init__(self, commit_loop: CommitLoop) -> None:
        self._commit_loop = commit_loop
        self._batches: dict[Recipient, _Batch] = {}
        self._index: dict[Recipient, set[int]] = {}

    async def holds(self, home: Home, delivery: Delivery) -> bool:
        """Put a claimed notice back in its outbox if it is to wait for those of other homes."""
        if not self._is_shared(delivery) or delivery.attempts > 1 or _recipient(delivery) in self._batches:
            return False
        due = delivery.give_up_due - outbox.KEEP_TRYING_S + WAIT_S
        if due <= self._commit_loop.clock.now().monotonic:
            return False
        await self._commit_loop.run(home.id, _put_back, delivery, due)
        return True

    async def send(self, channel: Channel, delivery: Delivery, context: SendContext) -> SendResult:
        """Send a delivery, as part of one message for several homes if it can be."""
        recipient = _recipient(delivery)
        if delivery.purpose == "trouble" and (batch := self._batches.get(recipient)):
            batch.notices.append((context, delivery))
            return await batch.result
        if not self._is_shared(delivery):
            return await channel.send(delivery, context)

        batch = self._batches[recipient] = _Batch([(context, delivery)])
        result = SendResult("retry", "The message that it was part of was interrupted.")
        try:
            try:
                await self._call_up(recipient)
            finally:
                del self._batches[recipient]
            result = await _send_as_one(channel, batch.notices)
        finally:
            with suppress(asyncio.InvalidStateError):  # The server is stopping.
                batch.result.set_result(result)
        return result

    async def _call_up(self, recipient: Recipient) -> None:
        """Make the waiting notices due. They are claimed, and join the batch, before this returns."""
        homes = (self._commit_loop.homes.get(home_id) for home_id in self._homes_of(recipient))
        calls = [self._commit_loop.run(h.id, _make_due, recipient) for h in homes if h and h.deliveries]
        await asyncio.gather(*calls, return_exceptions=True)  # A home may have been removed.
        await asyncio.sleep(0)

    def _is_shared(self, delivery: Delivery) -> bool:
        return delivery.purpose == "trouble" and len(self._homes_of(_recipient(delivery))) > 1

    def _homes_of(self, recipient: Recipient) -> set[int]:
        """Give the homes that tell this recipient of troubles. An outage asks once for every contact."""
        if not self._index:
            for home in self._commit_loop.homes.values():
                for contact in home.contacts.values():
                    for channel in written_channels(contact) if contact.troubles else ():
                        self._index.setdefault((channel.name, channel.address(contact)), set()).add(home.id)
            self._commit_loop.loop.call_later(INDEX_LASTS_S, self._index.clear)
        return self._index.get(recipient, set())


async def _send_as_one(channel: Channel, notices: list[tuple[SendContext, Delivery]]) -> SendResult:
    context, first = notices[0]
    if len(notices) == 1:
        return await channel.send(first, context)
    ordered = sorted(notices, key=lambda each: (each[0].home_id, each[1].created_at))
    text = digests.of([(home.home_name, notice.text) for home, notice in ordered], first.language)
    result = await channel.send(replace(first, text=text), context)
    return replace(result, detail=f"{result.detail} It was one message for {len(notices)} notices.")


def _recipient(delivery: Delivery) -> Recipient:
    return delivery.channel, delivery.address


def _put_back(home: Home, claimed: Delivery, due: float, now: Moment) -> None:
    delivery = home.deliveries.get(claimed.id)
    if delivery and (delivery.status, delivery.attempts) == ("sending", claimed.attempts):
        delivery.status, delivery.attempts = "pending", 0
        outbox.put_off(home, delivery, due)


def _make_due(home: Home, recipient: Recipient, now: Moment) -> None:
    for each in home.deliveries.values():
        waiting = (each.purpose, each.status) == ("trouble", "pending")
        if waiting and (each.channel, outbox.contact_address(home, each)) == recipient:
            outbox.put_off(home, each, now.monotonic)
