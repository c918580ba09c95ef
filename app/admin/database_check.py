"""Looks the database over through a connection that cannot write."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import exc

from app.admin.finding import Finding
from app.incidents.home import Home
from app.ingest.state import unpack
from app.runtime.startup import HOW_TO_RECOVER
from app.settings import Settings
from app.storage import models
from app.storage.database import Database, StorageError, explain
from app.storage.last_known import LastKnown
from app.storage.loading import read_everything
from app.storage.migrate import is_current

LEAST_FREE_MB = 200


class DatabaseFacts(NamedTuple):
    homes: list[Home]
    heard: set[int]
    """The nodes that have ever reported."""
    retrained: dict[str, bytes]
    """The model files in use, by kind."""


def check_database(settings: Settings) -> tuple[list[Finding], DatabaseFacts | None]:
    try:
        database = Database(settings.database)
    except StorageError as error:
        return [Finding("FAIL", "Database", f"{error}.")], None
    file = database.file
    if file and not file.exists():
        text = f"There is none at {file}. Run `hearthwatch setup`, or set the server's HEARTHWATCH_DATA_DIR."
        if any(LastKnown(copy).has_homes() for copy in settings.data_dir.glob("last-known-*[0-9]")):
            text = f"{file} is gone. {HOW_TO_RECOVER}"
        return [Finding("FAIL", "Database", text)], None

    where = str(file or database.url.set(query={}))
    try:
        contents = _read(database)
    except StorageError as error:
        mend = (
            f"Check the file's owner. {HOW_TO_RECOVER.removesuffix('.')}"
            if file
            else "Check that PostgreSQL is running, and HEARTHWATCH_DATABASE_URL"
        )
        return [Finding("FAIL", "Database", f"Cannot use {where}: {error}. {mend}.")], None
    finally:
        database.close()
    if contents is None:
        text = (
            f"{where} is not up to date, so its homes were not checked. Start the server, which migrates it."
        )
        return [Finding("FAIL", "Database", text)], None
    return list(_room_to_write(file) if file else ()) or [Finding("ok", "Database", where)], contents


def _read(database: Database) -> DatabaseFacts | None:
    try:
        with database.reader.connect() as connection:
            if database.is_sqlite and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                raise StorageError("it is damaged")
            if not is_current(connection):
                return None
            loaded = read_everything(connection)
            return DatabaseFacts(
                loaded.changed,
                # A node also gets a state while the server waits for its first report.
                {node for node, _, state in loaded.states if unpack(state).clock.heard_at is not None},
                {kind: models.content(connection, used) for kind, used in models.in_use(connection).items()},
            )
    except exc.SQLAlchemyError as error:
        raise explain(error) from None


def _room_to_write(file: Path) -> Iterator[Finding]:
    if not (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)):
        yield Finding("FAIL", "Database", f"This user cannot write {file}. Give it to the server's user.")
    if (free_mb := shutil.disk_usage(file).free // 10**6) < LEAST_FREE_MB:
        text = f"Only {free_mb} MB are free for {file}. Free some, or lower HEARTHWATCH_KEEP_READINGS_DAYS."
        yield Finding("FAIL", "Database", text)
