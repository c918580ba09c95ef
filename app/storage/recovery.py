"""Replaces a lost database when an operator asks, and makes up for a replacement that is out of date."""

import time
from collections.abc import Iterable
from pathlib import Path

import msgspec
from sqlalchemy import Connection, Table, exc, func, insert, inspect, select, text

from app.incidents.home import Home
from app.storage import bulk, models, saving, tables
from app.storage.database import SQLITE_SUFFIXES, Database, StorageError, explain
from app.storage.last_known import Snapshot
from app.storage.migrate import migrate

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_SET_UP = (tables.homes, tables.nodes, tables.contacts, tables.sirens, tables.actions)
_NO_COMPARISON: dict[str, object] = {"shipped_recordings": {}, "marked_incidents": {}, "missed": []}


def holds_homes(database: Database) -> bool:
    """True if the database opens and has homes. Raises `StorageError` if that cannot be told."""
    return _is_whole(database) and _has_homes(database)


def make_way(database: Database) -> Path | None:
    """Move what is left of a lost SQLite file aside, and say where to. Refuses one that is in use."""
    if holds_homes(database):
        raise StorageError("the database already has homes; restore into a new data folder or database")
    whole, file, kept = _is_whole(database), database.file, None
    database.close()
    if file and not whole:
        aside = f"{file}.damaged-{time.strftime('%Y%m%d-%H%M%S')}"
        for suffix in reversed(SQLITE_SUFFIXES):
            if (part := Path(f"{file}{suffix}")).exists():
                kept = part.rename(aside + suffix)
    return kept


def rebuild(database: Database, copy: Snapshot) -> None:
    """Fill an empty database from the last-known copy."""
    migrate(database)
    changes = saving.Changes()
    try:
        with database.writer.begin() as connection:
            _insert_set_up(connection, list(copy.homes.values()), dict.fromkeys(_SET_UP, 0))
            for home in copy.homes.values():
                for node_id, node_log in home.logs.items():
                    changes.nodes.append(bulk.change_of(node_id, node_log))
                saving.mark_unsaved(home)
                changes.add_home(home)
            saving.write(connection, changes)
            for kind, (_, file) in copy.models.items():
                comparison = {"kind": kind, **_NO_COMPARISON}
                models.adopt(
                    connection, file, {"kind": kind, "adopted_at": time.time(), "comparison": comparison}
                )
            if copy.clock:
                saving.share_clock(connection, copy.clock)
    except database.failures as error:
        raise explain(error) from None


def reinstate(connection: Connection, homes: Iterable[Home]) -> None:
    """Store the set-up of each home that is newer than the database, and has an alarm or an output to end.

    Ids are never used twice, so a home that was removed is not taken for a newer one. Each is stored at
    version 0, so the rest of it is then merged in as after an outage.
    """
    if busy := [h for h in homes if h.incident or h.deliveries or h.memory.may_be_on or h.memory.engaged]:
        last_ids = {table: _last_id(connection, table) for table in _SET_UP}
        _insert_set_up(connection, [home for home in busy if home.id > last_ids[tables.homes]], last_ids)


def _last_id(connection: Connection, table: Table) -> int:
    if connection.dialect.name == "sqlite":
        return connection.scalar(text(f"SELECT seq FROM sqlite_sequence WHERE name = '{table.name}'")) or 0
    return connection.scalar(text(f"SELECT last_value FROM {table.name}_id_seq WHERE is_called")) or 0


def _insert_set_up(connection: Connection, homes: list[Home], last_ids: dict[Table, int]) -> None:
    """Insert homes and their parts under their own ids, but for those ids that were given out already."""
    for home in homes:
        _insert(connection, tables.homes, home, memory="{}", version=0)
        for table in _SET_UP[1:]:
            for item in getattr(home, table.name).values():
                if item.id > last_ids[table]:
                    _insert(connection, table, item, home_id=home.id)
    for table in _SET_UP if homes and connection.dialect.name != "sqlite" else ():
        sequence = func.pg_get_serial_sequence(table.name, "id")
        newest = select(func.setval(sequence, func.max(table.c.id)))
        connection.execute(newest.where(table.c.id > last_ids[table]))


def _insert(connection: Connection, table: Table, item: object, **others: object) -> None:
    values = {
        name: getattr(item, name) for name in set(table.c.keys()) - others.keys() if hasattr(item, name)
    }
    connection.execute(insert(table).values(msgspec.to_builtins(values) | others))


def _is_whole(database: Database) -> bool:
    if not database.file:
        return True
    if database.file_is_gone:
        return False
    try:
        with database.reader.connect() as connection:
            return bool(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() == "ok")
    except exc.DBAPIError as error:
        if getattr(error.orig, "sqlite_errorname", "").startswith(_DAMAGE):
            return False
        raise explain(error) from None


def _has_homes(database: Database) -> bool:
    try:
        with database.reader.connect() as connection:
            first = select(tables.homes.c.id).limit(1)
            return inspect(connection).has_table("homes") and connection.scalar(first) is not None
    except exc.SQLAlchemyError as error:
        raise explain(error) from None
