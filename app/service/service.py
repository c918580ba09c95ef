"""Starts the parts, and keeps their loops running."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from app.clock import Clock
from app.service import replicas, replies, self_checks
from app.service.courier import Courier
from app.service.detectors import Detectors
from app.service.filing import file_readings, file_states
from app.service.ledger import Ledger
from app.service.pruning import prune
from app.service.readings import Intake
from app.service.store import Store
from app.settings import Settings
from app.storage.database import Database, StorageError
from app.storage.retention import checkpoint
from app.storage.saving import share_clock

SWEEP_EVERY_S = 0.25
RECOVER_EVERY_S = 0.5
SHARE_CLOCK_EVERY_S = 5.0
CHECKPOINT_EVERY_S = 1.0
FILE_A_LANE_EVERY_S = 0.4
FILE_STATES_EVERY_S = 2.0
POLL_REPLIES_EVERY_S = 3.0
MODELS_EVERY_S = 5.0
COMPARE_EVERY_S = 60.0
HEARTBEAT_EVERY_S = 60.0
PREPARE_EVERY_S = 10.0
PROBE_EVERY_S = 300.0
PRUNE_EVERY_S = 3600.0

log = logging.getLogger("hearthwatch")


class Service:
    courier: Courier

    def __init__(self, settings: Settings, database: Database, clock: Clock) -> None:
        self.settings, self.clock = settings, clock
        self.store = Store(database)
        self.ledger = Ledger(self.store, clock, Detectors(settings.model, settings.circuit_model))
        self.intake = Intake(self.ledger)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self.ledger.load()
        self.courier = Courier(self.ledger, self.settings)
        self.ledger.dispatch = self.courier.dispatch
        writing = asyncio.create_task(self.ledger.run())
        loops = [asyncio.create_task(_every(*loop)) for loop in self._loops()]
        try:
            yield
        finally:
            for loop in loops:
                loop.cancel()
            await asyncio.gather(*loops, return_exceptions=True)
            await self.courier.close()
            with suppress(StorageError):
                await self._share_clock()
            async with self.store.turn:
                writing.cancel()
            await self.store.close()

    async def prune(self) -> None:
        await prune(self.store, self.settings, self.clock.now().wall)

    async def _share_clock(self) -> None:
        """Also shows, on an idle service, that the database still takes writes."""
        jump = self.clock.catch_up(await self.store.write(share_clock, self.clock.now()))
        self.ledger.swept_at += jump
        if jump > SHARE_CLOCK_EVERY_S:
            self.ledger.listening_since = self.clock.now().steady

    def _loops(self) -> list[tuple[float, Callable[[], Awaitable[None]], float]]:
        """Each one's pause, its work, and how long it waits before its first turn."""
        ledger, courier = self.ledger, self.courier
        loops: list[tuple[float, Callable[[], Awaitable[None]], float]] = [
            (SWEEP_EVERY_S, ledger.sweep, 0),
            (RECOVER_EVERY_S, ledger.recover, 0),
            (SHARE_CLOCK_EVERY_S, self._share_clock, 0),
            (MODELS_EVERY_S, partial(ledger.detectors.refresh, self.store), MODELS_EVERY_S),
            (COMPARE_EVERY_S, partial(replicas.compare, ledger), COMPARE_EVERY_S),
            (PROBE_EVERY_S, partial(self_checks.probe_sirens, ledger, courier.sirens), PROBE_EVERY_S),
            (PREPARE_EVERY_S, courier.prepare, 0),
            (PRUNE_EVERY_S, self.prune, 5),
        ]
        if courier.twilio:
            loops.append((POLL_REPLIES_EVERY_S, partial(replies.poll, ledger, courier.twilio), 0))
        if url := self.settings.heartbeat_url:
            loops.append((HEARTBEAT_EVERY_S, partial(self_checks.send_heartbeat, ledger, str(url)), 0))
        if self.store.database.is_sqlite:
            # Done often, it is never so large that an alarm has to wait for it.
            loops.append((CHECKPOINT_EVERY_S, partial(self.store.write, checkpoint), CHECKPOINT_EVERY_S))
            loops.append((FILE_A_LANE_EVERY_S, partial(file_readings, self.store, FILE_A_LANE_EVERY_S), 0))
            loops.append((FILE_STATES_EVERY_S, partial(file_states, self.store), FILE_STATES_EVERY_S))
        else:
            loops.append((RECOVER_EVERY_S, partial(replicas.listen, ledger), 0))
        return loops


async def _every(pause_s: float, work: Callable[[], Awaitable[None]], first_after_s: float) -> None:
    await asyncio.sleep(first_after_s)
    while True:
        try:
            await work()
        except StorageError:
            pass  # The store has logged it, and the next turn tries again.
        except Exception:
            log.exception("A background task failed, and will run again.")
        await asyncio.sleep(pause_s)
