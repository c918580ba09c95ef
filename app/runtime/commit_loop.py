"""Applies every change to a home: lock, decide, commit, and only then answer and send.

Whatever is waiting when the writer comes free shares the next commit. If the database fails, the same
decisions are made on the cached homes and sent all the same, and stored when it returns.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from typing import Any, TypeVar, TypeVarTuple

from sqlalchemy import Connection

from app.clock import Clock, Moment
from app.domain.delivery import Delivery
from app.incidents import routine, supervision
from app.incidents.home import Home
from app.incidents.step import follow_up
from app.ingest.node_clock import FORGET_NEWEST_S, span_of
from app.runtime import metrics
from app.runtime.backlog import WriteBacklog, drop_resends
from app.runtime.cache import Cache, Homes
from app.runtime.command_queue import CommandQueue
from app.runtime.commands import CallFunction, Command
from app.runtime.detectors import Detectors
from app.runtime.logs import log_event
from app.runtime.stalled import StalledParts
from app.runtime.store import Store
from app.runtime.sweep_timer import SweepTimer
from app.storage import bulk, loading, recovery, saving, tables
from app.storage.loading import SWEEP_HOMES, LockRequest, Recalled
from app.storage.setup import NotFoundError

ENOUGH_COMPANY = 100
TURNS_TO_ARRIVE = 4
"""The turns of the event loop between a socket having a request and its command being queued."""
OVERDUE_S = 2.0
"""A sweep passes over a home that someone else has locked, but for no longer than this."""

T = TypeVar("T")
Args = TypeVarTuple("Args")
Sends = list[tuple[Home, Delivery]]
Dispatch = Callable[[Home, Delivery], None]

log = logging.getLogger("hearthwatch")


class CommitLoop:
    """Applies commands to locked homes, many in each transaction."""

    loop: asyncio.AbstractEventLoop
    """Kept, since each look-up costs a system call."""

    def __init__(self, store: Store, clock: Clock, detectors: Detectors) -> None:
        self.store, self.clock, self.detectors = store, clock, detectors
        self.cache, self.backlog = Cache(), WriteBacklog()
        self.homes, self.stalled_parts = Homes(self.cache), StalledParts()
        self.listening_since = self.swept_at = clock.now().monotonic
        self._queue = CommandQueue(self._may_be_resend)
        self._commands = self._queue.arrived
        self._sweeps: list[asyncio.Future[None]] = []
        self._waiting = asyncio.Event()
        self.stored_at = -inf
        """When a commit last stored a node, and the time with it."""
        self._timer = SweepTimer(clock)
        self._last_locked: set[int] = set()
        self._read: loading.AlreadyRead | None = None

    def submit(self, command: Command[T]) -> asyncio.Future[tuple[T, bool]]:
        """Queue a command. The future gets its result, and whether that is stored."""
        command.done = self.loop.create_future()
        self._commands.append(command)
        self._waiting.set()
        return command.done

    async def run(
        self,
        home_id: int,
        function: Callable[[Home, *Args, Moment], T],
        *args: *Args,
        every_node: bool = False,
    ) -> T:
        """Call `function(home, *args, now)` on the locked home. It takes effect, stored yet or not."""
        return (await self.submit(CallFunction(home_id, function, *args, every_node=every_node)))[0]

    async def write_checked(
        self, home_id: int, check: Callable[[Home], None], write: Callable[[Connection], T]
    ) -> T:
        """Write unless `check` raises, in one transaction, so that no alarm can start between the two."""
        async with self.store.turn:
            with self.store.surviving():
                await self._lock(LockRequest(homes={home_id}), [])
            try:
                if home := self.homes.get(home_id):
                    check(home)
            except Exception:
                await self.store.step(Connection.rollback)
                raise
            return await self.store.step(write, commit=True)

    async def refresh(self, home_id: int) -> None:
        """Bring the cached home up to date with the database."""
        with suppress(NotFoundError):
            await self.run(home_id, lambda home, now: None)

    async def refresh_models(self) -> None:
        """Take up the models that were adopted or rolled back, here or on another replica."""
        await self.detectors.refresh(self.store)
        self.cache.changed.set()

    async def sweep(self) -> None:
        """Run the timers that are out, in every home."""
        done: asyncio.Future[None] = asyncio.Future()
        self._sweeps.append(done)
        self._waiting.set()
        await done

    async def sweep_when_due(self) -> None:
        """Sleep until a timer is out, and sweep. Other replicas' timers show only in the database."""
        while self.store.database.is_sqlite and not (self.store.problem or self.backlog.homes):
            if not await self._timer.sleep(self.cache.next_due(), self.swept_at):
                break
        await self.sweep()

    async def recover(self) -> None:
        """After a failure, try the database off to the side, and store the backlog if it works."""
        if self.store.problem:
            self._read = None
            trial = partial(saving.try_out, homes=self._last_locked, now=self.clock.now)
            await self.store.recover(partial(recovery.reinstate, homes=list(self.homes.values())), trial)
            await self.sweep()
            self.store.note_caught_up()

    async def run_forever(self, dispatch: Dispatch) -> None:
        """Commit what is queued, batch after batch, and hand each claimed delivery to `dispatch`."""
        while True:
            if not self._queue and not self._sweeps:
                self._waiting.clear()
                await self._waiting.wait()
            await self._gather()
            async with self.store.turn:
                commands = self._queue.take_batch()
                sweeps, self._sweeps = self._sweeps, []
                more = await self._commit(commands, bool(sweeps), dispatch)
            for sweep in sweeps:
                if more:
                    self._sweeps.append(sweep)
                elif not sweep.done():
                    sweep.set_result(None)

    async def _gather(self) -> None:
        """Let in the requests that have already reached the machine. It waits on no timer."""
        idle_turns = 0
        while idle_turns < TURNS_TO_ARRIVE and len(self._commands) < ENOUGH_COMPANY:
            waiting = len(self._commands)
            await asyncio.sleep(0)
            idle_turns = 0 if len(self._commands) > waiting else idle_turns + 1
        await asyncio.sleep(0)  # With the database away, nothing else gives the loop a turn.

    async def _commit(self, commands: list[Command[Any]], sweep: bool, dispatch: Dispatch) -> bool:
        """Apply a batch in one transaction. True if a sweep left work for the next."""
        request, swept = self._lock_request(commands, sweep), []
        if not self.store.problem:
            with self.store.surviving():
                swept = await self._lock(request, commands)
        if sweep:
            self.swept_at = self.clock.now().monotonic
            swept = self.cache.due_by(self.swept_at) if self.store.problem else swept

        homes = {i: home for i in (*request.homes, *swept) if (home := self.cache.homes.get(i))}
        timers = [CallFunction(home_id, self._supervise) for home_id in swept]
        for timer in timers:
            timer.done = self.loop.create_future()  # Nobody awaits it, so asyncio logs any error.
        sends = self._decide([*commands, *timers], homes)

        if not self.store.problem:
            with self.store.surviving():
                await self._save(homes, request.nodes, {*request.whole_homes, *swept})
        if stored := not self.store.problem:
            self.backlog.release(request.homes)
        else:
            for home in homes.values():
                self.backlog.hold(home)

        for home, delivery in sends:
            dispatch(home, delivery)
        for command in commands:
            if not command.done.done():
                command.done.set_result((command.result, stored))
        self.cache.announce()
        self._timer.wake_for(homes.values())
        return stored and sweep and (len(swept) == SWEEP_HOMES or bool(self.backlog.homes))

    def _lock_request(self, commands: list[Command[Any]], sweep: bool) -> LockRequest:
        request = LockRequest()
        for command in commands:
            request.homes.add(command.home_id)
            if command.node_id is not None:
                request.nodes.add(command.node_id)
            if command.every_node:
                request.whole_homes.add(command.home_id)
        if sweep:
            request.due_by = self.clock.now().monotonic
            request.homes.update(self.cache.due_by(request.due_by - OVERDUE_S)[:SWEEP_HOMES])
        if self.backlog.homes and not self.store.problem:
            request.homes.update(self.backlog.next_homes())
            request.whole_homes |= request.homes & self.backlog.homes.keys()
        return request

    async def _lock(self, request: LockRequest, commands: list[Command[Any]]) -> list[int]:
        """Begin the transaction and bring the cache up to date. Gives the homes whose timers are out."""
        cache, self._last_locked = self.cache, request.homes
        swept = []
        if not self._read or not self._read.covers(request):
            found = await self.store.step(lambda connection: loading.lock(connection, request, cache.homes))
            cache.absorb(found, self.clock.now())
            swept, self._read = found.swept, found.read

        recalls: list[tuple[Callable[[Recalled], None], int, int, tuple[float, float], float]] = []
        lately = self.clock.now().wall - FORGET_NEWEST_S
        for home_id in {*request.whole_homes, *swept}:
            since = 0.0 if home_id in self.backlog.homes else lately
            for node_id, held in cache.homes[home_id].logs.items() if home_id in cache.homes else ():
                if stamps := span_of([row.node_time for row in held.unsaved]):
                    recalls.append((partial(drop_resends, held), node_id, held.saved_count, stamps, since))
        for command in commands:
            if command.stamps and command.node_id and self._may_be_resend(command):
                count = cache.homes[command.home_id].logs[command.node_id].saved_count
                recalls.append((command.recalled.extend, command.node_id, count, command.stamps, lately))
        if recalls:
            rows = await self.store.step(
                lambda connection: [loading.recall(connection, *recall[1:]) for recall in recalls]
            )
            for (use, *_), stored in zip(recalls, rows, strict=True):
                use(stored)
        return swept

    def _may_be_resend(self, command: Command[Any]) -> bool:
        home = self.cache.homes.get(command.home_id)
        node_log = home.logs.get(command.node_id) if home and command.node_id else None
        return bool(node_log and command.stamps and node_log.state.clock.has_seen(command.stamps[0]))

    def _decide(self, commands: list[Command[Any]], homes: dict[int, Home]) -> Sends:
        """Apply each command and what follows from it. One home's fault never reaches another."""
        now = self.clock.now()
        sends: Sends = []
        for command in commands:
            home = homes.get(command.home_id)
            if home is None:
                _fail(command, NotFoundError(tables.homes, command.home_id))
                continue
            logged = len(home.unsaved.events) if home.unsaved else 0
            try:
                command.result = command.apply(home, now)
                if command.node_id and (node_log := home.logs.get(command.node_id)):
                    if node_log.opened:
                        self.cache.note_verdict(home.id, command.node_id, node_log.opened)
                    node_log.rest()  # At once, so that the next command reuses its memory while that is warm.
            except Exception as error:
                _fail(command, error)
            try:
                sends += [(home, delivery) for delivery in follow_up(home, now)]
            except Exception:
                log.exception("The timers of home %d failed, and will run again.", home.id)
                home.wake_by(now.monotonic + 1)
            if home.unsaved:
                self.cache.touch(home.id)
                for event in home.unsaved.events[logged:]:
                    log_event(home, event)
        return sends

    def _supervise(self, home: Home, now: Moment) -> None:
        home.due = None
        supervision.supervise(home, self.detectors.of, self.listening_since, now)
        routine.advance(home, self.listening_since, now)

    async def _save(self, homes: dict[int, Home], nodes: set[int], whole_homes: set[int]) -> None:
        """Write the homes, and of their nodes those whose stored state `_lock` has read."""
        logs = self.cache.changed_logs(nodes, whole_homes)
        changes = saving.Changes(self.clock.now(), [bulk.change_of(*each) for each in logs.items()])
        for home in homes.values():
            changes.add_home(home)
        await self.store.step(partial(saving.write, changes=changes), commit=True)
        for row in changes.homes:
            self.cache.touch(row["home"])
        if changes.at and changes.nodes:
            self.stored_at = changes.at.monotonic
        saving.mark_saved(homes.values(), logs.values())
        metrics.READINGS_STORED.inc(sum([len(change[3]) for change in changes.nodes]))


def _fail(command: Command[Any], error: Exception) -> None:
    if not command.done.done():
        command.done.set_exception(error)
