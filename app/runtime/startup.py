"""Fills the cache at the start: from the database, the last-known copy, or both."""

import logging

from sqlalchemy import Connection, select

from app.clock import Moment
from app.incidents.home import Home
from app.runtime.commit_loop import CommitLoop
from app.storage import loading, recovery, tables
from app.storage.database import StorageError, explain
from app.storage.last_known import Snapshot

HOW_TO_RECOVER = (
    "If it cannot be brought back, stop the server and run `hearthwatch restore BACKUP`, or"
    " `hearthwatch restore --last-known` to keep the set-up without its history."
    " To start with no homes, run `hearthwatch serve --start-afresh`."
)

log = logging.getLogger("hearthwatch")


async def load(commit_loop: CommitLoop, copy: Snapshot) -> None:
    """Load the homes. Raises `StorageError` if neither the database nor the copy has them."""
    try:
        if commit_loop.store.problem:
            raise StorageError(commit_loop.store.problem)
        await _load_database(commit_loop, copy)
    except Exception as error:  # A damaged row can raise anything.
        if not copy.homes:
            raise
        _load_copy(commit_loop, copy, str(explain(error)))
    commit_loop.listening_since = commit_loop.swept_at = commit_loop.clock.now().monotonic


async def _load_database(commit_loop: CommitLoop, copy: Snapshot) -> None:
    await commit_loop.detectors.refresh(commit_loop.store)
    if absent := copy.homes.keys() - (await commit_loop.store.read(loading.read_versions)).keys():
        await commit_loop.store.write(recovery.reinstate, [copy.homes[home_id] for home_id in absent])
    with commit_loop.store.database.reader.connect() as connection:
        last, found = loading.read_clock(connection), loading.read_everything(connection)
        ahead = [
            copy.homes[home.id]
            for home in found.changed
            if home.id in copy.homes and _is_ahead(connection, copy.homes[home.id], home)
        ]
    for home_id in copy.homes.keys() - {home.id for home in found.changed}:
        if (home := copy.homes[home_id]).incident:
            log.warning("%s had an open alarm, and is not in this database. Check its sirens.", home.name)
    _resume(commit_loop, last, copy.clock)
    commit_loop.cache.restore(ahead, commit_loop.clock.now())
    commit_loop.cache.absorb(found, commit_loop.clock.now())
    for home in found.changed:
        if home.memory.reminder_from is None:
            home.wake_by(0.0)  # An upgraded home may have no timer that would start its routine.
    for home in ahead:
        commit_loop.backlog.hold(commit_loop.cache.homes[home.id])


def _load_copy(commit_loop: CommitLoop, copy: Snapshot, problem: str) -> None:
    log.error("Cannot open the database (%s), so the last-known set-up is used. %s", problem, HOW_TO_RECOVER)
    commit_loop.store.start_without(problem)
    commit_loop.detectors.use(copy.models)
    _resume(commit_loop, copy.clock)
    commit_loop.cache.restore(copy.homes.values(), commit_loop.clock.now())
    for home in copy.homes.values():
        commit_loop.backlog.hold(home)


def _resume(commit_loop: CommitLoop, *moments: Moment | None) -> None:
    if last := max(filter(None, moments), default=None):
        commit_loop.clock.resume(last)


def _is_ahead(connection: Connection, copied: Home, stored: Home) -> bool:
    """True if the copy has what the database lacks, as after an outage or when a backup was restored."""
    if copied.version > stored.version or not copied.unsaved:
        return copied.version > stored.version
    if copied.version == stored.version or not copied.unsaved.events:
        return copied.version == stored.version
    # The home has moved on since. That may have been the very commit that stored these changes.
    last_event = select(tables.events.c.id).where(tables.events.c.id == copied.unsaved.events[-1].id)
    return connection.scalar(last_event) is None
