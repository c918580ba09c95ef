"""Where a crowded commit waits, on SQLite, until it is filed under its nodes.

`readings` and `node_states` are in order of node, so a commit from 64 nodes would rewrite 128 pages of them.
`arrivals` and `arrived_states` are in order of time, where it fills about 20. What waits there is as
durable as the rest, and whatever reads a node's readings or state looks in both places.
"""

from collections.abc import Sequence

import msgspec
from sqlalchemy import ColumnElement, Connection, Subquery, delete, exists, func, insert, select, union_all

from app.storage.database import driver_of
from app.storage.tables import arrivals, arrived_states, readings

CROWD = 16
"""A commit from fewer nodes, as in any one home, is filed at once."""
NEIGHBOURS, PARTITIONS = 256, 8
"""Readings are filed a lane at a time, to keep each pause short. More nodes fill more lanes, so each waits
longer for its turn, and has several readings for each page that it rewrites."""

StoredState = tuple[int, int, bytes]
"""A node's id, its count of readings, and its packed state."""

_waiting = select(*arrivals.c[tuple(readings.c.keys())])
_decode_states = msgspec.msgpack.Decoder(list[StoredState]).decode


def readings_of(node_id: int | ColumnElement[int], on_sqlite: bool) -> Subquery:
    """All of a node's readings, filed or not."""
    filed = select(readings).where(readings.c.node_id == node_id)
    waiting = _waiting.where(
        arrivals.c.lane == node_id // NEIGHBOURS % PARTITIONS, arrivals.c.node_id == node_id
    )
    return (union_all(filed, waiting) if on_sqlite else filed).subquery()


def waiting_partitions(connection: Connection) -> list[int]:
    return list(connection.scalars(select(arrivals.c.lane).distinct()))


def flush_partition(connection: Connection, lane: int) -> None:
    """A reading whose number another program has taken stays where it is, and can still be read."""
    in_lane = arrivals.c.lane == lane
    in_order = _waiting.where(in_lane).order_by(arrivals.c.node_id, arrivals.c.seq)
    filing = insert(readings).prefix_with("OR IGNORE").from_select(readings.c.keys(), in_order)
    clearing = delete(arrivals).where(in_lane)
    waiting = connection.execute(select(func.count()).where(in_lane)).scalar_one()
    if connection.execute(filing).rowcount < waiting:
        same = (readings.c[name] == arrivals.c[name] for name in ("node_id", "seq", "received_at"))
        clearing = clearing.where(exists().where(*same))
    connection.execute(clearing)


def add_states(connection: Connection, states: Sequence[StoredState]) -> None:
    """Each needs a filed state with a lower count, since the count alone says which is the later."""
    driver_of(connection).execute(
        "INSERT INTO arrived_states (states) VALUES (?)", [msgspec.msgpack.encode(states)]
    )


def any_states_wait(connection: Connection) -> bool:
    return connection.scalar(select(arrived_states.c.seq).limit(1)) is not None


def waiting_states(connection: Connection) -> dict[int, StoredState]:
    commits = connection.scalars(select(arrived_states.c.states).order_by(arrived_states.c.seq))
    return {state[0]: state for states in commits for state in _decode_states(states)}


def latest(filed: StoredState, waiting: dict[int, StoredState]) -> StoredState:
    """Takes the node's entry out of `waiting`, to free its memory."""
    other = waiting.pop(filed[0], filed)
    return other if other[1] > filed[1] else filed


def flush_states(connection: Connection) -> None:
    driver_of(connection).executemany(
        "UPDATE node_states SET readings = ?2, state = ?3 WHERE node_id = ?1 AND readings < ?2",
        sorted(waiting_states(connection).values()),
    )
    connection.execute(delete(arrived_states))
