"""Writes what a batch changed: readings, node states, incidents and deliveries, in one commit."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import msgspec
from sqlalchemy import ARRAY, Connection, Table, Text, TextClause, bindparam, cast, func, select, text, update

from app.clock import Moment
from app.incidents.home import Home
from app.intake.state import IDENTITY_FIELDS, NodeLog, ReadingRow
from app.storage import arrivals, loading, tables
from app.storage.arrivals import CROWD, LANES, StoredState
from app.storage.database import bare_sqlite
from app.storage.tables import homes

CHANGES_CHANNEL = "hearthwatch_homes"


def _insert_readings(*columns: str) -> tuple[str, str]:
    """Into `readings`, and into `arrivals`."""
    names = ", ".join(f'"{name}"' for name in ("node_id", "seq", *columns))
    values = ", ?" * (len(columns) + 1)
    return (
        f"INSERT INTO readings ({names}) VALUES (?{values})",
        f"INSERT INTO arrivals (lane, {names}) VALUES (? % {LANES}, ?1{values})",
    )


# These run for every reading, where SQLAlchemy's handling of each row would cost more than the write.
# Binding a null is slow too, so a room's reading leaves out the columns that it does not use.
_INSERT_READING = _insert_readings(*ReadingRow._fields)
_INSERT_ROOM_READING = _insert_readings(*ReadingRow._fields[:4], *ReadingRow._fields[IDENTITY_FIELDS:])
_UNUSED = (None,) * (IDENTITY_FIELDS - 4)
_PUT_STATE = (
    "INSERT INTO node_states (node_id, readings, state) VALUES (?, ?, ?)"
    " ON CONFLICT (node_id) DO UPDATE SET readings = excluded.readings, state = excluded.state"
)
_UPDATE_HOME = update(homes).where(homes.c.id == bindparam("home"))


def _upsert(table: Table, *changing: str, where: str = "true") -> TextClause:
    """Both databases spell it alike. SQLAlchemy's own form would be compiled anew for every alarm."""
    columns = [column.name for column in table.c if column.name not in ("seq", "label")]
    return text(
        f"INSERT INTO {table.name} ({', '.join(columns)}) VALUES (:{', :'.join(columns)}) ON CONFLICT (id)"
        f" DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in changing)} WHERE {where}"
    )


_PUT_INCIDENT = _upsert(tables.incidents, "closed_at", "state")
_PUT_DELIVERY = _upsert(tables.deliveries, "finished", "state")
_PUT_EVENT = _upsert(tables.events, "detail")
_PUT_CLOCK = _upsert(tables.clock, "steady", "wall", where="clock.steady < excluded.steady")


@dataclass(slots=True)
class Changes:
    """Plain rows. The writer's thread gets these, and never the homes, which may change while it is stuck."""

    readings: list[tuple[Any, ...]] = field(default_factory=list)
    other_readings: list[tuple[Any, ...]] = field(default_factory=list)
    states: list[StoredState] = field(default_factory=list)
    advanced_states: list[StoredState] = field(default_factory=list)
    """Those that follow a stored one, with a higher count of readings."""
    homes: list[dict[str, Any]] = field(default_factory=list)
    timers: list[dict[str, Any]] = field(default_factory=list)
    incidents: list[dict[str, Any]] = field(default_factory=list)
    deliveries: list[dict[str, Any]] = field(default_factory=list)
    events: list[dict[str, Any]] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.readings) + len(self.other_readings)

    def add_node(self, node_id: int, log: NodeLog) -> None:
        count, state = log.saved_count, log.ahead
        assert state, "Only a node that has changed is written."
        for row in log.unsaved:
            count += 1
            if row[4:IDENTITY_FIELDS] == _UNUSED:
                self.readings.append((node_id, count, *row[:4], *row[IDENTITY_FIELDS:]))
            else:
                self.other_readings.append((node_id, count, *row))
        log.attempted_state = state
        (self.advanced_states if log.unsaved and log.saved_state else self.states).append(
            (node_id, count, state)
        )

    def add_home(self, home: Home) -> None:
        unsaved = home.unsaved
        if unsaved is None:
            if home.due != home.saved_due:
                self.timers.append({"home": home.id, "due": home.due})
            return
        self.homes.append(
            {"home": home.id, "version": home.version + 1, "due": home.due, "memory": _json(home.memory)}
        )
        self.incidents += [
            {
                "id": i.id,
                "home_id": home.id,
                "opened_at": i.opened_at,
                "closed_at": i.closed_at,
                "state": _json(i),
            }
            for i in unsaved.incidents.values()
        ]
        self.deliveries += [
            {
                "id": d.id,
                "home_id": home.id,
                "incident_id": d.incident_id,
                "at": d.created_at,
                "finished": d.due is None,
                "state": _json(d),
            }
            for d in unsaved.deliveries.values()
        ]
        self.events += [{"home_id": home.id, **msgspec.structs.asdict(event)} for event in unsaved.events]


def write(connection: Connection, changes: Changes, relied_on: loading.AlreadyRead | None) -> bool:
    """False, with nothing written, if another process has written since what was relied on was read."""
    if relied_on and loading.already_read(connection) is not relied_on:
        return False
    _write_nodes(connection, changes)
    for statement, records in (
        (_UPDATE_HOME, changes.homes),
        (_UPDATE_HOME, changes.timers),
        (_PUT_INCIDENT, changes.incidents),
        (_PUT_DELIVERY, changes.deliveries),
        (_PUT_EVENT, changes.events),
    ):
        if records:
            connection.execute(statement, records)
    announce(connection, (f"{row['home']} {row['version']}" for row in changes.homes))
    return True


def _write_nodes(connection: Connection, changes: Changes) -> None:
    on_sqlite, nodes = connection.dialect.name == "sqlite", len(changes.advanced_states)
    # A long run of one node's readings fills its pages well enough as it is.
    crowded = on_sqlite and nodes >= CROWD and changes.count <= 4 * nodes
    if crowded:
        arrivals.add_states(connection, changes.advanced_states)
    for sql, rows in (
        (_INSERT_ROOM_READING[crowded], changes.readings),
        (_INSERT_READING[crowded], changes.other_readings),
        (_PUT_STATE, changes.states if crowded else changes.states + changes.advanced_states),
    ):
        if rows and on_sqlite:
            bare_sqlite(connection).executemany(sql, rows)
        elif rows:
            connection.exec_driver_sql(sql.replace("?", "%s"), rows)


def mark_saved(saved: Iterable[Home], logs: Iterable[NodeLog]) -> None:
    for log in logs:
        log.saved_count += len(log.unsaved)
        log.saved_state, log.attempted_state, log.ahead = log.attempted_state, None, None
        log.unsaved.clear()
    for home in saved:
        home.version += home.unsaved is not None
        home.unsaved, home.saved_due = None, home.due


def try_out(connection: Connection, homes: set[int], now: Callable[[], Moment]) -> None:
    """A small write that meets every lock a real one would, so that no alarm has to wait to find them."""
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql(f"LOCK TABLE {', '.join(tables.metadata.tables)} IN ROW EXCLUSIVE MODE")
    loading.lock(connection, loading.Wanted(homes), {})
    connection.info.pop(loading.AlreadyRead, None)  # What failed may have been stored after all, or not.
    share_clock(connection, now())


def announce(connection: Connection, versions: Iterable[str]) -> None:
    """Wake the other replicas, at commit, with each changed home's id and version."""
    if connection.dialect.name != "sqlite" and (payloads := list(versions)):
        connection.execute(select(func.pg_notify(CHANGES_CHANNEL, func.unnest(cast(payloads, ARRAY(Text))))))


def share_clock(connection: Connection, now: Moment) -> float:
    """Store this process's time unless a replica's is ahead, and give whichever is later."""
    connection.execute(_PUT_CLOCK, {"id": 1, **now._asdict()})
    return float(connection.execute(select(tables.clock.c.steady)).scalar_one())


def _json(item: object) -> str:
    return msgspec.json.encode(item).decode()
