"""Turns a log with one value a row, in any order, into one with a column for each sensor."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from app.recordings.columns import SENSOR_HEADINGS, clock_of
from app.recordings.layout import Layout
from ml.datasets.cells import MISSING
from ml.datasets.tables import Heading, RecordingError, Table

NAMES = ["entity_id", "entity", "field", "value_type", "metric", "variable", "parameter", "topic"]
NAMES += ["measurement", "type", "sensor", "series", "key", "name"]
VALUES = ["value", "state", "reading"]
MOST_NAMES = 1000
SAME_REPORT_S = 0.5
"""A hub stamps the values of one report a few milliseconds apart."""
TIME = Heading.of("time (s)")


def has_one_value_a_row(table: Table, layout: Layout) -> bool:
    present = {heading.name for heading in table.headings}
    chosen = {Heading.of(text).name for name, text in layout.columns.items() if text and name != "time"}
    return bool(present & {*NAMES} and present & {*VALUES}) and present.isdisjoint(SENSOR_HEADINGS | chosen)


class Pivot:
    """The values wait in a temporary database, which sorts them on disk."""

    def __init__(self, table: Table, layout: Layout, database: sqlite3.Connection) -> None:
        self._source, self._database = table, database
        self._positions: dict[str, int] = {}
        self._samples: list[str] = [""]
        database.execute("CREATE TABLE cells (at REAL, line INTEGER, position INTEGER, cell TEXT)")
        database.executemany("INSERT INTO cells VALUES (?, ?, ?, ?)", self._cells(layout))
        if not self._positions:
            raise RecordingError(table.path, "there are no usable sensor values under the header")
        headings = [TIME, *map(_heading, self._positions)]
        self.table = Table(table.path, headings, table.decimal, iter(()), [self._samples])
        """Its headings only. `rows` gives the rest."""

    def rows(self, positions: Iterable[int]) -> Iterator[tuple[int, list[str]]]:
        """Give a row for each report of these columns. A value stands until the next one.

        A row is made of several lines, so its line number is 0.
        """
        wanted, row, changed = set(positions), [""] * len(self._samples), set[int]()
        start = 0.0
        for at, _, position, cell in self._database.execute("SELECT * FROM cells ORDER BY at, line"):
            if position not in wanted or not (changed or _has_value(cell)):
                continue
            if changed and (at - start > SAME_REPORT_S or position in changed):
                yield 0, row.copy()
                changed.clear()
            if not changed:
                start, row[0] = at, repr(at)
            row[position] = cell
            changed.add(position)
        if changed:
            yield 0, row

    def _cells(self, layout: Layout) -> Iterator[tuple[float, int, int, str]]:
        table, positions = self._source, self._positions
        name, value = table.column(NAMES) or 0, table.column(VALUES) or 0
        unit, clock = table.column(["unit", "units", "unit_of_measurement"]), clock_of(table, layout)
        for line, cells in table.rows:
            key, cell = cells[name].strip(), cells[value]
            if key not in positions:
                if len(positions) == MOST_NAMES:
                    raise RecordingError(table.path, f"it has over {MOST_NAMES:,} sensors; export fewer")
                positions[key] = len(self._samples)
                self._samples.append("")
            if _has_value(cell):
                cell = cell if unit is None else f"{cell} {cells[unit]}"
                self._samples[positions[key]] = self._samples[positions[key]] or cell
            try:
                yield clock.elapsed(cells, in_order=False), line, positions[key], cell
            except ValueError as error:
                raise RecordingError(table.path, str(error), line) from None


@contextmanager
def open_pivot(table: Table, layout: Layout) -> Iterator[Pivot]:
    try:
        with closing(sqlite3.connect("")) as database:
            yield Pivot(table, layout, database)
    except sqlite3.Error as error:
        raise RecordingError(table.path, f"cannot sort it in a temporary file: {error}") from error


def _has_value(cell: str) -> bool:
    return cell.strip().lower() not in MISSING


def _heading(text: str) -> Heading:
    """Name `sensor.hall_temperature` by its longest ending that is a sensor's heading."""
    whole = Heading.of(text)
    words = whole.name.replace("/", "_").split("_")
    endings = ("_".join(words[start:]) for start in range(len(words)))
    return Heading(text, next((each for each in endings if each in SENSOR_HEADINGS), whole.name), whole.unit)
