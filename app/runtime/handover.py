"""Leaves a delivery to another replica if only that one has Twilio, or the broker.

The replica that cannot send it puts it back with a note. One that can sees the note, and claims it at once.
"""

from contextlib import suppress
from math import inf

from sqlalchemy import Connection, select

from app.channels.registry import CHANNELS
from app.clock import Moment
from app.domain.delivery import Delivery
from app.incidents import outbox
from app.incidents.home import Home
from app.runtime.commands import CallFunction
from app.runtime.commit_loop import CommitLoop
from app.storage import saving
from app.storage.database import StorageError
from app.storage.tables import senders

EXPECTED_BACK_S = 3600.0
"""How long a replica that has stopped is waited for."""
NOTE = "It waits for a replica that has the settings for it."


class Handover:
    def __init__(self, commit_loop: CommitLoop, twilio: bool, broker: bool) -> None:
        self._commit_loop, self._store = commit_loop, commit_loop.store
        self._ours = [name for name, have in (("twilio", twilio), ("broker", broker)) if have]
        self._shared = not self._store.database.is_sqlite
        if self._shared and self._ours:
            commit_loop.cache.on_touch.append(self._note)

    async def announce(self) -> None:
        """Store what this replica can send by."""
        if self._shared and self._ours:
            with suppress(StorageError):
                await self._store.write(saving.note_senders, self._ours, self._commit_loop.clock.now())

    async def leaves(self, home: Home, claimed: Delivery) -> bool:
        """Put a claimed delivery back, if only another replica can carry it out."""
        needed, now = _needs(claimed), self._commit_loop.clock.now().monotonic
        if not self._shared or not needed or needed in self._ours or now >= claimed.give_up_due:
            return False
        with suppress(StorageError):  # Until the database says otherwise, there may be one.
            if not self._store.problem and await self._store.read(_seen_at, needed) < now - EXPECTED_BACK_S:
                return False
        await self._commit_loop.run(home.id, _put_back, claimed)
        return True

    def _note(self, home_id: int) -> None:
        self._commit_loop.loop.call_soon(self._look_at, home_id)

    def _look_at(self, home_id: int) -> None:
        if (home := self._commit_loop.homes.get(home_id)) and self._left_for_us(home):
            self._commit_loop.submit(CallFunction(home_id, self._take_over))

    def _left_for_us(self, home: Home) -> list[Delivery]:
        return [d for d in home.deliveries.values() if d.detail.endswith(NOTE) and _needs(d) in self._ours]

    def _take_over(self, home: Home, now: Moment) -> None:
        for delivery in self._left_for_us(home):
            delivery.detail = _without_note(delivery)
            if delivery.status != "sending":
                outbox.put_off(home, delivery, now.monotonic)


def _needs(delivery: Delivery) -> str | None:
    if CHANNELS[delivery.channel].via_twilio:
        return "twilio"
    return "broker" if delivery.device and delivery.device.preset == "mqtt" else None


def _seen_at(connection: Connection, name: str) -> float:
    return connection.scalar(select(senders.c.seen_at).where(senders.c.id == name)) or -inf


def _put_back(home: Home, claimed: Delivery, now: Moment) -> None:
    """Undo a claim, so that it uses up no attempt or check."""
    delivery = home.deliveries.get(claimed.id)
    if delivery and (delivery.status, delivery.attempts) == (claimed.status, claimed.attempts):
        if delivery.status == "sending":
            delivery.status, delivery.attempts = "pending", delivery.attempts - 1
        else:
            delivery.checks = claimed.checks - 1
        delivery.detail = f"{_without_note(delivery)} {NOTE}".lstrip()
        outbox.put_off(home, delivery, now.monotonic + outbox.LEASE_S)


def _without_note(delivery: Delivery) -> str:
    return delivery.detail.removesuffix(NOTE).rstrip()
