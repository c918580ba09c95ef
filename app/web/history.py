"""The parts of the live page that need the database. The rest of the page never waits long for them."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import msgspec
from sqlalchemy import Connection, RowMapping, func, select

from app.detect import decision, limits
from app.detect.circuit import WARN_AT, CircuitDetector, CircuitReading
from app.domain.node import Node
from app.incidents.incident import Incident
from app.ingest.judging import AnyDetector
from app.ingest.sensors import METERS
from app.runtime.store import Store
from app.storage.arrivals import readings_of
from app.storage.database import StorageError
from app.storage.pages import page
from app.storage.tables import events, incidents

PATIENCE_S = 1.0
CHART_S, CHART_STEP_S, CHART_READINGS = 3600, 5, 3600
SHOWN_EVENTS, SEARCHED_SENDS = 12, 60

T = TypeVar("T")


class Chart(NamedTuple):
    column: str
    title: str
    unit: str
    lines: dict[str, float]


ROOM_CHARTS = (
    Chart("smoke", "Smoke", "%/m", {"limit": limits.SMOKE_LIMIT}),
    Chart("fire_probability", "P(fire)", "", {"unsure": decision.NO_FIRE, "fire": decision.FIRE}),
    Chart("temperature", "Temperature", "°C", {"limit": limits.HEAT_LIMIT}),
    Chart("co", "Carbon monoxide", "ppm", {"warning": limits.CO_FLOOR, "limit": limits.CO_LIMIT}),
)


def charts_of(node: Node) -> tuple[Chart, ...]:
    if node.kind != "circuit":
        return ROOM_CHARTS
    circuit = node.circuit
    return (
        Chart("current", "Current", "A", {"rated": circuit.rated_current}),
        Chart("fire_probability", "P(fault)", "", {"warning": WARN_AT}),
        Chart("cable_temperature", "Cable", "°C", {"limit": circuit.cable_limit}),
        Chart("leakage", "Leakage", "mA", {"limit": circuit.leakage_limit}),
        Chart("voltage", "Voltage", "V", {"nominal": circuit.nominal_voltage}),
    )


class NodeClock(NamedTuple):
    """Newest first. Sends stand apart, since a siren's repeats would bury the rest."""

    events: Sequence[RowMapping]
    sends: Sequence[RowMapping]
    last_fire: RowMapping | None
    """The latest incident, if that was a fire alarm and has ended."""


async def if_available(store: Store, read: Callable[[Connection, int], T], item_id: int) -> T | None:
    """While the database takes no writes, what it holds is out of date."""
    if not store.problem:
        with suppress(StorageError, TimeoutError):
            return await asyncio.wait_for(store.read(read, item_id), PATIENCE_S)
    return None


def timeline(connection: Connection, home_id: int) -> NodeClock:
    ours, sent = events.c.home_id == home_id, events.c.delivery_id.is_not(None)
    happened, _ = page(connection, events, [ours, ~sent], SHOWN_EVENTS, newest_first=True)
    latest: dict[str, RowMapping] = {}
    for row in page(connection, events, [ours, sent], SEARCHED_SENDS, newest_first=True)[0]:
        latest.setdefault(row["detail"], row)
    last, _ = page(connection, incidents, [incidents.c.home_id == home_id], 1, newest_first=True)
    ended = [
        r for r in last if r["closed_at"] and msgspec.json.decode(r["state"], type=Incident).kind == "fire"
    ]
    return NodeClock(happened, list(latest.values())[:SHOWN_EVENTS], ended[0] if ended else None)


def curves(connection: Connection, node_id: int, node: Node, detector: AnyDetector) -> dict[str, Any]:
    """The hour up to the node's last reading, by column. Each point is a step's peak, so none is lost."""
    readings = readings_of(node_id, connection.dialect.name == "sqlite")
    ours = select(readings).order_by(readings.c.seq.desc())
    newest = connection.execute(ours.limit(1)).first()
    last = newest.time if newest else 0
    recent = ours.limit(CHART_READINGS).subquery()
    names = ["time", *(chart.column for chart in charts_of(node))]
    rows = connection.execute(
        select(*(func.max(recent.c[name]) for name in names))
        .where(recent.c.time.between(last - CHART_S, last))
        .group_by(func.round(recent.c.time / CHART_STEP_S))
        .order_by(func.max(recent.c.time))
    ).all()
    found: dict[str, Any] = {name: [row[index] for row in rows] for index, name in enumerate(names)}
    if isinstance(detector, CircuitDetector):
        # Each prediction needs the half hour before it.
        measured = select(recent.c.time, *recent.c[METERS]).where(
            recent.c.time.between(last - 2 * CHART_S, last)
        )
        history = [CircuitReading(*row) for row in connection.execute(measured.order_by(recent.c.time))]
        expected = [each for each in detector.predicted(history) if last - CHART_S <= each.at <= last]
        found["predicted"] = {"time": [each.at for each in expected]}
        found["predicted"] |= {meter: [getattr(each, meter) for each in expected] for meter in METERS}
    return found
