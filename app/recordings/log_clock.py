"""Reads a log's column of times."""

import re
from collections.abc import Callable

from ml.datasets.cells import Calendar, number
from ml.datasets.tables import Table

SECONDS_PER = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6, "μs": 1e-6, "ns": 1e-9}
SECONDS_PER |= {"min": 60.0, "minutes": 60.0, "h": 3600.0, "hours": 3600.0, "days": 86_400.0}
LATEST_UNIX_TIME = 1e11
"""In the year 5138. A larger number counts milli-, micro- or nanoseconds."""
LONGEST_LOG = 100 * 365 * 86_400.0
# Days since 1900 from 1982 to 2064, as a spreadsheet saves a date whose cell is formatted as a number.
SPREADSHEET_DAYS = (30_000, 60_000)


class LogClock:
    """Reads the time of each row, as seconds after the first."""

    def __init__(self, table: Table, column: int, unit: str) -> None:
        self._date = table.column(["date"])
        self._column, self._unit = column, unit
        self._decimal = table.decimal
        self._heading = table.headings[self._column].text
        self._seconds: Callable[[list[str]], float] | None = None
        self._calendar = Calendar()
        self._scale = 1.0
        self._may_be_days = False
        self._first = self._last = 0.0

    def elapsed(self, cells: list[str], in_order: bool = True) -> float:
        try:
            if self._seconds is None:
                self._seconds = self._choose(cells[self._column])
                self._first = self._seconds(cells)
            elapsed = self._seconds(cells) - self._first
            if not elapsed.is_integer():
                elapsed = round(elapsed, 6)
            if self._may_be_days and elapsed:
                self._may_be_days = False
                if abs(elapsed) < 1:
                    raise ValueError(
                        "looks like a spreadsheet's count of days; format the column as dates, "
                        "or name it 'time (days)' or 'time (s)'"
                    )
            if elapsed > LONGEST_LOG:
                raise ValueError("is over a century after the first row")
            if elapsed < self._last and in_order:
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
            raise ValueError(
                f"is under {self._heading!r}, but the unit must be s, ms, us, ns, min, h or days"
            )
        likely = next((scale for scale in (1.0, 1e-3, 1e-6) if first * scale <= LATEST_UNIX_TIME), 1e-9)
        self._scale = SECONDS_PER.get(self._unit, likely)
        self._may_be_days = not self._unit and SPREADSHEET_DAYS[0] < first < SPREADSHEET_DAYS[1]
        return self._counted

    def _counted(self, cells: list[str]) -> float:
        value = number(cells[self._column], self._decimal)
        if value is None:
            raise ValueError("is missing")
        return value * self._scale
