"""Locks homes, and reads whatever this process does not already have of them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import msgspec
from sqlalchemy import ARRAY, Column, Connection, Integer, Select, Table, any_, bindparam, select

from app.clock import Moment
from app.domain.delivery import Action, Contact, Delivery, Siren
from app.domain.node import Node
from app.domain.reading import Identity
from app.domain.sensors import COLUMNS
from app.incidents.home import Home, Memory
from app.incidents.incident import Incident
from app.ingest.node_clock import YEAR_2020
from app.storage import tables
from app.storage.bulk import StoredState
from app.storage.database import driver_of, journal_of
from app.storage.tables import homes, node_states, readings

SWEEP_HOMES = 200
RESEND_WINDOW = 10_000
"""A resend is looked for among this many of the node's latest readings."""

Recalled = list[Identity]

_versions = select(homes.c.id, homes.c.version, homes.c.due)
# Always in order of id, so that two replicas cannot deadlock. The sweep waits for nobody.
_LOCK = _versions.order_by(homes.c.id).with_for_update(key_share=True)
_LOCK_DUE = (
    _versions.where(homes.c.due <= bindparam("now"))
    .order_by(homes.c.due)
    .limit(SWEEP_HOMES)
    .with_for_update(key_share=True, skip_locked=True)
)
_STATES = select(node_states.c.node_id, node_states.c.readings, node_states.c.state)
_HOMES_STATES = select(tables.nodes.c.id, node_states.c.readings, node_states.c.state).outerjoin(
    node_states, tables.nodes.c.id == node_states.c.node_id
)
_RECALL = select(*readings.c["node_time", "received_at", *COLUMNS.values()]).where(
    readings.c.node_id == bindparam("node"),
    readings.c.seq > bindparam("after"),
    readings.c.node_time.between(bindparam("first"), bindparam("last")),
)


@cache
def _narrowed(query: Select[Any], key: Column[int], on_sqlite: bool) -> Select[Any]:
    """Narrow a query to some ids. One array serves any number, so PostgreSQL plans it only once."""
    if on_sqlite:
        return query.where(key.in_(bindparam("ids", expanding=True)))
    return query.where(key == any_(bindparam("ids", type_=ARRAY(Integer))))


def _rows(
    connection: Connection, query: Select[Any], key: Column[int], ids: Collection[int]
) -> Sequence[Any]:
    narrowed = _narrowed(query, key, connection.dialect.name == "sqlite")
    return connection.execute(narrowed, {"ids": list(ids)}).all() if ids else ()


@dataclass(slots=True)
class LockRequest:
    """The homes to lock, and the node states to read with them."""

    homes: set[int] = field(default_factory=set)
    nodes: set[int] = field(default_factory=set)
    whole_homes: set[int] = field(default_factory=set)
    """Homes of which every node's state is needed."""
    due_by: float | None = None


@dataclass(slots=True)
class LoadedHomes:
    due: dict[int, float | None]
    """The stored timer of each home that was read."""
    gone: set[int]
    swept: list[int]
    changed: list[Home]
    states: list[StoredState]
    read: "AlreadyRead | None" = None


@dataclass(slots=True)
class AlreadyRead:
    """The homes and nodes read so far. SQLite has no other writer, so none needs reading twice."""

    homes: set[int] = field(default_factory=set)
    nodes: set[int] = field(default_factory=set)

    def covers(self, request: LockRequest) -> bool:
        more = request.due_by is not None or request.whole_homes
        return not more and request.homes <= self.homes and request.nodes <= self.nodes


def already_read(connection: Connection) -> AlreadyRead:
    if connection.dialect.name != "sqlite":
        return AlreadyRead()
    read: AlreadyRead = connection.info.setdefault(AlreadyRead, AlreadyRead())
    return read


def lock(connection: Connection, request: LockRequest, cached: Mapping[int, Home]) -> LoadedHomes:
    read = already_read(connection)
    home_ids, node_ids = request.homes - read.homes, request.nodes - read.nodes
    rows = _rows(connection, _LOCK, homes.c.id, home_ids)
    swept = [] if request.due_by is None else list(connection.execute(_LOCK_DUE, {"now": request.due_by}))
    due, stale = {}, set()
    for home_id, version, home_due in (*rows, *swept):
        due[home_id] = home_due
        home = cached.get(home_id)
        if home is None or home.version != version:
            stale.add(home_id)

    states = _read_states(connection, read, node_ids, [*request.whole_homes, *(row.id for row in swept)])
    read.homes.update(due)
    changed = read_homes(connection, stale) if stale else []
    lasting = read if connection.dialect.name == "sqlite" else None
    return LoadedHomes(due, home_ids - due.keys(), [row.id for row in swept], changed, states, lasting)


def _read_states(
    connection: Connection, read: AlreadyRead, node_ids: Collection[int], home_ids: Collection[int]
) -> list[StoredState]:
    """Read the states of these nodes and of every node in these homes, unless they are read already."""
    rows = [
        *filed_states(connection, node_ids),
        *_rows(connection, _HOMES_STATES, tables.nodes.c.home_id, home_ids),
    ]
    unread = {*node_ids, *(row[0] for row in rows)} - read.nodes
    read.nodes.update(unread)
    return _latest(connection, (row for row in rows if row[0] in unread and row[2] is not None), unread)


def _latest(connection: Connection, filed: Iterable[Any], ids: Collection[int] | None) -> list[StoredState]:
    return list({state[0]: state for state in (*filed, *waiting_states(connection, ids))}.values())


def filed_states(connection: Connection, node_ids: Collection[int]) -> Sequence[StoredState]:
    return _rows(connection, _STATES, node_states.c.node_id, node_ids)


def waiting_states(connection: Connection, node_ids: Collection[int] | None = None) -> list[StoredState]:
    """Read the states that are not yet filed, of these nodes or of all."""
    journal = journal_of(connection)
    return journal.states(driver_of(connection), node_ids) if journal else []


def read_everything(connection: Connection) -> LoadedHomes:
    found = read_homes(connection, None)
    states = _latest(connection, map(tuple, connection.execute(_STATES)), None)
    return LoadedHomes({home.id: home.due for home in found}, set(), [], found, states)


def read_versions(connection: Connection) -> dict[int, int]:
    return {row.id: row.version for row in connection.execute(_versions)}


def read_homes(connection: Connection, ids: Collection[int] | None) -> list[Home]:
    found = {}
    for row in connection.execute(select(homes) if ids is None else select(homes).where(homes.c.id.in_(ids))):
        memory = msgspec.json.decode(row.memory, type=Memory)
        found[row.id] = Home(**{**row._asdict(), "memory": memory})

    def rows(table: Table, query: Select[Any]) -> list[Any]:
        result = connection.execute(query if ids is None else query.where(table.c.home_id.in_(ids)))
        return [row for row in result if row.home_id in found]

    kinds = {tables.nodes: Node, tables.contacts: Contact, tables.sirens: Siren, tables.actions: Action}
    for table, kind in kinds.items():
        for row in rows(table, select(table).order_by(table.c.id)):
            getattr(found[row.home_id], table.name)[row.id] = msgspec.convert(row, kind, from_attributes=True)
    incidents, deliveries = tables.incidents, tables.deliveries
    for row in rows(incidents, select(incidents).where(incidents.c.closed_at.is_(None))):
        found[row.home_id].incident = msgspec.json.decode(row.state, type=Incident)
    unfinished = select(deliveries).where(~deliveries.c.finished)
    for row in sorted(rows(deliveries, unfinished), key=lambda row: row.seq):
        found[row.home_id].deliveries[row.id] = msgspec.json.decode(row.state, type=Delivery)
    return list(found.values())


def recall(
    connection: Connection, node_id: int, count: int, span: tuple[float, float], since: float
) -> Recalled:
    """Read the stamp and values of the node's recent readings whose stamps lie in the span.

    A clock that counts from boot repeats itself, so under such stamps only those received `since` count.
    """
    arguments = {"node": node_id, "after": count - RESEND_WINDOW, "first": span[0], "last": span[1]}
    found = [
        (row[0], row[1], frozenset((name, row[i]) for i, name in enumerate(COLUMNS, 2) if row[i] is not None))
        for row in connection.execute(_RECALL, arguments)
    ]
    if journal := journal_of(connection):
        found += [
            (stamp, received_at, frozenset(values.items()))
            for *_, waiting in journal.changes(driver_of(connection), [node_id])
            for stamp, values, _, received_at, _, _ in waiting
            if stamp is not None and span[0] <= stamp <= span[1]
        ]
    return [(stamp, values) for stamp, at, values in found if stamp > YEAR_2020 or at >= since]


def home_of_token(connection: Connection, token_hash: str) -> int | None:
    home_id: int | None = connection.scalar(
        select(tables.nodes.c.home_id).where(tables.nodes.c.token_hash == token_hash)
    )
    return home_id


def read_clock(connection: Connection) -> Moment | None:
    row = connection.execute(select(tables.clock.c.steady, tables.clock.c.wall)).first()
    journal = journal_of(connection)
    moments = (Moment(*row) if row else None, journal.last_moment(driver_of(connection)) if journal else None)
    return max(filter(None, moments), default=None)
