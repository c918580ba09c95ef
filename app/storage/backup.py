"""Copies the database while it is in use, and puts a copy back."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL

from app.storage.database import Database, StorageError, keep_private


def back_up(database: Database, target: Path) -> None:
    """Copy the database to a file, which appears only once whole. It is private: it holds secrets."""
    if target.exists():
        raise StorageError(f"{target} exists already")
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        if database.file:
            _copy_sqlite(database.file, partial)
        else:
            _run_postgresql_tool("pg_dump", database.url, "--format=custom", f"--file={partial}")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def restore(database: Database, source: Path) -> None:
    """Fill a database that has no homes. Call `recovery.make_way` first, so that nothing is destroyed."""
    if database.file:
        keep_private(database.file)
        _copy_sqlite(source, database.file)
    else:
        options = ("--single-transaction", "--clean", "--if-exists", "--no-owner", "--no-privileges")
        _run_postgresql_tool("pg_restore", database.url, *options, str(source.resolve()))


def _copy_sqlite(source: Path, target: Path) -> None:
    try:
        with (
            closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=rw", uri=True)) as old,
            closing(sqlite3.connect(target)) as new,
        ):
            old.execute("SELECT version_num FROM alembic_version, homes LIMIT 1").fetchall()
            if (verdict := old.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(f"it is damaged ({verdict.splitlines()[-1]})")
            new.execute("PRAGMA journal_mode=DELETE")  # With a log, it could not take another page size.
            old.backup(new)
            new.execute("PRAGMA journal_mode=DELETE")  # One file, which opens on read-only media too.
    except sqlite3.Error as error:
        raise StorageError(f"{source} cannot be copied as a Hearthwatch database: {error}") from None


def _run_postgresql_tool(name: str, url: URL, *arguments: str) -> None:
    if not shutil.which(name):
        raise StorageError(f"{name} is not installed; it comes with PostgreSQL's client tools")
    # The password goes by the environment, where other users of the machine cannot see it.
    address = url._replace(drivername="postgresql", password=None)
    environment = os.environ | ({"PGPASSWORD": str(url.password)} if url.password else {})
    command = [name, "--no-password", f"--dbname={address}", *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise StorageError(done.stderr.strip())
