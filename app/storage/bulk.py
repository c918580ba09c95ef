"""Writes the rows that come with every reading, each database in its own quickest way.

SQLAlchemy's handling of a row would cost more than writing it, so these go straight to the driver.
"""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection

from app.ingest.state import IDENTITY_FIELDS, NodeLog, ReadingRow
from app.storage import arrivals
from app.storage.arrivals import CROWD, NEIGHBOURS, PARTITIONS, StoredState
from app.storage.database import driver_of

SHORT_RUN = 4
"""More of one node's readings than this fill their pages well enough to be filed at once."""

_ALL_COLUMNS = ("node_id", "seq", *ReadingRow._fields)
_ROOM_FIELDS = ReadingRow._fields.index("co") + 1
# Binding a null is slow, so a room's reading leaves out the columns that it does not use.
_ROOM_COLUMNS = ("node_id", "seq", *ReadingRow._fields[:_ROOM_FIELDS], *ReadingRow._fields[IDENTITY_FIELDS:])
_UNUSED = (None,) * (IDENTITY_FIELDS - _ROOM_FIELDS)
_ALL, _ROOM = ('"' + '", "'.join(columns) + '"' for columns in (_ALL_COLUMNS, _ROOM_COLUMNS))
_INSERT = "INSERT INTO readings ({}) VALUES ({})"
_ARRIVE = f"INSERT INTO arrivals (lane, {{}}) VALUES (?1 / {NEIGHBOURS} % {PARTITIONS}, {{}})"
_PUT_STATES = (
    "INSERT INTO node_states (node_id, readings, state) {}"
    " ON CONFLICT (node_id) DO UPDATE SET readings = excluded.readings, state = excluded.state"
)


@dataclass(slots=True)
class NodeRows:
    readings: list[tuple[Any, ...]] = field(default_factory=list)
    other_readings: list[tuple[Any, ...]] = field(default_factory=list)
    states: list[StoredState] = field(default_factory=list)
    advanced_states: list[StoredState] = field(default_factory=list)
    """Those that follow a stored one, with a higher count of readings."""

    @property
    def count(self) -> int:
        return len(self.readings) + len(self.other_readings)

    def add(self, node_id: int, log: NodeLog) -> None:
        count, state = log.saved_count, log.ahead
        assert state, "Only a node that has changed is written."
        for row in log.unsaved:
            count += 1
            if row[_ROOM_FIELDS:IDENTITY_FIELDS] == _UNUSED:
                self.readings.append((node_id, count, *row[:_ROOM_FIELDS], *row[IDENTITY_FIELDS:]))
            else:
                self.other_readings.append((node_id, count, *row))
        log.attempted_state = state
        states = self.advanced_states if log.unsaved and log.saved_state else self.states
        states.append((node_id, count, state))


def write(connection: Connection, rows: NodeRows) -> None:
    if rows.states or rows.advanced_states:
        (_to_sqlite if connection.dialect.name == "sqlite" else _to_postgresql)(connection, rows)


def _to_sqlite(connection: Connection, rows: NodeRows) -> None:
    driver, nodes = driver_of(connection), len(rows.advanced_states)
    crowded = nodes >= CROWD and rows.count <= SHORT_RUN * nodes
    for names, readings in ((_ROOM, rows.readings), (_ALL, rows.other_readings)):
        if readings:
            values = "?1" + ", ?" * (len(readings[0]) - 1)
            driver.executemany((_ARRIVE if crowded else _INSERT).format(names, values), readings)
    if crowded:
        arrivals.add_states(connection, rows.advanced_states)
    if states := rows.states if crowded else rows.states + rows.advanced_states:
        driver.executemany(_PUT_STATES.format("VALUES (?, ?, ?)"), states)


def _to_postgresql(connection: Connection, rows: NodeRows) -> None:
    with driver_of(connection).cursor() as cursor:
        for names, readings in ((_ROOM, rows.readings), (_ALL, rows.other_readings)):
            if readings:
                with cursor.copy(f"COPY readings ({names}) FROM STDIN") as copy:
                    for reading in readings:
                        copy.write_row(reading)
        columns = [list(column) for column in zip(*rows.states, *rows.advanced_states, strict=True)]
        cursor.execute(
            _PUT_STATES.format("SELECT * FROM unnest(%b::int[], %b::bigint[], %b::bytea[])"), columns
        )
