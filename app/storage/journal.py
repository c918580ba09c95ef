"""Stores each SQLite commit's readings and node states as one row, and files them under their nodes later.

`readings` and `node_states` are in order of node, so writing to them rewrites two or three pages for each
node. The journal is a ring of rows that are overwritten in place: one page for a lone reading, and one run
of pages for a crowd's. A node is filed when enough of its readings wait, or when the ring comes round to
the first of them. What waits is as durable as the rest, and whatever reads a node looks in both places.
"""

import sqlite3
import threading
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile

import msgspec

from app.clock import Moment
from app.storage import bulk
from app.storage.bulk import NodeChange, StoredReading, StoredState

SLOTS = 512
ENOUGH_READINGS = 64
"""So many of one node's readings fill whole pages."""
NODES_IN_A_SLOT, READINGS_IN_A_SLOT = 80, 600
"""A larger commit takes up several slots, which bounds the ring at about 25 MB."""
WORTH_COMPRESSING = range(980, 4000)
"""Rows of these lengths spill out of a page, and may not if compressed."""

_PUT = (
    "INSERT INTO journal (slot, serial, record) VALUES (?, ?, ?)"
    " ON CONFLICT (slot) DO UPDATE SET serial = excluded.serial, record = excluded.record"
)


class Record(msgspec.Struct, array_like=True, gc=False):
    """What a row holds, as MessagePack, which may be compressed with zlib."""

    changes: list[tuple[int, int, bytes, int, bytes]] = []
    """A node's id, its count of readings, its state, how many readings are new, and those, packed."""
    filed: list[int] = []
    """The nodes whose earlier changes this commit filed."""
    at: Moment | None = None


@dataclass(slots=True)
class _Waiting:
    first_serial: int
    filed_count: int
    count: int
    state: bytes
    packed_readings: list[bytes]

    def readings(self) -> list[StoredReading]:
        return [reading for packed in self.packed_readings for reading in _decode_readings(packed)]


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Record).decode
_decode_readings = msgspec.msgpack.Decoder(list[StoredReading]).decode


class Journal:
    """Indexes the journal by node, for all of a database's connections.

    It learns only by reading committed rows back, so a commit that fails or hangs cannot mislead it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[int, _Waiting] = {}
        """The node that has waited longest is first."""
        self._serial = 0
        self._at: Moment | None = None

    def forget(self) -> None:
        with self._lock:
            self._waiting, self._serial, self._at = {}, 0, None

    def write(
        self,
        driver: sqlite3.Connection,
        changes: list[NodeChange],
        at: Moment | None = None,
        file: Collection[int] = (),
    ) -> None:
        """Store changes, and file the nodes in `file` as well as those that are due. Once a transaction."""
        new_readings = sum([len(change[3]) for change in changes])
        slots = min(SLOTS, 1 + len(changes) // NODES_IN_A_SLOT + new_readings // READINGS_IN_A_SLOT)
        record, filing = Record(at=at), []
        with self._lock:
            self._catch_up(driver)
            waiting, serials = self._waiting, range(self._serial, self._serial + slots)
            overwritten = takewhile(lambda i: waiting[i].first_serial < serials.stop - SLOTS, waiting)
            due = {i: waiting[i] for i in (*overwritten, *file) if i in waiting}
            for node_id, count, state, readings in changes:
                held = waiting.get(node_id)
                if node_id in due or (count - held.filed_count if held else len(readings)) >= ENOUGH_READINGS:
                    due.pop(node_id, None)
                    filing.append((node_id, count, state, held.readings() + readings if held else readings))
                else:
                    record.changes.append((node_id, count, state, len(readings), _encode(readings)))
            filing += [(i, held.count, held.state, held.readings()) for i, held in due.items()]
        if filing:
            record.filed = [change[0] for change in filing]
            bulk.to_sqlite(driver, sorted(filing))
        for serial in serials:
            packed = _encode(record if serial == serials[-1] else Record())
            packed = zlib.compress(packed) if len(packed) in WORTH_COMPRESSING else packed
            driver.execute(_PUT, (serial % SLOTS, serial, packed))

    def states(
        self, driver: sqlite3.Connection, node_ids: Collection[int] | None = None
    ) -> list[StoredState]:
        """List the waiting states of these nodes, or of all. Each is later than its node's filed one."""
        with self._lock:
            self._catch_up(driver)
            ids = self._waiting if node_ids is None else node_ids
            return [(i, held.count, held.state) for i in ids if (held := self._waiting.get(i))]

    def changes(self, driver: sqlite3.Connection, node_ids: Collection[int]) -> list[NodeChange]:
        """List all that waits of these nodes."""
        with self._lock:
            self._catch_up(driver)
            return [(i, h.count, h.state, h.readings()) for i in node_ids if (h := self._waiting.get(i))]

    def last_moment(self, driver: sqlite3.Connection) -> Moment | None:
        with self._lock:
            self._catch_up(driver)
            return self._at

    def _catch_up(self, driver: sqlite3.Connection) -> None:
        query = "SELECT serial, record FROM journal WHERE slot = ?1 % ?2 AND serial >= ?1"
        while rows := driver.execute(query, (self._serial, SLOTS)).fetchall():
            [(serial, packed)] = rows
            if serial > self._serial:  # The ring has gone round since we last looked.
                self._waiting = {}
                [[self._serial]] = driver.execute("SELECT min(serial) FROM journal")
                if self._serial <= serial - SLOTS:
                    raise sqlite3.DatabaseError("its journal is damaged")
            else:
                self._replay(_decode(zlib.decompress(packed) if packed.startswith(b"x") else packed))

    def _replay(self, record: Record) -> None:
        waiting = self._waiting
        for node_id in record.filed:
            waiting.pop(node_id, None)
        for node_id, count, state, new, readings in record.changes:
            if held := waiting.get(node_id):
                held.count, held.state = count, state
                held.packed_readings.append(readings)
            else:
                waiting[node_id] = _Waiting(self._serial, count - new, count, state, [readings])
        self._serial, self._at = self._serial + 1, record.at or self._at
