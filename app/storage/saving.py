"""Writes what a batch changed: readings, node states, incidents and deliveries, in one commit."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

import msgspec
from sqlalchemy import ARRAY, Connection, Table, Text, TextClause, bindparam, cast, func, select, text, update

from app.clock import Moment
from app.incidents.home import Home
from app.ingest.state import NodeLog
from app.messages import render
from app.storage import bulk, loading, renumbering, tables
from app.storage.database import driver_of, journal_of
from app.storage.tables import homes

CHANGES_CHANNEL = "hearthwatch_homes"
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
_PUT_SENDER = _upsert(tables.senders, "seen_at")
_PUT_CLOCK = _upsert(tables.clock, "steady", "wall", where="clock.steady < excluded.steady")


@dataclass(slots=True)
class Changes:
    """Plain rows. The writer's thread gets these, and never the homes, which may change while it is stuck."""

    at: Moment | None = None
    nodes: list[bulk.NodeChange] = field(default_factory=list)
    homes: list[dict[str, Any]] = field(default_factory=list)
    timers: list[dict[str, Any]] = field(default_factory=list)
    incidents: list[dict[str, Any]] = field(default_factory=list)
    deliveries: list[dict[str, Any]] = field(default_factory=list)
    events: list[dict[str, Any]] = field(default_factory=list)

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
        self.events += [
            {
                **msgspec.structs.asdict(event),
                "home_id": home.id,
                "detail": render(event.detail),
                "message": None if isinstance(event.detail, str) else _json(event.detail),
            }
            for event in unsaved.events
        ]


def write(connection: Connection, changes: Changes) -> None:
    if changes.nodes:
        if journal := journal_of(connection):
            journal.write(driver_of(connection), changes.nodes, changes.at)
        else:
            bulk.to_postgresql(driver_of(connection), changes.nodes)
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


def file_nodes(connection: Connection, node_ids: Collection[int]) -> None:
    """File what waits in the journal of these nodes."""
    if journal := journal_of(connection):
        journal.write(driver_of(connection), [], file=node_ids)


def mark_unsaved(home: Home) -> None:
    """Have the open incident and unfinished deliveries stored again, for a database that has lost them."""
    home.changes()
    for item in filter(None, (home.incident, *home.deliveries.values())):
        home.save(item)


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
    loading.lock(connection, loading.LockRequest(homes), {})
    renumbering.pass_foreign_rows(connection, homes)
    connection.info.pop(loading.AlreadyRead, None)  # What failed may have been stored after all, or not.
    share_clock(connection, now())


def announce(connection: Connection, versions: Iterable[str]) -> None:
    """Wake the other replicas, at commit, with each changed home's id and version."""
    if connection.dialect.name != "sqlite" and (payloads := list(versions)):
        connection.execute(select(func.pg_notify(CHANGES_CHANNEL, func.unnest(cast(payloads, ARRAY(Text))))))


def share_clock(connection: Connection, now: Moment) -> float:
    """Store this process's time unless a replica's is ahead, and give whichever is later."""
    connection.execute(_PUT_CLOCK, {"id": 1, "steady": now.monotonic, "wall": now.wall})
    return float(connection.execute(select(tables.clock.c.steady)).scalar_one())


def note_senders(connection: Connection, names: Iterable[str], now: Moment) -> None:
    connection.execute(_PUT_SENDER, [{"id": name, "seen_at": now.monotonic} for name in names])


def _json(item: object) -> str:
    return msgspec.json.encode(item).decode()
