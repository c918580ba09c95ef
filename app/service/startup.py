"""Fills the cache at the start: from the database, the last-known copy, or both."""

import logging

from sqlalchemy import Connection, select

from app.clock import Moment
from app.incidents.home import Home
from app.service.ledger import Ledger
from app.storage import loading, tables
from app.storage.database import StorageError, explain
from app.storage.last_known import Contents

HOW_TO_RECOVER = (
    "If it cannot be brought back, stop the server and run `hearthwatch restore BACKUP`, or"
    " `hearthwatch restore --last-known` to keep the set-up without its history."
    " To start with no homes, run `hearthwatch serve --start-afresh`."
)

log = logging.getLogger("hearthwatch")


async def load(ledger: Ledger, copy: Contents) -> None:
    """Raises `StorageError` if neither has the homes."""
    try:
        if ledger.store.problem:
            raise StorageError(ledger.store.problem)
        await _load_database(ledger, copy)
    except Exception as error:  # A damaged row can raise anything.
        if not copy.homes:
            raise
        _load_copy(ledger, copy, str(explain(error)))
    ledger.listening_since = ledger.swept_at = ledger.clock.now().steady


async def _load_database(ledger: Ledger, copy: Contents) -> None:
    await ledger.detectors.refresh(ledger.store)
    with ledger.store.database.reader.connect() as connection:
        last, found = loading.read_clock(connection), loading.read_everything(connection)
        ahead = [
            copy.homes[home.id]
            for home in found.changed
            if home.id in copy.homes and _is_ahead(connection, copy.homes[home.id], home)
        ]
    for home_id in copy.homes.keys() - {home.id for home in found.changed}:
        if (home := copy.homes[home_id]).incident:
            log.warning("%s had an open alarm, and is not in this database. Check its sirens.", home.name)
    _resume(ledger, last, copy.clock)
    ledger.cache.restore(ahead, ledger.clock.now())
    ledger.cache.absorb(found, ledger.clock.now())
    for home in ahead:
        ledger.backlog.hold(ledger.cache.homes[home.id])


def _load_copy(ledger: Ledger, copy: Contents, problem: str) -> None:
    log.error("Cannot open the database (%s), so the last-known set-up is used. %s", problem, HOW_TO_RECOVER)
    ledger.store.start_without(problem)
    ledger.detectors.use(copy.models)
    _resume(ledger, copy.clock)
    ledger.cache.restore(copy.homes.values(), ledger.clock.now())
    for home in copy.homes.values():
        ledger.backlog.hold(home)


def _resume(ledger: Ledger, *moments: Moment | None) -> None:
    if last := max(filter(None, moments), default=None):
        ledger.clock.resume(last)


def _is_ahead(connection: Connection, copied: Home, stored: Home) -> bool:
    """True if the copy has what the database lacks, as after an outage or when a backup was restored."""
    if copied.version > stored.version or not copied.unsaved:
        return copied.version > stored.version
    if copied.version == stored.version or not copied.unsaved.events:
        return copied.version == stored.version
    # The home has moved on since. That may have been the very commit that stored these changes.
    last_event = select(tables.events.c.id).where(tables.events.c.id == copied.unsaved.events[-1].id)
    return connection.scalar(last_event) is None
