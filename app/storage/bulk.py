"""Writes the rows that come with every reading, each database in its own quickest way.

SQLAlchemy's handling of a row would cost more than writing it, so these go straight to the driver.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection

from app.domain.sensors import COLUMNS, DETECTORS
from app.ingest.state import NodeLog
from app.storage import arrivals
from app.storage.arrivals import CROWD, NEIGHBOURS, PARTITIONS, StoredState
from app.storage.database import driver_of

SHORT_RUN = 4
"""More of one node's readings than this fill their pages well enough to be filed at once."""

_FIRST_COLUMNS = ("node_id", "seq", "node_time", "time", "received_at", "state", "fire_probability")
_INSERT = "INSERT INTO readings ({}) VALUES ({})"
_ARRIVE = f"INSERT INTO arrivals (lane, {{}}) VALUES (?1 / {NEIGHBOURS} % {PARTITIONS}, {{}})"
_PUT_STATES = (
    "INSERT INTO node_states (node_id, readings, state) {}"
    " ON CONFLICT (node_id) DO UPDATE SET readings = excluded.readings, state = excluded.state"
)


@dataclass(slots=True)
class NodeRows:
    readings: dict[tuple[str, ...], list[tuple[Any, ...]]] = field(default_factory=lambda: defaultdict(list))
    """By the sensors that they have. Binding a null is slow, so the other columns are left out."""
    states: list[StoredState] = field(default_factory=list)
    advanced_states: list[StoredState] = field(default_factory=list)
    """Those that follow a stored one, with a higher count of readings."""

    @property
    def count(self) -> int:
        return sum(map(len, self.readings.values()))

    def add(self, node_id: int, log: NodeLog) -> None:
        count, state = log.saved_count, log.ahead
        assert state, "Only a node that has changed is written."
        for node_time, values, time, received_at, verdict in log.unsaved:
            count += 1
            self.readings[tuple(values)].append(
                (
                    node_id,
                    count,
                    node_time,
                    time,
                    received_at,
                    verdict.state,
                    verdict.fire_probability,
                    *values.values(),
                )
            )
        log.attempted_state = state
        states = self.advanced_states if log.unsaved and log.saved_state else self.states
        states.append((node_id, count, state))


def write(connection: Connection, rows: NodeRows) -> None:
    if rows.states or rows.advanced_states:
        (_to_sqlite if connection.dialect.name == "sqlite" else _to_postgresql)(connection, rows)


def _to_sqlite(connection: Connection, rows: NodeRows) -> None:
    driver, nodes = driver_of(connection), len(rows.advanced_states)
    crowded = nodes >= CROWD and rows.count <= SHORT_RUN * nodes
    for sensors, readings in rows.readings.items():
        values = "?1" + ", ?" * (len(readings[0]) - 1)
        driver.executemany((_ARRIVE if crowded else _INSERT).format(_columns(sensors), values), readings)
    if crowded:
        arrivals.add_states(connection, rows.advanced_states)
    if states := rows.states if crowded else rows.states + rows.advanced_states:
        driver.executemany(_PUT_STATES.format("VALUES (?, ?, ?)"), states)


def _to_postgresql(connection: Connection, rows: NodeRows) -> None:
    with driver_of(connection).cursor() as cursor:
        for sensors, readings in rows.readings.items():
            with cursor.copy(f"COPY readings ({_columns(sensors)}) FROM STDIN") as copy:
                for reading in (
                    readings if DETECTORS.keys().isdisjoint(sensors) else _with_booleans(sensors, readings)
                ):
                    copy.write_row(reading)
        columns = [list(column) for column in zip(*rows.states, *rows.advanced_states, strict=True)]
        cursor.execute(
            _PUT_STATES.format("SELECT * FROM unnest(%b::int[], %b::bigint[], %b::bytea[])"), columns
        )


def _columns(sensors: tuple[str, ...]) -> str:
    return ", ".join(f'"{name}"' for name in (*_FIRST_COLUMNS, *map(COLUMNS.get, sensors)))


def _with_booleans(sensors: tuple[str, ...], readings: list[tuple[Any, ...]]) -> Iterator[list[Any]]:
    for reading in readings:
        cells = zip((*_FIRST_COLUMNS, *sensors), reading, strict=True)
        yield [bool(value) if name in DETECTORS else value for name, value in cells]
