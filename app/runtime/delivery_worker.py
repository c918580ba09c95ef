"""Carries out claimed deliveries, each in a task of its own, so that none waits for another."""

import asyncio
import logging
from contextlib import suppress
from typing import TYPE_CHECKING

from app.channels.push import Push
from app.channels.siren import Publish, Sirens
from app.incidents import outbox, outputs, results
from app.incidents.home import Delivery, Home, Siren
from app.incidents.results import Outcome
from app.runtime import metrics, self_checks
from app.runtime.commit_loop import CommitLoop
from app.settings import Settings
from app.storage.database import StorageError
from app.storage.setup import NotFoundError

if TYPE_CHECKING:
    from app.channels.twilio import Twilio

RENEW_EVERY_S = 1.5
CHECK_TWILIO_EVERY_S = 300.0

log = logging.getLogger("hearthwatch")


class DeliveryWorker:
    def __init__(self, commit_loop: CommitLoop, settings: Settings) -> None:
        self._commit_loop = commit_loop
        self._sms_problem = settings.sms_problem
        self.tasks: set[asyncio.Task[None]] = set()
        self.sirens = Sirens(has_broker=settings.mqtt_url is not None)
        self.push = Push(settings.public_base)
        self.publish: Publish | None = None
        """Sends a topic and a payload to the MQTT broker, if there is one. Raises OSError or TimeoutError."""
        self.twilio: Twilio | None = None
        self._twilio_check_due = 0.0
        if not self._sms_problem:
            from app.channels import twilio

            self.twilio = twilio.Twilio(settings)

    def dispatch(self, home: Home, delivery: Delivery) -> None:
        task = asyncio.create_task(self._carry(home, delivery))
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def prepare(self) -> None:
        """Get the channels ready before an alarm needs them, and find out if Twilio would refuse one."""
        homes = self._commit_loop.cache.homes.values()
        await self.push.prepare(contact.apprise_url for home in homes for contact in home.contacts.values())
        now = self._commit_loop.clock.now().monotonic
        if (
            self.twilio
            and self._twilio_check_due <= now
            and await self_checks.probe_twilio(self._commit_loop, self.twilio)
        ):
            self._twilio_check_due = now + CHECK_TWILIO_EVERY_S

    async def close(self) -> None:
        """What does not finish in a moment stays claimed, and is taken over when its lease runs out."""
        if self.tasks:
            await asyncio.wait(self.tasks, timeout=1)
        for task in self.tasks:
            task.cancel()
        await self.sirens.close()
        self.push.close()
        if self.twilio:
            await self.twilio.close()

    async def _carry(self, home: Home, delivery: Delivery) -> None:
        with suppress(NotFoundError, StorageError):
            if delivery.status == "sending":
                outcome: Outcome | None = await self._send_under_lease(home, delivery)
            else:
                outcome = await self.twilio.check(delivery) if self.twilio else None
            if result := outcome:
                await self._commit_loop.change(
                    home.id, lambda home, now: results.finish_claimed(home, delivery, result, now)
                )

    async def _send_under_lease(self, home: Home, delivery: Delivery) -> Outcome:
        async def renew() -> None:
            with suppress(NotFoundError, StorageError):
                while True:
                    await asyncio.sleep(RENEW_EVERY_S)
                    await self._commit_loop.change(
                        home.id, lambda home, now: outbox.renew(home, delivery, now)
                    )

        renewing = asyncio.create_task(renew())
        try:
            with metrics.ATTEMPT_SECONDS.labels(delivery.channel).time():
                outcome = await self._send(home, delivery)
        except Exception as error:
            log.exception("%s failed unexpectedly.", outbox.describe(delivery))
            outcome = Outcome("retry", f"Internal error ({type(error).__name__}).")
        finally:
            renewing.cancel()
        metrics.ATTEMPTS.labels(delivery.channel, outcome.status).inc()
        return outcome

    async def _send(self, home: Home, delivery: Delivery) -> Outcome:
        if delivery.device:
            return await self._switch(home, delivery.device, delivery)
        if delivery.channel == "push":
            return await self.push.send(delivery.address or "", delivery)
        if self.twilio is None:
            return Outcome("not_set_up", f"Not sent. {self._sms_problem}")
        return await self.twilio.send(home.id, delivery)

    async def _switch(self, home: Home, siren: Siren, order: Delivery) -> Outcome:
        """An output is on while any home wants it on."""
        commit_loop = self._commit_loop
        if order.siren == "off" and outputs.wanted_on_by(commit_loop.cache.homes.values(), siren):
            return results.KEPT_ON
        outcome = await self.sirens.send(home, siren, order, commit_loop.clock.now().wall, self.publish)
        if order.siren == "off":
            for other in outputs.wanted_on_by(commit_loop.cache.homes.values(), siren):
                with suppress(NotFoundError):
                    await commit_loop.change(
                        other.id, lambda home, now: results.sound_again(home, siren, now)
                    )
        return outcome
