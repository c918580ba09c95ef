"""Exports readings and marked incidents in the forms that `replay` and `train` read."""

import asyncio
import io
import zipfile
from collections.abc import AsyncIterator, Sequence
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
from app.storage.retention import AROUND_INCIDENT_S
from app.storage.tables import nodes
from ml.datasets.recording import Log, Recording

PAGE_ROWS = 1000
"""Few enough that working on them keeps no alarm waiting for the interpreter."""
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

    query = select(*readings.c["seq", *names]).where(*where).order_by(readings.c.seq).limit(PAGE_ROWS)

    def read(connection: Connection, cursor: int | None) -> tuple[NDArray[np.float64], int | None]:
        rows = connection.execute(query if cursor is None else query.where(readings.c.seq > cursor)).all()
        values = np.array([row[1:] for row in rows], dtype=float)
        return values.reshape(-1, len(names)), rows[-1][0] if len(rows) == PAGE_ROWS else None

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
    columns = [_cells(name, values[rows]) for name, values in log.items()]
    return "".join(f"{','.join(row)}\n" for row in zip(*columns, strict=True))


def _cells(name: str, values: NDArray[np.float64]) -> list[str]:
    if name == "time":
        moments = np.round(values * 1e6).astype("datetime64[us]")
        return [f"{text}+00:00" for text in np.datetime_as_string(moments, "ms").tolist()]
    if name in DETECTORS:
        return ["" if isnan(value) else "true" if value else "false" for value in values.tolist()]
    return ["" if isnan(value) else f"{value:.4f}".rstrip("0").rstrip(".") for value in values.tolist()]
