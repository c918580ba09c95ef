"""Exports readings and marked incidents in the forms that `replay` and `train` read."""

import asyncio
import io
import zipfile
from collections.abc import AsyncIterator, Iterable, Sequence
from datetime import UTC, datetime
from math import isnan
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Subquery

from app.incidents.incident import Incident
from app.ingest.sensors import METERS, SENSORS
from app.runtime.chronology import true_times
from app.runtime.store import Store
from app.storage import marks
from app.storage.pages import page
from app.storage.retention import AROUND_INCIDENT_S
from ml.datasets.logs import Row
from ml.datasets.recording import Recording

PAGE_ROWS = 2000
YES_OR_NO = {"smoke_detected": "smoke_detected", "co_detected": "carbon_monoxide"}
"""The heading of each stored column, which is its name in a reading."""
HEADER = "time,temperature,smoke,co\n"
EXAMPLE = """time,temperature,smoke,co,smoke_detected,carbon_monoxide
2027-01-02T03:04:05.000+00:00,21.4,0.1,0,false,
"""


async def readings_csv(
    store: Store, readings: Subquery, kind: str, where: Sequence[ColumnElement[bool]]
) -> AsyncIterator[str]:
    """Export a log as CSV. It is read whole first, so a failing database cannot cut it short."""
    columns = METERS if kind == "circuit" else (*SENSORS, *YES_OR_NO)
    log = await _read_log(store, readings, columns, where)

    async def lines() -> AsyncIterator[str]:
        yield f"time,{','.join(YES_OR_NO.get(name, name) for name in columns)}\n"
        for start in range(0, len(log), PAGE_ROWS):
            yield await asyncio.to_thread(_lines, _rows(log[start : start + PAGE_ROWS]), columns)

    return lines()


async def room_log(store: Store, node_id: int, since: float, until: float) -> list[Row]:
    """Read the readings that arrived between two Unix times, oldest first."""
    readings = store.readings_of(node_id)
    return _rows(await _read_log(store, readings, SENSORS, [readings.c.received_at.between(since, until)]))


async def marked_recordings(store: Store, home_id: int | None = None) -> list[Recording]:
    """Export each room whose smoke raised a marked alarm, from half an hour before to its end."""
    recordings = []
    for label, state in await store.read(marks.marked, home_id):
        incident = msgspec.json.decode(state, type=Incident)
        end = min(incident.closed_at or float("inf"), incident.opened_at + AROUND_INCIDENT_S)
        for node_id, room in incident.rooms.items():
            rows = await room_log(store, node_id, incident.opened_at - AROUND_INCIDENT_S, end)
            if "fire" in room.hazards and any(smoke is not None for _, _, smoke, _ in rows):
                recordings.append(Recording(f"{incident.id}-node-{node_id}.csv", label, rows))
    return recordings


def as_zip(recordings: Sequence[Recording]) -> bytes:
    """Zip recordings. No name that anyone typed goes in, so no cell can be a spreadsheet formula."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as folder:
        folder.writestr("index.csv", "file,label\n" + "".join(f"{r.name},{r.label}\n" for r in recordings))
        for recording in recordings:
            folder.writestr(recording.name, HEADER + _lines(recording.rows, SENSORS))
    return content.getvalue()


async def _read_log(
    store: Store, readings: Subquery, columns: Sequence[str], where: Sequence[ColumnElement[bool]]
) -> NDArray[np.float64]:
    """Read a row of time and `columns` for each reading, oldest first, with NaN for what is missing."""
    names = ("received_at", "time", *columns)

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
    return await asyncio.to_thread(in_order)


def _rows(log: NDArray[np.float64]) -> list[Any]:
    return [tuple(None if isnan(value) else value for value in row) for row in log.tolist()]


def _lines(rows: Iterable[Row], columns: Sequence[str]) -> str:
    def cell(column: str, value: float | None) -> str:
        if value is None:
            return ""
        if column in YES_OR_NO:
            return "true" if value else "false"
        return f"{value:.4f}".rstrip("0").rstrip(".")

    def moment(time: float) -> str:
        return datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds")

    return "".join(f"{moment(time)},{','.join(map(cell, columns, values))}\n" for time, *values in rows)
