"""Carries out claimed deliveries, each in a task of its own, so that none waits for another."""

import asyncio
import logging
from contextlib import suppress
from typing import cast

from app.channels.channel import Publish, SendContext
from app.channels.phone import SmsChannel
from app.channels.registry import CHANNELS
from app.channels.siren import SirenChannel
from app.domain.delivery import Delivery, SendResult
from app.incidents import actions, outbox, outputs, results
from app.incidents.home import Home
from app.messages import message, render
from app.runtime import metrics, repeats, self_checks
from app.runtime.commit_loop import CommitLoop
from app.runtime.handover import Handover
from app.runtime.merging import NoticeMerger
from app.settings import Settings
from app.storage.database import StorageError
from app.storage.setup import NotFoundError

RENEW_EVERY_S = 1.5
CHECK_TWILIO_EVERY_S = 300.0

log = logging.getLogger("hearthwatch")


class DeliveryWorker:
    def __init__(self, commit_loop: CommitLoop, settings: Settings, publish: Publish | None) -> None:
        self._commit_loop = commit_loop
        self.tasks: set[asyncio.Task[None]] = set()
        self.channels = {name: channel(settings) for name, channel in CHANNELS.items()}
        self.sirens = cast(SirenChannel, self.channels[SirenChannel.name])
        self.twilio = cast(SmsChannel, self.channels[SmsChannel.name]).twilio
        self.publish = publish
        self._merger = NoticeMerger(commit_loop)
        self._handover = Handover(commit_loop, bool(self.twilio), bool(publish))
        self._twilio_check_due = 0.0
        render(message("list", first="", last=""))  # Loads Fluent, so that an alarm does not have to.

    def dispatch(self, home: Home, delivery: Delivery) -> None:
        task = asyncio.create_task(self._carry(home, delivery))
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def prepare(self) -> None:
        """Get the channels ready before an alarm needs them, and find out if Twilio would refuse one."""
        await self._handover.announce()
        homes = self._commit_loop.homes.values()
        contacts = [contact for home in homes for contact in home.contacts.values()]
        for channel in self.channels.values():
            await channel.prepare(map(channel.address, contacts))
        now = self._commit_loop.clock.now().monotonic
        if (
            self.twilio
            and self._twilio_check_due <= now
            and await self_checks.probe_twilio(self._commit_loop, self.twilio)
        ):
            self._twilio_check_due = now + CHECK_TWILIO_EVERY_S

    async def close(self) -> None:
        """Stop sending. What does not finish in a moment is taken over when its lease runs out."""
        if self.tasks:
            await asyncio.wait(self.tasks, timeout=1)
        for task in self.tasks:
            task.cancel()
        for channel in self.channels.values():
            await channel.close()

    async def _carry(self, home: Home, delivery: Delivery) -> None:
        with suppress(NotFoundError, StorageError):
            if await self._handover.leaves(home, delivery):
                return
            if delivery.status == "sending":
                if await self._merger.holds(home, delivery):
                    return
                result: SendResult | None = await self._send_under_lease(home, delivery)
            else:
                result = await self.channels[delivery.channel].poll(delivery)
            if final := result:
                await self._commit_loop.run(
                    home.id, lambda home, now: results.finish_claimed(home, delivery, final, now)
                )

    async def _send_under_lease(self, home: Home, delivery: Delivery) -> SendResult:
        async def renew() -> None:
            with suppress(NotFoundError, StorageError):
                while True:
                    await asyncio.sleep(RENEW_EVERY_S)
                    await self._commit_loop.run(home.id, lambda home, now: outbox.renew(home, delivery, now))

        renewing = asyncio.create_task(renew())
        try:
            with metrics.ATTEMPT_SECONDS.labels(delivery.channel).time():
                result = await self._send(home, delivery)
        except Exception as error:
            log.exception("%s failed unexpectedly.", render(outbox.describe(delivery)))
            result = SendResult("retry", f"Internal error ({type(error).__name__}).")
        finally:
            renewing.cancel()
        metrics.ATTEMPTS.labels(delivery.channel, result.status).inc()
        return result

    async def _send(self, home: Home, delivery: Delivery) -> SendResult:
        """Make one attempt. An output stays as it is while any home's alarm or action needs it so."""
        homes = self._commit_loop.homes.values()
        could_undo = delivery.device if delivery.siren or delivery.purpose == "reset" else None
        if could_undo and actions.holders(homes, could_undo):
            return results.HELD
        commit_loop, siren = self._commit_loop, delivery.device if delivery.siren == "off" else None
        if siren and outputs.wanted_on_by(commit_loop.homes.values(), siren):
            return results.KEPT_ON
        if self.twilio and (earlier := await repeats.already_sent(commit_loop, self.twilio, delivery)):
            return earlier
        context = SendContext(home.id, home.name, commit_loop.clock.now().wall, self.publish)
        result = await self._merger.send(self.channels[delivery.channel], delivery, context)
        for other, held in actions.holders(homes, could_undo) if could_undo else ():
            with suppress(NotFoundError):
                await commit_loop.run(other.id, actions.order_again, held.action.id)
        if siren:
            for other in outputs.wanted_on_by(commit_loop.homes.values(), siren):
                with suppress(NotFoundError):
                    await commit_loop.run(other.id, lambda home, now: results.sound_again(home, siren, now))
        return result
