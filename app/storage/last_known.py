"""Reads and writes the last-known copy: all that the alarm needs to start without its database.

It is a small SQLite file of its own, so each write is atomic and flushed, and rewrites only the homes that
changed. The file and its journal keep spare room, so they still take writes when the disk is full.
"""

import dataclasses
import logging
import secrets
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from app.clock import Moment
from app.incidents.home import Home
from app.ingest.state import NodeLog
from app.storage.database import keep_private

SPARE_BYTES = 512 * 1024

ModelFiles = dict[str, tuple[int, bytes]]
"""The id and content of the retrained model in use, by kind."""
Record = tuple[bytes, bytes]
"""A home, and its nodes' states."""

encode = msgspec.msgpack.Encoder().encode
log = logging.getLogger("hearthwatch")


@dataclass(slots=True)
class Snapshot:
    homes: dict[int, Home] = field(default_factory=dict)
    clock: Moment | None = None
    models: ModelFiles = field(default_factory=dict)
    replica_id: str = field(default_factory=lambda: f"hearthwatch-{secrets.token_hex(5)}")
    """Names this process and its successors, to the MQTT broker and to PostgreSQL."""


class LastKnown:
    def __init__(self, file: Path) -> None:
        self.file = file

    def has_homes(self) -> bool:
        with suppress(sqlite3.Error), self._connect() as connection:
            return bool(connection.execute("SELECT 1 FROM homes").fetchone())
        return False

    def read(self) -> Snapshot:
        """Read as much of the copy as can be read. A damaged copy never stops a start."""
        contents = Snapshot()
        if not self.file.exists():
            return contents
        types = {each.name: each.type for each in dataclasses.fields(Snapshot)}
        try:
            with self._connect() as connection:
                for home_id, *record in connection.execute("SELECT id, home, states FROM homes"):
                    try:
                        contents.homes[home_id] = decode_home(*record)
                    except msgspec.DecodeError as error:
                        log.error("The last-known copy of home %d cannot be read (%s).", home_id, error)
                for name, value in connection.execute("SELECT name, value FROM facts"):
                    if name in types:
                        setattr(contents, name, msgspec.msgpack.decode(value, type=types[name]))
        except (sqlite3.Error, msgspec.DecodeError) as error:
            log.error("The last-known copy in %s cannot be read (%s).", self.file, error)
        return contents

    def write(self, homes: Mapping[int, Record | None], facts: Mapping[str, object], whole: bool) -> None:
        """Store homes (None removes one) and other fields of `Snapshot`. `whole` drops every other home.

        Raises `sqlite3.Error` or `OSError`.
        """
        keep_private(self.file)
        try:
            with self._connect() as connection:
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    _write(connection, homes, facts, whole)
                with suppress(sqlite3.OperationalError):
                    _keep_spare_room(connection)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                self.remove()  # So that the next attempt makes it anew.
            raise

    def remove(self) -> None:
        for file in (Path(f"{self.file}-journal"), self.file):
            file.unlink(missing_ok=True)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        address = f"{self.file.resolve().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as connection:
            for pragma in ("journal_mode=PERSIST", "journal_size_limit=-1", "synchronous=FULL"):
                connection.execute(f"PRAGMA {pragma}")
            connection.executescript("PRAGMA fullfsync=ON; PRAGMA secure_delete=ON")
            yield connection


def encode_home(home: Home) -> bytes:
    """Encode a home, leaving out what every reading changes."""
    return encode(dataclasses.replace(home, logs={}, due=None, saved_due=None))


def encode_states(home: Home) -> bytes:
    return encode({i: state for i, log in home.logs.items() if (state := log.rest() or log.saved_state)})


def decode_home(encoded: bytes, states: bytes) -> Home:
    home = msgspec.msgpack.decode(encoded, type=Home)
    for node_id, state in msgspec.msgpack.decode(states, type=dict[int, bytes]).items():
        home.logs[node_id] = NodeLog(ahead=state)
    if unsaved := home.unsaved:  # What is both current and unsaved is one object.
        unsaved.deliveries |= {i: d for i, d in home.deliveries.items() if i in unsaved.deliveries}
        if home.incident and home.incident.id in unsaved.incidents:
            unsaved.incidents[home.incident.id] = home.incident
    home.due = 0.0
    return home


def _write(
    connection: sqlite3.Connection,
    homes: Mapping[int, Record | None],
    facts: Mapping[str, object],
    whole: bool,
) -> None:
    connection.execute("CREATE TABLE IF NOT EXISTS homes (id INTEGER PRIMARY KEY, home BLOB, states BLOB)")
    connection.execute("CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value BLOB)")
    others = [i for (i,) in connection.execute("SELECT id FROM homes")] if whole else []
    for home_id, record in {**dict.fromkeys(others), **homes}.items():
        if record:
            connection.execute("REPLACE INTO homes VALUES (?, ?, ?)", (home_id, *record))
        else:
            connection.execute("DELETE FROM homes WHERE id = ?", [home_id])
    connection.executemany("REPLACE INTO facts VALUES (?, ?)", [(n, encode(v)) for n, v in facts.items()])


def _keep_spare_room(connection: sqlite3.Connection) -> None:
    """Reserve disk space: a filler grows the file, and wiping it grows the journal. Neither shrinks."""
    query = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
    if connection.execute(query).fetchall()[0][0] < SPARE_BYTES / 2:
        connection.execute("REPLACE INTO facts VALUES ('filler', zeroblob(?))", [SPARE_BYTES])
        connection.execute("DELETE FROM facts WHERE name = 'filler'")
