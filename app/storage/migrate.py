"""Brings a database up to this release's schema."""

import logging
import os
import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import Connection, func, inspect, select, text

from app.storage.claim import Claim
from app.storage.database import PAGE_BYTES, SQLITE_BUSY_S, Database, StorageError, explain, keep_private

MIGRATION_LOCK = 0x48_57_4D_47

_APP = Path(__file__).parents[1]
SCRIPTS = _APP / "migrations" if (_APP / "migrations").is_dir() else _APP.parent / "alembic"

log = logging.getLogger("hearthwatch")


class NewerReleaseError(StorageError):
    pass


def migrate(database: Database) -> None:
    """Upgrade the schema. A current one is not written to, so a full or locked database can start."""
    try:
        if database.file and not (database.had_homes and database.file_is_gone):
            with suppress(OSError):  # Connecting names the cause.
                keep_private(database.file)
        with database.writer.connect():
            pass  # A new SQLite file takes its settings from its first connection.
        with database.reader.connect() as connection:
            current = is_current(connection)
            if not current and database.had_homes and not inspect(connection).has_table("homes"):
                raise StorageError("it is blank, though it had homes")
        if not current:
            with database.writer.begin() as connection:
                upgrade(connection)
    except database.failures as error:
        raise explain(error) from None


def is_current(connection: Connection) -> bool:
    # Each script's name starts with its revision, so Alembic is loaded only when there is work for it.
    revisions = sorted(script.name.split("_")[0] for script in SCRIPTS.glob("versions/[0-9]*.py"))
    versioned = inspect(connection).has_table("alembic_version")
    revision = connection.scalar(text("SELECT version_num FROM alembic_version")) if versioned else None
    if revision and revision not in revisions:
        raise NewerReleaseError("it was written by a newer release of Hearthwatch; upgrade this one")
    return bool(revision == revisions[-1])


def has_other_pages(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite" and connection.scalar(text("PRAGMA page_size")) != PAGE_BYTES


def resize_pages(database: Database) -> None:
    """Rewrite a SQLite file in one transaction. If that fails, it works as it is until the next start."""
    assert database.file
    database.close()  # Only a file's sole connection can leave its log, as a new page size needs.
    try:
        if shutil.disk_usage(database.file).free < 2.2 * database.file.stat().st_size:
            raise OSError("that needs free space of a little over twice its size")
        with closing(sqlite3.connect(database.file, SQLITE_BUSY_S, isolation_level=None)) as connection:
            connection.executescript(
                "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA journal_mode=DELETE;"
                f" PRAGMA page_size={PAGE_BYTES}; VACUUM; PRAGMA journal_mode=WAL"
            )
    except (OSError, sqlite3.Error) as error:
        log.warning("Cannot rewrite the database to write less (%s). The next start tries again.", error)


def migrate_in_a_child(url: str, data_dir: Path) -> None:
    """Migrate in a fork, to keep Alembic out of the server: 110 MB against 120 after a first start.

    Call it before any thread starts.
    It reports nothing: whatever fails here fails again, with its message, in the server's own `migrate`.
    """
    if sys.platform != "linux":
        return
    if child := os.fork():
        os.waitpid(child, 0)
        return
    with suppress(BaseException):
        database = Database(url)
        with Claim(data_dir, database) as claim:
            database.had_homes = claim.last_known.has_homes()
            migrate(database)
            database.close()
    os._exit(0)


def upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    command.upgrade(config, "head")
