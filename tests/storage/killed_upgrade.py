"""Upgrades a SQLite file as a start does, in a process that gets `kill -9` just before a chosen write.

Give it the file, and about how many kills to spread over it. It leaves a folder beside the file for each
kill, and `whole` for none. SQLite lets a program stand in for its system calls, so each moment is exact.
"""

import _sqlite3
import ctypes
import os
import shutil
import signal
import sys
from pathlib import Path

import alembic.command  # noqa: F401  Imported once, for every fork.

from app.storage.database import Database
from app.storage.migrate import migrate, resize_pages

Pointer, Int = ctypes.c_void_p, ctypes.c_int
Write = ctypes.CFUNCTYPE(ctypes.c_ssize_t, Int, Pointer, ctypes.c_size_t, ctypes.c_int64)


class Vfs(ctypes.Structure):
    """`sqlite3_vfs`, as far as `xSetSystemCall`."""

    _fields_ = (
        ("numbers", Int * 3),
        ("others", Pointer * 16),
        ("set_call", ctypes.CFUNCTYPE(Int, Pointer, ctypes.c_char_p, Write)),
    )


writes, last = 0, None


@Write
def write(descriptor, content, length, offset):
    global writes
    if writes == last:
        os.kill(os.getpid(), signal.SIGKILL)
    writes += 1
    return os.pwrite(descriptor, ctypes.string_at(content, length), offset)


def upgrade(file, folder):
    folder.mkdir()
    database = Database(f"sqlite:///{shutil.copy(file, folder)}")
    migrate(database)
    migrated = writes
    resize_pages(database)
    return migrated, writes


if __name__ == "__main__":
    find = ctypes.CDLL(getattr(_sqlite3, "__file__", None)).sqlite3_vfs_find
    find.restype = ctypes.POINTER(Vfs)
    vfs = find(None)
    for name in (b"pwrite", b"pwrite64"):
        vfs.contents.set_call(vfs, name, write)

    file, kills = Path(sys.argv[1]), int(sys.argv[2])
    migrated, total = upgrade(file, file.parent / "whole")
    moments = {migrated // 2, migrated - 1, *range(0, total, total // kills or 1)}
    for last in sorted(moments):
        if not (child := os.fork()):
            writes = 0
            upgrade(file, file.parent / f"killed-{last}")
            os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
