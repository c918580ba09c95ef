"""Starts the parts, and keeps their loops running."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from app.channels.channel import Publish
from app.clock import Clock
from app.runtime import replicas, replies, self_checks, startup
from app.runtime.commit_loop import CommitLoop
from app.runtime.copier import Copier
from app.runtime.delivery_worker import DeliveryWorker
from app.runtime.detectors import Detectors
from app.runtime.outage import OutageNotices
from app.runtime.pruning import prune
from app.runtime.readings import RateLimiter
from app.runtime.store import Store
from app.settings import Settings
from app.storage import unmigrated
from app.storage.claim import Claim
from app.storage.database import StorageError
from app.storage.saving import share_clock

LAST_MESSAGE_BYTES = 400

SWEEP_EVERY_S = 0.25
RECOVER_EVERY_S = 0.5
SHARE_CLOCK_EVERY_S = 5.0
POLL_REPLIES_EVERY_S = 3.0
MODELS_EVERY_S = 5.0
COMPARE_EVERY_S = 60.0
HEARTBEAT_EVERY_S = 60.0
PREPARE_EVERY_S = 10.0
PROBE_EVERY_S = 300.0
PRUNE_EVERY_S = 3600.0
CANCEL_EVERY_S = 1.0

log = logging.getLogger("hearthwatch")


class Service:
    delivery_worker: DeliveryWorker
    copier: Copier
    replica_id: str

    def __init__(
        self,
        settings: Settings,
        store: Store,
        clock: Clock,
        claim: Claim,
        on_fatal: Callable[[], None],
        commit_loop_type: type[CommitLoop],
    ) -> None:
        """Build the parts. `on_fatal` ends the process, for its supervisor to start again."""
        self.settings, self.store, self.clock, self.claim = settings, store, clock, claim
        self.commit_loop = commit_loop_type(store, clock, Detectors(settings.model, settings.circuit_model))
        self.homes, self.rate_limiter = self.commit_loop.homes, RateLimiter(clock)
        self.last_messages: dict[int, bytes] = {}
        """The start of what each node last sent to this process, for `doctor`."""
        self._on_fatal = on_fatal

    @asynccontextmanager
    async def running(self, publish: Publish | None = None) -> AsyncIterator[None]:
        """Load the homes and run every loop. `publish` sends to the MQTT broker, if there is one."""
        await self._load()
        await self.store.resize_pages()
        self.delivery_worker = DeliveryWorker(self.commit_loop, self.settings, publish)
        writing = self.start_vital("commit loop", self.commit_loop.run_forever(self.delivery_worker.dispatch))
        copying = self.start_vital("last-known copier", self.copier.run())
        loops = [asyncio.create_task(_every(*loop)) for loop in self._loops()]
        try:
            yield
        finally:
            await stop_tasks(*loops)
            await self.delivery_worker.close()
            with suppress(StorageError):
                await self._share_clock()
            async with self.store.turn:
                writing.cancel()
            copying.cancel()
            await self.copier.close()
            await self.close()

    async def update_copy(self) -> None:
        """Bring the last-known copy up to date after edits to a stopped server's database."""
        self.commit_loop = CommitLoop(self.store, self.clock, self.commit_loop.detectors)
        await self._load()
        await self.copier.close()

    async def close(self) -> None:
        await self.store.close()
        self.claim.close()

    def start_vital(self, name: str, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Start a task without which the server would seem alive and guard nobody."""

        def ended(task: asyncio.Task[None]) -> None:
            if not task.cancelling():
                error = None if task.cancelled() else task.exception()
                log.critical("The %s has died, so the server stops.", name, exc_info=error)
                self._on_fatal()

        task = asyncio.create_task(work)
        task.add_done_callback(ended)
        return task

    async def prune(self) -> None:
        await prune(self.store, self.settings, self.clock.now().wall)

    async def _load(self) -> None:
        commit_loop, copy = self.commit_loop, self.claim.last_known.read()
        if self.store.problem and not copy.homes:
            copy = unmigrated.read(self.store.database)
        commit_loop.loop, self.replica_id = asyncio.get_running_loop(), copy.replica_id
        await startup.load(commit_loop, copy)
        self.copier = Copier(self.claim.last_known, commit_loop, copy.replica_id)
        self.outage_notices = OutageNotices(commit_loop)

    async def _recover(self) -> None:
        if self.store.problem:
            await self.commit_loop.recover()
            await replicas.compare(self.commit_loop)  # It may have homes that the last-known copy had not.

    async def _check_database(self) -> None:
        """Show that the database takes writes, and has our time. On SQLite a recent reading has done both."""
        database, since = self.store.database, self.clock.now().monotonic - self.commit_loop.stored_at
        if not (database.is_sqlite and 0 < since < SHARE_CLOCK_EVERY_S) or database.file_is_gone:
            await self._share_clock()

    async def _share_clock(self) -> None:
        """Share our time with other replicas, and with the next start."""
        if self.store.database.file_is_gone and not self.store.problem:
            async with self.store.turn:  # SQLite would go on writing to a file that has been deleted.
                log.error("The database file is gone. %s", startup.HOW_TO_RECOVER)
                self.store.start_without("its file is gone")
        jump = self.clock.catch_up(await self.store.write(share_clock, self.clock.now()))
        self.commit_loop.swept_at += jump
        if jump > SHARE_CLOCK_EVERY_S:
            self.commit_loop.listening_since = self.clock.now().monotonic

    def _loops(self) -> list[tuple[float, Callable[[], Awaitable[None]], float]]:
        """List each loop's pause, its work, and how long it waits before its first turn."""
        commit_loop, delivery_worker = self.commit_loop, self.delivery_worker
        loops: list[tuple[float, Callable[[], Awaitable[None]], float]] = [
            (SWEEP_EVERY_S, commit_loop.sweep_when_due, 0),
            (RECOVER_EVERY_S, self._recover, 0),
            (RECOVER_EVERY_S, self.outage_notices.update, 0),
            (SHARE_CLOCK_EVERY_S, self._check_database, 0),
            (MODELS_EVERY_S, commit_loop.refresh_models, MODELS_EVERY_S),
            (COMPARE_EVERY_S, partial(replicas.compare, commit_loop), COMPARE_EVERY_S),
            (
                PROBE_EVERY_S,
                partial(self_checks.probe_sirens, commit_loop, delivery_worker.sirens),
                PROBE_EVERY_S,
            ),
            (PREPARE_EVERY_S, delivery_worker.prepare, 0),
            (PRUNE_EVERY_S, self.prune, 5),
        ]
        if delivery_worker.twilio:
            loops.append(
                (POLL_REPLIES_EVERY_S, partial(replies.poll, commit_loop, delivery_worker.twilio), 0)
            )
        if url := self.settings.heartbeat_url:
            loops.append((HEARTBEAT_EVERY_S, partial(self_checks.send_heartbeat, commit_loop, str(url)), 0))
        if not self.store.database.is_sqlite:
            loops.append((RECOVER_EVERY_S, partial(replicas.listen, commit_loop, self.replica_id), 0))
        return loops


async def stop_tasks(*tasks: asyncio.Task[None]) -> None:
    """Cancel tasks until they have ended, since an error in cleaning up can take a cancellation's place."""
    while running := [task for task in tasks if task.cancel()]:
        await asyncio.wait(running, timeout=CANCEL_EVERY_S)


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
