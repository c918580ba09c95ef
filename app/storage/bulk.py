"""Files readings and node states under their nodes, each database in its own quickest way.

SQLAlchemy's handling of a row would cost more than writing it, so these go straight to the driver.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from app.domain.sensors import COLUMNS, DETECTORS
from app.ingest.state import NodeLog

StoredState = tuple[int, int, bytes]
"""A node's id, its count of readings, and its packed state."""
StoredReading = tuple[float | None, dict[str, Any], float, float, str, float]
"""Its `node_time`, values, `time`, `received_at`, `state` and `fire_probability`."""
NodeChange = tuple[int, int, bytes, list[StoredReading]]
"""A `StoredState`, and the last of the readings that it counts."""

_FIRST_COLUMNS = ("node_id", "seq", "node_time", "time", "received_at", "state", "fire_probability")
_PUT_STATES = (
    "INSERT INTO node_states (node_id, readings, state) {}"
    " ON CONFLICT (node_id) DO UPDATE SET readings = excluded.readings, state = excluded.state"
)


def change_of(node_id: int, log: NodeLog) -> NodeChange:
    """Copy what the database lacks of a node, and note in its log that this is being written."""
    state = log.attempted_state = log.ahead
    assert state, "Only a node that has changed is written."
    readings: list[StoredReading] = [
        (node_time, values, time, received_at, verdict.state, verdict.fire_probability)
        for node_time, values, time, received_at, verdict in log.unsaved
    ]
    return node_id, log.saved_count + len(readings), state, readings


def to_sqlite(driver: sqlite3.Connection, changes: list[NodeChange]) -> None:
    insert_readings(driver, "readings", changes)
    driver.executemany(_PUT_STATES.format("VALUES (?, ?, ?)"), [change[:3] for change in changes])


def insert_readings(driver: sqlite3.Connection, table: str, changes: list[NodeChange]) -> None:
    for sensors, rows in _rows_by_sensors(changes).items():
        values = ", ".join("?" * len(rows[0]))
        driver.executemany(f"INSERT INTO {table} ({_columns(sensors)}) VALUES ({values})", rows)


def to_postgresql(driver: Any, changes: list[NodeChange]) -> None:
    with driver.cursor() as cursor:
        for sensors, rows in _rows_by_sensors(changes).items():
            with cursor.copy(f"COPY readings ({_columns(sensors)}) FROM STDIN") as copy:
                for row in rows if DETECTORS.keys().isdisjoint(sensors) else _with_booleans(sensors, rows):
                    copy.write_row(row)
        columns = [list(column) for column in zip(*changes, strict=True)][:3]
        cursor.execute(
            _PUT_STATES.format("SELECT * FROM unnest(%b::int[], %b::bigint[], %b::bytea[])"), columns
        )


def _rows_by_sensors(changes: list[NodeChange]) -> dict[tuple[str, ...], list[tuple[Any, ...]]]:
    """Binding a null is slow, so each row leaves out the sensors that it does not have."""
    rows = defaultdict(list)
    for node_id, count, _, readings in changes:
        seq = count - len(readings)
        for node_time, values, time, received_at, state, probability in readings:
            seq += 1
            row = (node_id, seq, node_time, time, received_at, state, probability, *values.values())
            rows[tuple(values)].append(row)
    return rows


def _columns(sensors: tuple[str, ...]) -> str:
    return ", ".join(f'"{name}"' for name in (*_FIRST_COLUMNS, *map(COLUMNS.get, sensors)))


def _with_booleans(sensors: tuple[str, ...], readings: list[tuple[Any, ...]]) -> Iterator[list[Any]]:
    for reading in readings:
        cells = zip((*_FIRST_COLUMNS, *sensors), reading, strict=True)
        yield [bool(value) if name in DETECTORS else value for name, value in cells]
