"""Gives each running process a place of its own in the data folder, and a SQLite database one writer."""

import hashlib
import itertools
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Self

from app.storage.database import Database, keep_private
from app.storage.last_known import LastKnown

PREDECESSOR_S = 1.0
"""How long a process that is just ending gets to let go."""


class InUseError(OSError):
    """Another process has the database or its data folder."""


class Claim:
    """A lock on a place in the data folder, held until it is closed or the process ends in any way.

    Replicas on PostgreSQL may share a folder. Each takes the lowest number that is free, and so finds the
    last-known copy that the one before it left.
    """

    def __init__(self, data_dir: Path, database: Database) -> None:
        self._locks: list[sqlite3.Connection] = []
        number = 1
        if file := database.file:
            for lock in (data_dir / "lock-1", Path(f"{file.resolve()}.lock")):
                if not self._take(lock, PREDECESSOR_S):
                    self.close()
                    raise InUseError(
                        f"another Hearthwatch is already running on {lock.parent}. Stop it first,"
                        " or give this one a data folder and database of its own"
                    )
        else:
            number = next(n for n in itertools.count(1) if self._take(data_dir / f"lock-{n}", 0))
        self.last_known = LastKnown(data_dir / f"last-known-{_name_of(database, data_dir)}-{number}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._locks:
            self._locks.pop().close()

    def _take(self, file: Path, patience_s: float) -> bool:
        """Lock an empty file, through SQLite, which does that on every system and writes nothing."""
        with suppress(OSError):
            keep_private(file)
        try:
            self._locks.append(sqlite3.connect(file, patience_s, check_same_thread=False))
            self._locks[-1].executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            # On a disk that takes no writes there is nothing to fight over, and the alarm must still start.
            return error.sqlite_errorcode != sqlite3.SQLITE_BUSY
        return True


def _name_of(database: Database, data_dir: Path) -> str:
    """Tell databases apart, so that one's copy is never laid over another. A folder may be moved."""
    url, file = database.url, database.file
    if file and file.resolve().parent == data_dir.resolve():
        where = file.name
    else:
        where = f"{url.host}:{url.port}/{url.database}"
    return hashlib.sha256(where.encode()).hexdigest()[:8]
