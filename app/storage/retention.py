"""Turns old readings into minute summaries and clears away what has expired, in small steps."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, takewhile
from math import inf
from statistics import fmean
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Table, delete, false, insert, or_, select, update

from app.domain.sensors import MEASURED
from app.storage.tables import deliveries, events, incidents, node_states, nodes, readings, summaries

STEP_ROWS = 1000
AROUND_INCIDENT_S = 1800.0
IS_TEST = deliveries.c.state.contains('"purpose":"test"')
"""No name can pass for this, since JSON escapes its quotation marks."""
_IS_RESET = deliveries.c.state.contains('"purpose":"reset"')


@dataclass(frozen=True)
class PruneStep:
    """One step of pruning, worked out on a reading connection so that the writer only applies it."""

    node_id: int
    after: int
    through: int
    summaries: list[dict[str, Any]]
    expired: list[tuple[int, int]]


def nodes_to_prune(
    connection: Connection, readings_before: float, summaries_before: float, now: float
) -> Sequence[Row[int, int | None]]:
    """List each node's id and its home's, which is None for a node that has been removed."""

    def oldest(table: Table, *where: ColumnElement[bool]) -> ColumnElement[float]:
        query = select(table.c.received_at).where(table.c.node_id == node_states.c.node_id, *where)
        return query.order_by(table.c.seq).limit(1).scalar_subquery()

    query = select(node_states.c.node_id, nodes.c.home_id).outerjoin(
        nodes, nodes.c.id == node_states.c.node_id
    )
    unsummarised = (readings.c.seq > node_states.c.summarised, readings.c.received_at <= now)
    due = (oldest(readings, *unsummarised) < readings_before) | (oldest(summaries) < summaries_before)
    return connection.execute(query.where(nodes.c.id.is_(None) | due).order_by(node_states.c.node_id)).all()


def plan(connection: Connection, node_id: int, home_id: int, before: float, now: float) -> PruneStep | None:
    after = connection.scalar(select(node_states.c.summarised).where(node_states.c.node_id == node_id)) or 0
    query = (
        select(readings).where(readings.c.node_id == node_id, readings.c.seq > after).order_by(readings.c.seq)
    )
    # Readings dated in the future by a wrong clock must not hold up the rest: they go with the next ones.
    first = connection.execute(query.where(readings.c.received_at <= now).limit(1)).first()
    if first is None or first.received_at >= before:
        return None
    rows = connection.execute(query.limit(STEP_ROWS + 1)).all()
    old = list(takewhile(lambda row: row.received_at < before or row.seq < first.seq, rows[:STEP_ROWS]))
    minutes = [list(group) for _, group in groupby(old, _minute)]
    cut_short = len(rows) > len(old) and _minute(rows[len(old)]) == _minute(old[-1])
    if cut_short and (len(minutes) > 1 or len(old) < STEP_ROWS):
        del old[-len(minutes.pop()) :]
    if not old:
        return None

    spans = connection.execute(
        select(incidents.c.opened_at, incidents.c.closed_at).where(incidents.c.home_id == home_id)
    ).all()

    def near_an_incident(row: Row[Any]) -> bool:
        return any(
            opened - AROUND_INCIDENT_S <= row.received_at <= (closed or row.received_at) + AROUND_INCIDENT_S
            for opened, closed in spans
        )

    runs = [list(run) for kept, run in groupby(old, near_an_incident) if not kept]
    return PruneStep(
        node_id,
        after,
        old[-1].seq,
        [_summary(rows, before) for rows in minutes],
        [(r[0].seq, r[-1].seq) for r in runs],
    )


def apply(connection: Connection, step: PruneStep) -> None:
    mark = update(node_states).where(
        node_states.c.node_id == step.node_id, node_states.c.summarised == step.after
    )
    if not connection.execute(mark.values(summarised=step.through)).rowcount:
        return  # Another replica got there first.
    for first, last in step.expired:
        connection.execute(
            delete(readings).where(readings.c.node_id == step.node_id, readings.c.seq.between(first, last))
        )
    connection.execute(insert(summaries), step.summaries)  # Last, to use the room that was just made.


def has_old_summaries(connection: Connection, node_id: int, before: float) -> bool:
    oldest = select(summaries.c.received_at).where(summaries.c.node_id == node_id).order_by(summaries.c.seq)
    return bool((connection.scalar(oldest.limit(1)) or before) < before)


def drop_summaries(connection: Connection, node_id: int, before: float) -> bool:
    return _drop_some(connection, summaries, summaries.c.node_id == node_id, summaries.c.received_at < before)


def drop_node(connection: Connection, node_id: int) -> bool:
    """Delete some rows of a removed node, but not the curves of its alarms. True while there may be more."""
    alarms = select(incidents.c.opened_at, incidents.c.closed_at).where(
        incidents.c.state.contains(f'"{node_id}":{{"name":')
    )
    curves = [
        readings.c.received_at.between(opened - AROUND_INCIDENT_S, (closed or inf) + AROUND_INCIDENT_S)
        for opened, closed in connection.execute(alarms)
    ]
    if _drop_some(connection, readings, (readings.c.node_id == node_id) & ~or_(false(), *curves)):
        return True
    if _drop_some(connection, summaries, summaries.c.node_id == node_id):
        return True
    if not curves:  # Otherwise this row brings us back here, for when the home is removed too.
        connection.execute(delete(node_states).where(node_states.c.node_id == node_id))
    return False


def old_notices(connection: Connection, table: Table, before: float) -> Sequence[int]:
    """Find some old events or deliveries that belong neither to an incident nor to the logbook."""
    in_logbook = (
        events.c.kind.in_(("test", "trouble", "recovery")) if table is events else IS_TEST | _IS_RESET
    )
    query = select(table.c.seq).where(table.c.incident_id.is_(None), table.c.at < before, ~in_logbook)
    return connection.scalars(query.limit(STEP_ROWS)).all()


def drop_notices(connection: Connection, table: Table, seqs: Sequence[int]) -> None:
    connection.execute(delete(table).where(table.c.seq.in_(seqs)))


def shrink(connection: Connection) -> bool:
    """Hand some of SQLite's free pages back to the disk. PostgreSQL's autovacuum reuses its own."""
    if connection.dialect.name != "sqlite":
        return False
    free = connection.exec_driver_sql("PRAGMA freelist_count").scalar_one()
    # The driver steps a statement that gives no columns only once, and each step frees one page.
    for _ in range(min(free, 100)):
        connection.exec_driver_sql("PRAGMA incremental_vacuum(1)")
    return bool(0 < connection.exec_driver_sql("PRAGMA freelist_count").scalar_one() < free)


def checkpoint(connection: Connection) -> None:
    """Copy SQLite's log back, which lets its file shrink. It cannot be done in a transaction."""
    if connection.dialect.name == "sqlite":
        with suppress(sqlite3.OperationalError):  # The next commit that fills the log does it too.
            connection.connection.cursor().execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


def _drop_some(
    connection: Connection, table: Table, scope: ColumnElement[bool], *only: ColumnElement[bool]
) -> bool:
    oldest = select(table.c.seq).where(scope).order_by(table.c.seq).limit(STEP_ROWS)
    return connection.execute(delete(table).where(scope, table.c.seq.in_(oldest), *only)).rowcount > 0


def _minute(row: Row[Any]) -> float:
    return float(row.time // 60 * 60)


def _summary(rows: list[Row[Any]], before: float) -> dict[str, Any]:
    first = rows[0]
    summary = {
        "node_id": first.node_id,
        "seq": first.seq,
        "time": _minute(first),
        "received_at": min(rows[-1].received_at, before),
        "count": len(rows),
    }
    for sensor in MEASURED:
        values = [value for row in rows if (value := getattr(row, sensor)) is not None]
        summary[f"{sensor}_mean"] = round(fmean(values), 4) if values else None
        summary[f"{sensor}_max"] = max(values, default=None)
    return summary
