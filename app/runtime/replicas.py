"""Keeps this process's copy of the homes close to what other processes have stored.

Nothing is decided on a stale copy while the database works, since every change locks its home first.
This is for the moment it stops working: the last known set-up should then be a recent one.
"""

import asyncio
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, text

from app.runtime.commit_loop import CommitLoop
from app.storage import loading
from app.storage.database import StorageError, pooler_query
from app.storage.saving import CHANGES_CHANNEL

_LISTEN = f"LISTEN {CHANGES_CHANNEL}"
_HOLD = f"BEGIN /* in place of {_LISTEN} */"
POLL_EVERY_S = 1.0
_OLDEST = text(
    "SELECT application_name FROM pg_stat_activity"
    " WHERE datname = current_database() AND query IN (:listen, :hold) ORDER BY query_start LIMIT 1"
)


async def older_one_runs(commit_loop: CommitLoop, replica_id: str) -> bool:
    """True if another replica has been running for longer than this one. False if that is not known."""

    def oldest(connection: Connection) -> str | None:
        name: str | None = connection.scalar(_OLDEST, {"listen": _LISTEN, "hold": _HOLD})
        return name

    if not commit_loop.store.database.is_sqlite and not commit_loop.store.problem:
        with suppress(StorageError):
            return await commit_loop.store.read(oldest) not in (None, replica_id)
    return False


async def compare(commit_loop: CommitLoop) -> None:
    cached = commit_loop.homes
    stored = await commit_loop.store.read(loading.read_versions)
    stale = [
        i for i in stored.keys() | cached.keys() if i not in cached or cached[i].version != stored.get(i)
    ]
    await asyncio.gather(*map(commit_loop.refresh, stale))


async def listen(commit_loop: CommitLoop, replica_id: str) -> None:
    """Refresh homes as replicas change them, until disconnected. None is replayed, so it compares first."""
    psycopg: Any = commit_loop.store.database.reader.dialect.loaded_dbapi  # It is an optional install.
    url = commit_loop.store.database.url
    _, options = commit_loop.store.database.reader.dialect.create_connect_args(url)
    options = {name: value for name, value in options.items() if name != "context"}
    options["application_name"] = replica_id
    with suppress(psycopg.Error, StorageError):
        async with await psycopg.AsyncConnection.connect(autocommit=True, **options) as connection:
            pooled = await (await connection.execute(pooler_query(connection))).fetchone()
            await (_poll if pooled == (True,) else _follow)(commit_loop, connection)


async def _follow(commit_loop: CommitLoop, connection: Any) -> None:
    await connection.execute(_LISTEN)
    await compare(commit_loop)
    async with asyncio.TaskGroup() as refreshing:
        with suppress(connection.Error):
            async for notice in connection.notifies():
                home_id, version = map(int, notice.payload.split())
                refreshing.create_task(_catch_up(commit_loop, home_id, version))


async def _poll(commit_loop: CommitLoop, connection: Any) -> None:
    """Compare again and again, since a pooler would hand our notices to other clients.

    An empty transaction, which has no lock or snapshot, keeps one session in our name for `older_one_runs`.
    """
    await connection.execute(_HOLD)
    while True:
        await compare(commit_loop)
        async for _ in connection.notifies(timeout=POLL_EVERY_S):  # A pause that raises if we are cut off.
            pass


async def _catch_up(commit_loop: CommitLoop, home_id: int, version: int) -> None:
    # A notice of our own commit can arrive before the commit's answer does.
    await asyncio.sleep(0.05)
    home = commit_loop.homes.get(home_id)
    if home is None or home.version < version:
        with suppress(StorageError):
            await commit_loop.refresh(home_id)
