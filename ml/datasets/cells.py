"""Numbers and times as they are spelled in the cells of a table. A bad cell raises ValueError."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from math import isfinite

DAY = 86_400
MISSING = {"", "-", "--", "?", "na", "n/a", "#n/a", "null", "none", "unknown", "unavailable"}

_DECIMAL = re.compile(r"-?\d+([.,])\d+")
_AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,'\s])\d{3}(?:\1\d{3})*(?:[.,]\d+)?")
_WITH_UNIT = re.compile(r"(.*?\d)\s*([^\d\s.,:'+-][^\d.,:]{0,11}3?)")
_CLOCK = re.compile(r"(.*?)[\sT,]*(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*([ap]m)?\s*(?:Z|UTC|GMT)?", re.I)
_DATES = ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y"]
_DATES += ["%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y"]


def split_unit(cell: str) -> tuple[str, str]:
    """Part a figure from the unit after it, if there is one.

    >>> split_unit("21.0 °C"), split_unit("12ug/m3"), split_unit("1e3")
    (('21.0', '°C'), ('12', 'ug/m3'), ('1e3', ''))
    """
    match = _WITH_UNIT.fullmatch(cell.strip()) if len(cell) < 60 else None
    return (match[1], match[2]) if match and match[2].lower() != "e3" else (cell.strip(), "")


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that the cells agree on. `1,200` does not give it away, but `0,200` and `1,2` do."""
    figures = (split_unit(cell)[0] for cell in cells)
    telling = (_DECIMAL.fullmatch(cell) for cell in figures if not _AMBIGUOUS.fullmatch(cell))
    marks = {match[1] for match in telling if match}
    return marks.pop() if len(marks) == 1 else None


def number(cell: str, decimal: str | None = None) -> float | None:
    """The number in a cell, or None for a blank or a mark such as `nan` or `N/A`.

    >>> number(" 1.5"), number("1,5"), number("1,200", "."), number("1.200", ","), number("N/A")
    (1.5, 1.5, 1200.0, 1200.0, None)
    """
    try:
        value = float(cell.replace(".", "!") if decimal == "," else cell)
    except ValueError:
        text = cell.strip().replace("\N{MINUS SIGN}", "-")
        if text.lower() in MISSING:
            return None
        value = _spelled_number(text, decimal)
    return value if isfinite(value) else None


def _spelled_number(text: str, decimal: str | None) -> float:
    if decimal is None and _AMBIGUOUS.fullmatch(text):
        raise ValueError("could have a decimal comma or a thousands comma; write it with neither")
    if (grouped := _GROUPED.fullmatch(text)) and grouped[1] != decimal:
        text = text.replace(grouped[1], "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise ValueError("is not a number") from None


class Calendar:
    """Turns one column's dates and times of day into seconds, of which only the differences mean anything."""

    def __init__(self) -> None:
        self._date: str | None = None
        self._days_by_format: dict[str, int] = {}
        self._day = 0
        self._last = 0.0

    def seconds(self, cell: str) -> float:
        text = cell.strip()
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            return self._spelled(text)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()

    def _spelled(self, text: str) -> float:
        match = _CLOCK.fullmatch(text) if len(text) < 60 else None
        if not match:
            raise ValueError("is neither seconds nor a date and time such as 2026-03-01T02:15:00")
        date, hours, minutes, seconds, half = match.groups()
        if not (date or seconds or half):
            raise ValueError("could be hours:minutes or minutes:seconds; write it as 02:15:00")
        hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
        clock = hour * 3600 + int(minutes) * 60 + float((seconds or "0").replace(",", "."))
        if date and date != self._date:
            self._turn_to(date)
        elif not date and clock < self._last - DAY / 2:
            self._day += 1
        self._last = clock
        return self._day * DAY + clock

    def _turn_to(self, date: str) -> None:
        """Whether 01/02 is in January matters only when the date changes, and the change usually tells."""
        days = {}
        for spelling in self._days_by_format or _DATES:
            with suppress(ValueError):
                parsed = datetime.strptime(re.sub(r"[\s,./-]+", " ", date), spelling).replace(tzinfo=UTC)
                days[spelling] = parsed.toordinal()
        if not days:
            raise ValueError("has a date that cannot be read; write it as 2026-03-01")
        if self._days_by_format:
            steps = {spelling: day - self._days_by_format[spelling] for spelling, day in days.items()}
            likely = {spelling: step for spelling, step in steps.items() if step == 1} or steps
            if len(set(likely.values())) > 1:
                raise ValueError("could be day/month or month/day; write the dates as 2026-03-01")
            days = {spelling: days[spelling] for spelling in likely}
            self._day += next(iter(likely.values()))
        self._date, self._days_by_format = date, days
