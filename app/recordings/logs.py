"""Reads a sensor log: `time`, and any of the sensors of a room or of a circuit."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import SENSORS, NodeKind
from app.ingest.parsing import parse_reading, yes_or_no
from app.recordings.columns import ADVICE, HEADINGS, SENSOR_HEADINGS, Column, clock_of, describe, find_sensors
from app.recordings.layout import AS_WRITTEN, Layout
from app.recordings.log_clock import LogClock
from app.recordings.pivot import VALUES, has_one_value_a_row, open_pivot
from ml.datasets.cells import number
from ml.datasets.tables import Heading, RecordingError, Table, open_table


@contextmanager
def open_log(
    path: Path | str, kind: NodeKind | None = None, layout: Layout = AS_WRITTEN
) -> Iterator[tuple[Node, Iterator[Reading]]]:
    """Give the node that the log describes, and a stream of its readings. Raises `RecordingError`.

    A reading's stamp is in seconds after the first row, and never decreases.
    """
    chosen = {name: Heading.of(text).name for name, text in layout.columns.items() if text}
    times = [chosen.pop("time")] if "time" in chosen else HEADINGS["time"]
    sensors = {*SENSOR_HEADINGS, *VALUES, *chosen.values()}
    required = {"time": {*times}, "a sensor such as temperature, smoke, co or current": sensors}
    with open_table(path, required, advice=ADVICE) as table, ExitStack() as stack:
        if has_one_value_a_row(table, layout):
            pivot = stack.enter_context(open_pivot(table, layout))
            only_sensors = Layout({name: text for name, text in layout.columns.items() if name != "time"})
            kind, positions = find_sensors(pivot.table, only_sensors, kind)
            table = replace(pivot.table, rows=pivot.rows(positions.values()))
            clock = LogClock(table, 0, "s")
        else:
            kind, positions = find_sensors(table, layout, kind)
            clock = clock_of(table, layout)
        columns = {name: describe(table, at, SENSORS[name], layout) for name, at in positions.items()}
        units = {name: column.unit for name, column in columns.items()}
        units["temperature"] = units.get("cable_temperature") or units.get("temperature", "C")
        node = Node(
            name=str(path),
            kind=kind,
            units={name: unit for name, unit in units.items() if unit != SENSORS[name].unit},
            calibration={name: own for name, own in layout.calibration.items() if name in columns},
        )
        yield node, _readings(table, clock, node, columns)


def _readings(table: Table, clock: LogClock, node: Node, columns: dict[str, Column]) -> Iterator[Reading]:
    decimal, measured = table.decimal, False
    positions = [(name, column.position) for name, column in columns.items()]
    for line, cells in table.rows:
        sent: dict[str, Any] = {}
        for name, position in positions:
            value: float | str | None
            try:
                value = number(cells[position], decimal)
            except ValueError:
                cell = cells[position]
                try:
                    value = cell if yes_or_no(cell) is not None else columns[name].figure(cell, decimal)
                except ValueError as error:
                    raise RecordingError(table.path, f"{name} {cell[:40]!r} {error}", line) from None
            if value is not None:
                sent[name] = value
        reading = parse_reading(sent, node, may_be_empty=True)
        try:
            reading.stamp = clock.elapsed(cells)
        except ValueError as error:
            raise RecordingError(table.path, str(error), line) from None
        measured = measured or bool(reading.values)
        yield reading
    if not measured:
        raise RecordingError(table.path, "there are no usable sensor values under the header")
