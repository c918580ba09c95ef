"""The API of a server that is not running: the same routes and checks, with no timers and no deliveries."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple, cast

from fastapi import FastAPI

from app.admin.client import AdminError, Client
from app.api.server import create_server, log
from app.api.wire import listen
from app.clock import Clock, Moment
from app.incidents.home import Home
from app.runtime import startup
from app.runtime.commit_loop import CommitLoop
from app.settings import Settings
from app.storage import setup, tables
from app.storage.database import StorageError
from app.storage.last_known import Snapshot
from ml.models.protocol import ModelError

T = TypeVar("T")
Args = TypeVarTuple("Args")


class _IdleCommitLoop(CommitLoop):
    """Shows homes and decides nothing, so whatever is due stays due until the real server starts."""

    async def run(
        self,
        home_id: int,
        function: Callable[[Home, *Args, Moment], T],
        *args: *Args,
        every_node: bool = False,
    ) -> T:
        version = (await self.store.read(setup.get, tables.homes, home_id))["version"]
        async with self.store.turn:
            if home_id not in self.homes or self.homes[home_id].version != version:
                await self.refresh(home_id)
        return function(self.homes[home_id], *args, self.clock.now())

    async def refresh(self, home_id: int) -> None:
        await startup.load(self, Snapshot())


@contextmanager
def stopped_server(settings: Settings) -> Iterator[Client]:
    level = log.level
    log.setLevel(logging.ERROR)  # Its notes on starting are not meant for here.
    try:
        server = create_server(settings, Clock(), commit_loop_type=_IdleCommitLoop)
    except StorageError as error:
        raise AdminError(f"cannot open the database: {error}") from None
    except (ModelError, OSError) as error:
        raise AdminError(str(error)) from None
    finally:
        log.setLevel(level)

    server.config.lifespan = "off"
    state = cast(FastAPI, server.config.app).state
    if problem := state.service.store.problem:
        asyncio.run(state.service.close())
        raise AdminError(f"cannot open the database: {problem}. {startup.HOW_TO_RECOVER.removesuffix('.')}")
    with listen("127.0.0.1", 0) as listener:
        serving = threading.Thread(target=server.run, args=[[listener.dup()]], daemon=True)
        serving.start()
        try:
            yield Client(f"http://127.0.0.1:{listener.getsockname()[1]}", state.admin_token)
        finally:
            server.should_exit = True
            serving.join()
            try:
                asyncio.run(state.service.update_copy())
            finally:
                asyncio.run(state.service.close())
