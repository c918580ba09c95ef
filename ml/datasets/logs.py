"""Reads a room's sensor log: `time`, and any of `temperature`, `smoke` and `co`."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Literal

from ml.datasets.cells import Calendar, number
from ml.datasets.tables import RecordingError, Table, open_table, read_table

__all__ = ["RecordingError", "Row", "read_rows", "read_table"]

Sensor = Literal["temperature", "smoke", "co"]
Row = tuple[float, float | None, float | None, float | None]
Convert = Callable[[Sensor, float, str | None], float | None]

NAMES: dict[Sensor, list[str]] = {
    "temperature": ["temperature", "temp"],
    "smoke": ["smoke", "obscuration"],
    "co": ["co", "carbon_monoxide"],
}
# Spellings of each unit. The first unit of a sensor is the one that rows are given in.
UNITS: dict[Sensor, dict[str, list[str]]] = {
    "temperature": {"C": ["c", "degc", "celsius"], "F": ["f", "degf", "fahrenheit"], "K": ["k", "kelvin"]},
    "smoke": {"%/m": ["%/m", "%obs/m"], "%/ft": ["%/ft", "%obs/ft"], "dB/m": ["db/m"]},
    "co": {"ppm": ["ppm"]},
}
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
_SUFFIXES = [spelling for units in UNITS.values() for unit in units.values() for spelling in unit] + [
    "%",
    "ppb",
]
_SENSOR_HEADINGS = {sensor: with_suffixes(names, _SUFFIXES) for sensor, names in NAMES.items()}
TIME_HEADINGS = with_suffixes(TIME_NAMES, [*SECONDS_PER, "utc"]) | {"date": ""}
_REQUIRED = {
    "time": list(TIME_HEADINGS),
    "temperature, smoke or co": [name for names in _SENSOR_HEADINGS.values() for name in names],
}


def read_rows(path: Path | str, convert: Convert | None = None) -> Iterator[Row]:
    """Stream (seconds after the first row, °C, %/m, ppm). Time never decreases; a missing value is None.

    Each value goes through `convert(sensor, value, unit)`. Without it, a log in other units is refused.
    """
    with open_table(path, _REQUIRED) as table:
        clock = Clock(table)
        temperature, smoke, co = (_sensor_reader(table, sensor, convert) for sensor in NAMES)
        measured = False
        for line, cells in table.rows:
            try:
                row = clock.elapsed(cells), temperature(cells), smoke(cells), co(cells)
            except ValueError as error:
                raise RecordingError(path, str(error), line) from None
            measured = measured or row[1:] != (None, None, None)
            yield row
        if not measured:
            raise RecordingError(path, "there are no usable sensor values under the header")


def _unit(table: Table, column: int, headings: dict[str, str]) -> str:
    heading = table.headings[column]
    return heading.unit or headings[heading.name]


def _sensor_reader(
    table: Table, sensor: Sensor, convert: Convert | None
) -> Callable[[list[str]], float | None]:
    column = table.column(_SENSOR_HEADINGS[sensor])
    if column is None:
        return lambda cells: None
    spelling = _unit(table, column, _SENSOR_HEADINGS[sensor])
    units = list(UNITS[sensor])[: None if convert else 1]
    unit = next((unit for unit in units if spelling in UNITS[sensor][unit]), None)
    if spelling and unit is None:
        heading = table.headings[column].text
        raise RecordingError(table.path, f"the column {heading!r} must be in {' or '.join(units)}")

    def read(cells: list[str]) -> float | None:
        try:
            value = number(cells[column], table.decimal)
        except ValueError as error:
            raise ValueError(f"{sensor} {cells[column][:40]!r} {error}") from None
        return value if value is None or convert is None else convert(sensor, value, unit)

    return read


class Clock:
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
