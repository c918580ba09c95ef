"""Exports readings and marked incidents in the forms that `replay` and `train` read."""

import asyncio
import io
import zipfile
from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from math import inf, isnan

import msgspec
import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Subquery, select

from app.domain.node import Node
from app.domain.sensors import COLUMNS, DETECTORS, sensors_of
from app.incidents.incident import Incident
from app.pipeline import SILENCE_STEP_S
from app.recordings.marked import Marked, for_stored_values
from app.runtime.chronology import true_times
from app.runtime.store import Store
from app.storage import marks
from app.storage.pages import page
from app.storage.retention import AROUND_INCIDENT_S
from app.storage.tables import nodes
from ml.datasets.recording import Log, Recording

PAGE_ROWS = 2000
EXAMPLE = """time,temperature,smoke,co,smoke_detected,carbon_monoxide
2027-01-02T03:04:05.000+00:00,21.4,0.1,0,false,
"""


async def readings_csv(
    store: Store, readings: Subquery, kind: str, where: Sequence[ColumnElement[bool]]
) -> AsyncIterator[str]:
    """Export a log as CSV. It is read whole first, so a failing database cannot cut it short."""
    log = await _read_log(store, readings, kind, where)

    async def lines() -> AsyncIterator[str]:
        yield ",".join(log) + "\n"
        for start in range(0, len(log["time"]), PAGE_ROWS):
            yield await asyncio.to_thread(_lines, log, slice(start, start + PAGE_ROWS))

    return lines()


async def fire_rooms(store: Store, incident: Incident, label: str = "") -> list[Marked]:
    """Read each room that was in a fire alarm, from half an hour before it to its end."""
    since, rooms = incident.opened_at - AROUND_INCIDENT_S, []
    until = min(incident.closed_at or inf, incident.opened_at + AROUND_INCIDENT_S)
    for node_id, room in incident.rooms.items():
        readings = store.readings_of(node_id)
        log = await _read_log(store, readings, "room", [readings.c.received_at.between(since, until)])
        if "fire" in room.hazards and len(log["time"]):
            if log["time"][-1] + 1 < incident.opened_at:  # It sounded in a silence, so that is played too.
                log = {name: np.append(values, np.nan) for name, values in log.items()}
                log["time"][-1] = (until if incident.closed_at else incident.opened_at) + SILENCE_STEP_S
            node = for_stored_values(await store.read(_node, node_id))
            recording = Recording(f"{incident.id}-node-{node_id}.csv", label, log)
            rooms.append(Marked(incident.id, room.name, node, recording))
    return rooms


async def marked_rooms(store: Store, home_id: int | None = None) -> list[Marked]:
    """Read the rooms of every marked incident."""
    rooms = []
    for label, state in await store.read(marks.marked, home_id):
        rooms += await fire_rooms(store, msgspec.json.decode(state, type=Incident), label)
    return rooms


def _node(connection: Connection, node_id: int) -> Node:
    """Read a node's set-up. One that has been removed is taken to have had the defaults."""
    row = connection.execute(select(nodes).where(nodes.c.id == node_id)).first()
    return msgspec.convert(row, Node, from_attributes=True) if row else Node()


def as_zip(rooms: Sequence[Marked]) -> bytes:
    """Zip recordings. No name that anyone typed goes in, so no cell can be a spreadsheet formula."""
    recordings = [recording for room in rooms if (recording := room.for_training())]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as folder:
        folder.writestr("index.csv", "file,label\n" + "".join(f"{r.name},{r.label}\n" for r in recordings))
        for recording in recordings:
            folder.writestr(
                recording.name, ",".join(recording.log) + "\n" + _lines(recording.log, slice(None))
            )
    return content.getvalue()


async def _read_log(store: Store, readings: Subquery, kind: str, where: Sequence[ColumnElement[bool]]) -> Log:
    """Read the readings oldest first, with Unix times."""
    names = ("received_at", "time", *(COLUMNS[name] for name in sensors_of(kind)))

    def read(connection: Connection, cursor: int | None) -> tuple[NDArray[np.float64], int | None]:
        rows, cursor = page(connection, readings, where, PAGE_ROWS, cursor)
        values = np.array([[row[name] for name in names] for row in rows], dtype=float)
        return values.reshape(-1, len(names)), cursor

    def in_order() -> NDArray[np.float64]:
        log = np.concatenate(pages)
        pages.clear()
        log[:, 1] = true_times(log[:, 1], log[:, 0])
        return log[np.argsort(log[:, 1], kind="stable"), 1:]

    pages: list[NDArray[np.float64]] = []
    cursor = None
    while not pages or cursor is not None:
        values, cursor = await store.read(read, cursor)
        pages.append(values)
    return dict(zip(("time", *sensors_of(kind)), (await asyncio.to_thread(in_order)).T, strict=True))


def _lines(log: Log, rows: slice) -> str:
    def cell(name: str, value: float) -> str:
        if name == "time":
            return datetime.fromtimestamp(value, UTC).isoformat(timespec="milliseconds")
        if isnan(value):
            return ""
        return str(bool(value)).lower() if name in DETECTORS else f"{value:.4f}".rstrip("0").rstrip(".")

    table = np.column_stack([values[rows] for values in log.values()]).tolist()
    return "".join(",".join(map(cell, log, row)) + "\n" for row in table)
