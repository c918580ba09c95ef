"""Reads a sensor log: `time`, and any of the sensors of a room or of a circuit."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import SENSORS, NodeKind, Sensor, sensors_of
from app.domain.units import RAW, SPELLINGS, standard_spelling
from app.ingest.parsing import parse_reading, yes_or_no
from ml.datasets.cells import Calendar, number
from ml.datasets.tables import RecordingError, Table, open_table

SECONDS_PER = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 0.001, "min": 60.0, "minutes": 60.0}
SECONDS_PER |= {"h": 3600.0, "hours": 3600.0, "days": 86_400.0}
TIME_NAMES = ["time", "timestamp", "datetime", "date_time", "date/time", "elapsed", "elapsed_time"]

LONGEST_LOG = 100 * 365 * 86_400
# Days since 1900 from 1982 to 2064, as a spreadsheet saves a date whose cell is formatted as a number.
SPREADSHEET_DAYS = (30_000, 60_000)


def with_suffixes(names: Iterable[str], units: Collection[str]) -> dict[str, str]:
    """Maps `temp` to no unit and `temp_f` to `f`, plain names first."""
    return {f"{name}_{unit}".rstrip("_"): unit for unit in ("", *units) for name in names}


# A column such as `smoke_ppm` is recognised too, so that it is refused and not passed over.
_SUFFIXES = [*SPELLINGS, "%", "ppm", "ppb"]
_HEADINGS = {name: with_suffixes((name, *sensor.headings), _SUFFIXES) for name, sensor in SENSORS.items()}
TIME_HEADINGS = with_suffixes(TIME_NAMES, [*SECONDS_PER, "utc"]) | {"date": ""}
_REQUIRED = {
    "time": list(TIME_HEADINGS),
    "a sensor such as temperature, smoke, co or current": [
        each for names in _HEADINGS.values() for each in names
    ],
}


@contextmanager
def open_log(path: Path | str, kind: NodeKind | None = None) -> Iterator[tuple[Node, Iterator[Reading]]]:
    """Give the node that the header describes, and a stream of its readings. Raises `RecordingError`.

    A reading's stamp is in seconds after the first row, and never decreases.
    """
    with open_table(path, _REQUIRED) as table:
        kind = kind or _kind_of(table)
        columns: dict[str, int] = {}
        for name in sensors_of(kind):
            if (column := table.column(_HEADINGS[name])) is not None and column not in columns.values():
                columns[name] = column
        units = {name: _unit_of(table, column, SENSORS[name]) for name, column in columns.items()}
        units["temperature"] = units.get("cable_temperature") or units.get("temperature", "C")
        node = Node(name=str(path), kind=kind, units={n: u for n, u in units.items() if u != SENSORS[n].unit})
        yield node, _readings(table, node, columns)


def _kind_of(table: Table) -> NodeKind:
    """Tell a circuit's log from that of a room node, which may log its battery's voltage too."""
    found = {name for name in SENSORS if table.column(_HEADINGS[name]) is not None}
    room = found & sensors_of("room").keys()
    loaded = room == {"temperature"} and not found.isdisjoint(("leakage", "current"))
    return "circuit" if loaded or not room else "room"


def _unit(table: Table, column: int, headings: dict[str, str]) -> str:
    heading = table.headings[column]
    return heading.unit or headings[heading.name]


def _unit_of(table: Table, column: int, sensor: Sensor) -> str:
    unit = standard_spelling(_unit(table, column, _HEADINGS[sensor.name])) or sensor.unit
    units = [each for each in sensor.units if each != RAW]
    if units and unit not in units:
        heading = table.headings[column].text
        raise RecordingError(table.path, f"the column {heading!r} must be in {' or '.join(units)}")
    return unit if units else ""


def _readings(table: Table, node: Node, columns: dict[str, int]) -> Iterator[Reading]:
    clock, decimal, measured = LogClock(table), table.decimal, False
    for line, cells in table.rows:
        sent: dict[str, Any] = {}
        for name, column in columns.items():
            try:
                if (value := number(cells[column], decimal)) is not None:
                    sent[name] = value
            except ValueError as error:
                if yes_or_no(cells[column]) is None:
                    raise RecordingError(table.path, f"{name} {cells[column][:40]!r} {error}", line) from None
                sent[name] = cells[column]
        reading = parse_reading(sent, node, may_be_empty=True)
        try:
            reading.stamp = clock.elapsed(cells)
        except ValueError as error:
            raise RecordingError(table.path, str(error), line) from None
        measured = measured or bool(reading.values)
        yield reading
    if not measured:
        raise RecordingError(table.path, "there are no usable sensor values under the header")


class LogClock:
    """Reads the time of each row, as seconds after the first."""

    def __init__(self, table: Table) -> None:
        self._date = table.column(["date"])
        self._column = table.column(TIME_HEADINGS) or 0
        self._unit = _unit(table, self._column, TIME_HEADINGS)
        self._decimal = table.decimal
        self._heading = table.headings[self._column].text
        self._seconds: Callable[[list[str]], float] | None = None
        self._calendar = Calendar()
        self._scale = 1.0
        self._may_be_days = False
        self._first = self._last = 0.0

    def elapsed(self, cells: list[str]) -> float:
        try:
            if self._seconds is None:
                self._seconds = self._choose(cells[self._column])
                self._first = self._seconds(cells)
            elapsed = round(self._seconds(cells) - self._first, 6)
            if self._may_be_days and elapsed:
                self._may_be_days = False
                if elapsed < 1:
                    raise ValueError(
                        "looks like a spreadsheet's count of days; format the column as dates, "
                        "or name it 'time (days)' or 'time (s)'"
                    )
            if elapsed > LONGEST_LOG:
                raise ValueError("is over a century after the first row")
            if elapsed < self._last:
                raise ValueError("is earlier than the row before; the rows must run from oldest to newest")
        except ValueError as error:
            raise ValueError(f"time {cells[self._column][:40]!r} {error}") from None
        self._last = elapsed
        return elapsed

    def _choose(self, cell: str) -> Callable[[list[str]], float]:
        """The first row settles how the whole column is read."""
        try:
            first = number(cell, self._decimal) or 0.0
        except ValueError:
            date, column = self._date, self._column
            if date not in (None, column) and re.match(r"\s*\d+:", cell):
                return lambda cells: self._calendar.seconds(f"{cells[date].strip()} {cells[column].strip()}")
            return lambda cells: self._calendar.seconds(cells[column])
        if self._unit not in ("", "utc", "unix", *SECONDS_PER):
            raise ValueError(f"is under {self._heading!r}, but the unit must be s, ms, min, h or days")
        # As seconds, 1e11 would be in the year 5138: it is a Unix time in milliseconds.
        self._scale = SECONDS_PER.get(self._unit, 0.001 if first > 1e11 else 1.0)
        self._may_be_days = not self._unit and SPREADSHEET_DAYS[0] < first < SPREADSHEET_DAYS[1]
        return self._counted

    def _counted(self, cells: list[str]) -> float:
        value = number(cells[self._column], self._decimal)
        if value is None:
            raise ValueError("is missing")
        return value * self._scale
