"""Makes the database awaitable, and limits how long anything waits for it."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Subquery, exc

from app.storage.arrivals import readings_of
from app.storage.database import Database, StorageError, explain
from app.storage.loading import read_everything
from app.storage.migrate import has_other_pages, migrate, resize_pages

PATIENCE_S = 3.0
"""The longest that a database which hangs can hold up an alarm."""

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[Concatenate[Connection, P], T]

log = logging.getLogger("hearthwatch")


class Store:
    def __init__(self, database: Database, problem: str | None = None) -> None:
        self.database = database
        self.problem = problem
        """Why the last write failed. While this is set, nothing waits for the database."""
        self.turn = asyncio.Lock()
        """Held for the length of a transaction on the one writing connection."""
        self._writing = ThreadPoolExecutor(1, "writer")
        self._reading = ThreadPoolExecutor(4, "reader")
        self._connection: Connection | None = None
        self._logged: str | None = None
        self._opened = True

    def start_without(self, problem: str) -> None:
        """Carry on without a database that could not be opened, until `recover` can open it."""
        self.problem = self._logged = problem
        self._opened = False

    def readings_of(self, node_id: int) -> Subquery:
        return readings_of(node_id, self.database.is_sqlite)

    async def read(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        def run() -> T:
            try:
                with self.database.reader.connect() as connection:
                    return work(connection, *args, **kwargs)
            except exc.SQLAlchemyError as error:
                raise explain(error) from None

        try:
            async with asyncio.timeout(2 * PATIENCE_S):
                return await asyncio.get_running_loop().run_in_executor(self._reading, run)
        except TimeoutError:
            raise StorageError("the database does not answer") from None

    async def write(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` as a whole transaction."""
        async with self.turn:
            return await self.step(lambda connection: work(connection, *args, **kwargs), commit=True)

    async def step(self, work: Callable[[Connection], T], commit: bool = False) -> T:
        """Run part of a transaction, for a caller that holds `turn`. Any error ends the transaction."""
        if self.problem:
            raise StorageError(self.problem)
        try:
            return await self._on_writer(partial(self._run, work, commit), PATIENCE_S)
        except (TimeoutError, StorageError) as error:
            self._fail(str(error) or f"the database did not answer in {PATIENCE_S:g} s")
            raise StorageError(self.problem) from None

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """Catch any error and set `problem` instead, so that even our own bug stops no alarm."""
        try:
            yield
        except Exception as error:
            if not self.problem:
                self._fail(f"internal error ({type(error).__name__})", error)

    def note_caught_up(self) -> None:
        if self._logged and not self.problem:
            self._logged = None
            log.info("The database works again, and has what was held for it.")

    async def recover(self, *trials: Callable[[Connection], Any]) -> None:
        """Reconnect and commit each trial. It queues behind a stuck write, and holds up nobody."""
        await self._on_writer(self._disconnect)
        if not self._opened:
            await self._on_writer(self._open)
            self._opened = True
        for trial in trials:
            await self._on_writer(partial(self._run, trial, True))
        self.problem = None

    async def resize_pages(self) -> None:
        """Give an older SQLite file today's page size. If that takes long, it is borne as an outage is."""
        with suppress(StorageError):
            if not self.problem and await self.read(has_other_pages):
                await self._on_writer(self._disconnect)
                try:
                    await self._on_writer(partial(resize_pages, self.database), PATIENCE_S)
                except TimeoutError:
                    self._fail("the database is being rewritten, once, to write less")

    async def close(self) -> None:
        with suppress(TimeoutError):
            await self._on_writer(self._disconnect, PATIENCE_S)
            await self._on_writer(self.database.close, PATIENCE_S)
        self._writing.shutdown(wait=False)
        self._reading.shutdown(wait=False)

    async def _on_writer(self, work: Callable[[], T], patience_s: float | None = None) -> T:
        """Run work on the writing thread. After a `TimeoutError` it may go on, and yet succeed."""
        async with asyncio.timeout(patience_s):
            return await asyncio.get_running_loop().run_in_executor(self._writing, work)

    def _open(self) -> None:
        """Migrate it and read it through, so that a damaged database is never decided on."""
        self.database.close()  # Another file may have been put in its place.
        try:
            migrate(self.database)
            with self.database.reader.connect() as connection:
                read_everything(connection)
        except Exception as error:
            raise explain(error) from None

    def _fail(self, problem: str, bug: Exception | None = None) -> None:
        """Set `problem`, and log it only once, since a nearly full disk fails again after each trial."""
        self.problem = problem
        if problem != self._logged:
            self._logged = problem
            message = "Cannot store (%s). Readings are still judged, and alarms still sent."
            log.error(message, problem, exc_info=bug)

    def _run(self, work: Callable[[Connection], T], commit: bool) -> T:
        try:
            connection = self._connection = self._connection or self.database.writer.connect()
            result = work(connection)
            if commit:
                connection.commit()
        except Exception as error:
            self._disconnect()
            if isinstance(error, self.database.failures):
                raise explain(error) from None
            raise
        return result

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(exc.SQLAlchemyError):
                connection.close()
