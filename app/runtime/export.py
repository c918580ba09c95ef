"""Exports readings and marked incidents in the forms that `replay` and `train` read."""

import asyncio
import io
import zipfile
from array import array
from collections.abc import AsyncIterator, Sequence
from itertools import chain
from math import inf, isnan

import msgspec
import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Subquery, bindparam, select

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

Order = tuple[NDArray[np.float64], NDArray[np.float64]]
"""Each reading's `seq` and true time, oldest first."""


async def readings_csv(
    store: Store, readings: Subquery, kind: str, where: Sequence[ColumnElement[bool]]
) -> AsyncIterator[str]:
    """Export a log as CSV. Only its order is held. A database that then fails breaks off the download."""
    order = await _read_order(store, readings, where)

    async def lines() -> AsyncIterator[str]:
        yield ",".join(("time", *sensors_of(kind))) + "\n"
        async for page in _read_pages(store, readings, kind, order):
            yield await asyncio.to_thread(_lines, page)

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
            if node.reports_on_change and (standing := await store.read(_standing, readings, since)):
                standing["time"] = min(since, log["time"][0] - 1)
                log = {name: np.insert(values, 0, standing.get(name, np.nan)) for name, values in log.items()}
            recording = Recording(f"{incident.id}-node-{node_id}.csv", label, log)
            rooms.append(Marked(incident.id, room.name, node, recording))
    return rooms


async def marked_rooms(store: Store, home_id: int | None = None) -> list[Marked]:
    """Read the rooms of every marked incident."""
    rooms = []
    for label, state in await store.read(marks.marked, home_id):
        rooms += await fire_rooms(store, msgspec.json.decode(state, type=Incident), label)
    return rooms


def _standing(connection: Connection, readings: Subquery, at: float) -> dict[str, float]:
    """Read the last value of each figure before a moment, which stands if the node reports on change."""
    found = {}
    for name in sensors_of("room").keys() - DETECTORS.keys():
        value = readings.c[COLUMNS[name]]
        earlier = select(value).where(readings.c.received_at < at, value.is_not(None))
        found[name] = connection.scalar(earlier.order_by(readings.c.seq.desc()).limit(1))
    return {name: value for name, value in found.items() if value is not None}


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
            folder.writestr(recording.name, ",".join(recording.log) + "\n" + _lines(recording.log))
    return content.getvalue()


async def _read_log(store: Store, readings: Subquery, kind: str, where: Sequence[ColumnElement[bool]]) -> Log:
    """Read the readings oldest first, with Unix times."""
    order = await _read_order(store, readings, where)
    pages = [page async for page in _read_pages(store, readings, kind, order)]
    return {
        name: np.concatenate([[], *(page[name] for page in pages)]) for name in ("time", *sensors_of(kind))
    }


async def _read_order(store: Store, readings: Subquery, where: Sequence[ColumnElement[bool]]) -> Order:
    query = select(*readings.c["seq", "time", "received_at"]).where(*where)
    query, cells = query.order_by(readings.c.seq).limit(PAGE_ROWS), array("d")

    def read(connection: Connection) -> bool:
        rows = connection.execute(query.where(readings.c.seq > int(cells[-3])) if cells else query).all()
        cells.extend(chain.from_iterable(rows))
        return len(rows) == PAGE_ROWS

    def in_order() -> Order:
        seqs, stored, received = np.asarray(cells).reshape(-1, 3).T
        times = true_times(stored, received)
        return seqs[np.argsort(times, kind="stable")], np.sort(times)

    while await store.read(read):
        pass
    return await asyncio.to_thread(in_order)


async def _read_pages(store: Store, readings: Subquery, kind: str, order: Order) -> AsyncIterator[Log]:
    """Read the values, a page at a time. A reading that has been pruned meanwhile is left out."""
    query = select(*readings.c["seq", *(COLUMNS[name] for name in sensors_of(kind))])
    query = query.where(readings.c.seq.in_(bindparam("seqs", expanding=True)))

    def read(connection: Connection, page: slice) -> Log:
        seqs, times = order[0][page].astype(int).tolist(), order[1][page].tolist()
        found = {row[0]: row[1:] for row in connection.execute(query, {"seqs": seqs}).all()}
        rows = [(time, *found[seq]) for seq, time in zip(seqs, times, strict=True) if seq in found]
        names = ("time", *sensors_of(kind))
        return dict(zip(names, np.array(rows, dtype=float).reshape(-1, len(names)).T, strict=True))

    for start in range(0, len(order[0]), PAGE_ROWS):
        yield await store.read(read, slice(start, start + PAGE_ROWS))


def _lines(log: Log) -> str:
    columns = [_cells(name, values) for name, values in log.items()]
    return "".join(f"{','.join(row)}\n" for row in zip(*columns, strict=True))


def _cells(name: str, values: NDArray[np.float64]) -> list[str]:
    if name == "time":
        moments = np.round(values * 1e6).astype("datetime64[us]")
        return [f"{text}+00:00" for text in np.datetime_as_string(moments, "ms").tolist()]
    if name in DETECTORS:
        return ["" if isnan(value) else "true" if value else "false" for value in values.tolist()]
    return ["" if isnan(value) else f"{value:.4f}".rstrip("0").rstrip(".") for value in values.tolist()]
