"""Reads the live page's charts from the database. The page never waits long for them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, func, select

from app.detect import limits, room
from app.detect.circuit import WARN_AT, CircuitDetector
from app.detect.detector import Detector
from app.domain.node import Node
from app.domain.reading import Reading
from app.incidents.freshness import LATE_AFTER_PERIODS, LATE_AFTER_S
from app.messages import Text, message, render
from app.runtime.store import Store
from app.storage.arrivals import readings_of
from app.storage.database import StorageError
from app.web.units import symbols

PATIENCE_S = 1.0
CHART_S, CHART_STEP_S, CHART_READINGS = 3600, 5, 3600

T = TypeVar("T")


PROBABILITY = "fire_probability"


class Chart(NamedTuple):
    column: str
    title: Text
    unit: str
    digits: int
    lines: dict[str, float]

    def format(self, value: float) -> str:
        return f"{value:z.{self.digits}f}"

    def labelled_lines(self, language: str) -> dict[str, float]:
        lines = self.lines.items()
        return {render(message(f"page-line-{name}", value=f"{at:g}"), language): at for name, at in lines}


def charts_of(node: Node) -> tuple[Chart, ...]:
    """List the charts of a node's sensors and of its model's probability."""
    if node.kind == "room":
        lines = {
            "smoke": {"limit": limits.SMOKE_LIMIT},
            "pm25": {},
            "temperature": {"limit": limits.HEAT_LIMIT},
            "co": {"warning": limits.CO_FLOOR, "limit": limits.CO_LIMIT},
            PROBABILITY: {"unsure": room.NO_FIRE, "fire": room.FIRE},
        }
    else:
        lines = {
            "current": {"rated": node.circuit.rated_current},
            "cable_temperature": {"limit": node.circuit.cable_limit},
            "leakage": {"limit": node.circuit.leakage_limit},
            "voltage": {"nominal": node.circuit.nominal_voltage},
            PROBABILITY: {"warning": WARN_AT},
        }
    units = {name: symbols(sensor.unit) for name, sensor in node.sensors.items() if sensor.units}
    main, *others = (
        Chart(name, message("page-chart", sensor=name), units[name], 1, lines.get(name, {}))
        for name in lines | units
        if name in units
    )
    return main, Chart(PROBABILITY, message(f"page-chart-{node.kind}"), "", 2, lines[PROBABILITY]), *others


async def if_available(store: Store, read: Callable[[Connection, int], T], item_id: int) -> T | None:
    """Run a query, or give None if the database is slow or takes no writes, and so is out of date."""
    if not store.problem:
        with suppress(StorageError, TimeoutError):
            async with asyncio.timeout(PATIENCE_S):
                return await store.read(read, item_id)
    return None


def curves(connection: Connection, node_id: int, node: Node, detector: Detector) -> dict[str, Any]:
    """Read the hour up to the node's last reading, by column. Each point is the peak of its step."""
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
    found["gaps"] = _gaps(node, found["time"])
    if isinstance(detector, CircuitDetector):
        # Each prediction needs the half hour before it.
        measured = select(recent.c.time, *recent.c[tuple(node.sensors)]).where(
            recent.c.time.between(last - 2 * CHART_S, last)
        )
        history = [
            Reading(at, **{name: v for name, v in zip(node.sensors, values, strict=True) if v is not None})
            for at, *values in connection.execute(measured.order_by(recent.c.time))
        ]
        expected = [each for each in detector.predicted(history) if last - CHART_S <= each.at <= last]
        found["predicted"] = {"time": [each.at for each in expected]}
        found["predicted"] |= {meter: [each.values.get(meter) for each in expected] for meter in node.sensors}
    return found


def _gaps(node: Node, times: list[float]) -> list[float]:
    """Give a time within each silence. A value that is sent only on change stands until the next one."""
    if node.reports_on_change or len(times) < 2:
        return []
    usual = median_low(later - earlier for earlier, later in pairwise(times))
    longest = node.offline_after_s or max(LATE_AFTER_S, LATE_AFTER_PERIODS * usual)
    return [(earlier + later) / 2 for earlier, later in pairwise(times) if later - earlier > longest]
