"""Replaces a database that is gone or damaged. Each of these is an operator's deliberate act."""

import time
from pathlib import Path

import msgspec
from sqlalchemy import Connection, Table, exc, func, insert, inspect, select

from app.storage import bulk, models, saving, tables
from app.storage.database import SQLITE_SUFFIXES, Database, StorageError, explain
from app.storage.last_known import Snapshot
from app.storage.migrate import migrate

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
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
            for home in copy.homes.values():
                _insert(connection, tables.homes, home, memory="{}")
                for table in (tables.nodes, tables.contacts, tables.sirens, tables.actions):
                    for item in getattr(home, table.name).values():
                        _insert(connection, table, item, home_id=home.id)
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
            for table in (
                ()
                if database.is_sqlite
                else (tables.homes, tables.nodes, tables.contacts, tables.sirens, tables.actions)
            ):
                sequence = func.pg_get_serial_sequence(table.name, "id")
                connection.execute(select(func.setval(sequence, func.max(table.c.id))))
    except database.failures as error:
        raise explain(error) from None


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
