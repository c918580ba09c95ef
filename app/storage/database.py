"""Opens connections, set up so that a commit is durable and a sick database fails fast."""

import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url

from app.storage import arrivals
from app.storage.journal import Journal

SQLITE_BUSY_S = 1.0
PAGE_BYTES = 1024
"""A commit writes a page and its header to the log. At the usual 4,096, that is always two disk blocks."""
SQLITE_SUFFIXES = ("", "-wal", "-shm", "-journal")
POSTGRESQL_OPTIONS = {
    "connect_timeout": "3",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "10000",
}
# Each transaction carries its own settings, since a pooler may give the next one to another session.
BEGIN_READING = "BEGIN; SET LOCAL lock_timeout = '2s'"
# A replica that freezes while it holds a home's lock must not freeze the others.
BEGIN_WRITING = (
    f"{BEGIN_READING}; SET LOCAL idle_in_transaction_session_timeout = '5s';"
    " SET LOCAL synchronous_commit = on"
)
NO_DRIVER = (
    "PostgreSQL's driver is not installed. In Hearthwatch's folder and environment, run:"
    " pip install --constraint constraints.txt '.[postgresql]'"
)


class StorageError(Exception):
    """The database cannot be used. The message names the cause and holds no secret."""


def explain(error: Exception) -> StorageError:
    cause = error.orig if isinstance(error, exc.DBAPIError) else error
    return StorageError(str(cause).strip().split("\n")[0] or type(cause).__name__)


def keep_private(file: Path) -> None:
    """Create a SQLite file, or mend one, so that only its owner can read it. Its logs take after it."""
    if not file.exists():
        file.touch(mode=0o600)
    for part in (Path(f"{file}{suffix}") for suffix in SQLITE_SUFFIXES):
        with suppress(OSError):  # It is not there, or is another user's.
            if part.stat().st_mode & 0o077:
                part.chmod(0o600)


def parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise StorageError(
            "HEARTHWATCH_DATABASE_URL is not a URL such as postgresql://user@host/db"
        ) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg", query=POSTGRESQL_OPTIONS | dict(url.query))
    if url.get_backend_name() != "sqlite":
        raise StorageError("HEARTHWATCH_DATABASE_URL must start with sqlite:/// or postgresql://")
    if url.database in (None, "", ":memory:"):
        raise StorageError("HEARTHWATCH_DATABASE_URL must name a file: a database in memory loses everything")
    return url.set(drivername="sqlite")


class Database:
    """The engines of one database: one connection writes, and a pool reads.

    Before 3.51.3, SQLite can corrupt a WAL that two connections write at once, so there is only one.
    """

    def __init__(self, url: str) -> None:
        self.url = parse_url(url)
        self.is_sqlite = self.url.drivername == "sqlite"
        self.file = Path(str(self.url.database)) if self.is_sqlite else None
        self.had_homes = False
        """If so, a database that is gone or blank is lost, and no new one may quietly take its place."""
        self._journal = Journal()
        self.writer = self._engine(writes=True, pool_size=1, max_overflow=0)
        self.reader = self._engine(writes=False, pool_size=4, isolation_level="AUTOCOMMIT")
        self.failures: tuple[type[Exception], ...] = (
            exc.SQLAlchemyError,
            self.writer.dialect.loaded_dbapi.Error,
        )

    @property
    def file_is_gone(self) -> bool:
        return self.file is not None and not (self.file.exists() and self.file.stat().st_size)

    def close(self) -> None:
        self.reader.dispose()
        self.writer.dispose()
        self._journal.forget()

    def _engine(self, writes: bool, **options: Any) -> Engine:
        if not self.is_sqlite:
            return self._postgresql_engine(writes, **options)
        engine = create_engine(
            self.url, hide_parameters=True, connect_args={"timeout": SQLITE_BUSY_S}, **options
        )
        event.listen(engine, "do_connect", self._refuse_to_replace)
        event.listen(engine, "connect", _set_up_writer if writes else _set_up_reader)
        event.listen(engine, "connect", lambda _, record: record.info.update({Journal: self._journal}))
        if writes:
            event.listen(engine, "begin", _begin_immediate)
        else:
            event.listen(engine, "before_cursor_execute", arrivals.fill)
        return engine

    def _postgresql_engine(self, writes: bool, **options: Any) -> Engine:
        options["isolation_level"] = "AUTOCOMMIT"  # Our BEGIN replaces the driver's, so it costs nothing.
        try:
            engine = create_engine(self.url, hide_parameters=True, pool_pre_ping=not writes, **options)
        except ImportError:
            raise StorageError(NO_DRIVER) from None
        begin = BEGIN_WRITING if writes else BEGIN_READING
        event.listen(engine, "connect", _prepare_only_if_direct, insert=True)
        event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(begin))
        return engine

    def _refuse_to_replace(self, *_: object) -> None:
        if self.had_homes and self.file_is_gone:
            raise sqlite3.OperationalError("its file is gone or empty")


def driver_of(connection: Connection) -> Any:
    """Return the driver's connection, in this one's transaction, for statements that every commit runs."""
    if not connection.in_transaction():
        connection.begin()
    return connection.connection.driver_connection


def journal_of(connection: Connection) -> Journal | None:
    """Return the database's journal. Only SQLite has one."""
    return connection.info.get(Journal)


def pooler_query(connection: Any) -> str:
    """Return SQL that is true behind a pooler such as PgBouncer, which gives clients a made-up process id."""
    return f"SELECT pg_backend_pid() <> {connection.info.backend_pid}"


def _prepare_only_if_direct(connection: Any, _record: object) -> None:
    """A prepared statement belongs to a session, and behind a pooler no session is ours."""
    if connection.execute(pooler_query(connection)).fetchone()[0]:
        connection.prepare_threshold = None
    connection.rollback()


def _begin_immediate(connection: Connection) -> None:
    connection.connection.cursor().execute("BEGIN IMMEDIATE")


def _set_up_writer(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    if not connection.execute("PRAGMA page_count").fetchone()[0]:
        connection.execute(f"PRAGMA page_size={PAGE_BYTES}")
        connection.execute("PRAGMA auto_vacuum=INCREMENTAL")
    for pragma in (
        "journal_mode=WAL",
        "synchronous=FULL",
        "fullfsync=ON",
        "foreign_keys=ON",
        "journal_size_limit=67108864",
        "wal_autocheckpoint=8000",
        "cache_size=-1000",
        "secure_delete=FAST",  # Debian's default would write zeros over every page that is freed.
    ):
        connection.execute(f"PRAGMA {pragma}")


def _set_up_reader(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA query_only=ON")
    connection.execute("PRAGMA cache_size=-200")  # Every commit empties it anyway.
