"""Readings and marked incidents, in the forms that `replay` and `train` read."""

import io
import zipfile
from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Subquery

from app.incidents.incident import Incident
from app.intake.sensors import SENSORS
from app.intake.timeline import USUAL_SPACING_S
from app.service.store import Store
from app.storage import marks
from app.storage.pages import page
from app.storage.retention import AROUND_INCIDENT_S
from ml.datasets import Recording
from ml.recordings import Row

PAGE_ROWS = 2000
HEADER = "time,temperature,smoke,co\n"
EXAMPLE = HEADER + "2027-01-02T03:04:05.000+00:00,21.4,0.1,0\n"


async def readings_csv(
    store: Store, readings: Subquery, signals: Sequence[str], where: Sequence[ColumnElement[bool]]
) -> AsyncIterator[str]:
    yield f"time,{','.join(signals)}\n"
    async for rows in _pages(store, readings, signals, where):
        yield _lines(rows)


async def marked_recordings(store: Store, home_id: int | None = None) -> list[Recording]:
    """Each room whose smoke figures raised a marked fire alarm, from half an hour before it to its end."""
    recordings = []
    for label, state in await store.read(marks.marked, home_id):
        incident = msgspec.json.decode(state, type=Incident)
        end = min(incident.closed_at or float("inf"), incident.opened_at + AROUND_INCIDENT_S)
        for node_id, room in incident.rooms.items():
            readings = store.readings_of(node_id)
            span = [readings.c.received_at.between(incident.opened_at - AROUND_INCIDENT_S, end)]
            rows = [row async for some in _pages(store, readings, SENSORS, span) for row in some]
            if "fire" in room.hazards and any(smoke is not None for _, _, smoke, _ in rows):
                recordings.append(Recording(f"{incident.id}-node-{node_id}.csv", label, rows))
    return recordings


def as_zip(recordings: Sequence[Recording]) -> bytes:
    """It holds no name that anyone typed, so no cell can be a spreadsheet formula."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as folder:
        folder.writestr("index.csv", "file,label\n" + "".join(f"{r.name},{r.label}\n" for r in recordings))
        for recording in recordings:
            folder.writestr(recording.name, HEADER + _lines(recording.rows))
    return content.getvalue()


async def _pages(
    store: Store, readings: Subquery, signals: Sequence[str], where: Sequence[ColumnElement[bool]]
) -> AsyncIterator[list[Any]]:
    """Rows stay in the order they were judged. Where a clock stepped back, later times move on to follow."""
    cursor, previous, shift = None, 0.0, 0.0
    while True:
        stored, cursor = await store.read(page, readings, where, PAGE_ROWS, cursor)
        rows = []
        for row in stored:
            time = row["time"]
            if time + shift < previous:
                shift = previous + min(previous - time - shift, USUAL_SPACING_S) - time
            elif time > previous - USUAL_SPACING_S and shift > 60:
                shift = max(0.0, previous - time)  # The clock is right again.
            previous = time + shift
            rows.append((previous, *(row[name] for name in signals)))
        yield rows
        if cursor is None:
            return


def _lines(rows: Sequence[Row]) -> str:
    def cell(value: float | None) -> str:
        return "" if value is None else f"{value:.4f}".rstrip("0").rstrip(".")

    def moment(time: float) -> str:
        return datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds")

    return "".join(f"{moment(time)},{','.join(map(cell, values))}\n" for time, *values in rows)
