"""Finds the table in a CSV file as people save it: any usual separator, a title above, empty rows."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO, IncrementalNewlineDecoder
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from webencodings import IncrementalDecoder  # type: ignore[import-untyped]

from ml.datasets.cells import decimal_mark

SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 100
SAMPLE_ROWS = 200
LONGEST_LINE = 100_000


class RecordingError(ValueError):
    """A file cannot be read. The message names the file, the line if there is one, and the cause."""

    def __init__(self, path: Path | str, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path = path
        self.cause = f"line {line}: {cause}" if line else cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


@dataclass(frozen=True)
class Heading:
    """A header cell. `Room Temperature (°F)` has the name `room_temperature` and the unit `f`."""

    text: str
    name: str
    unit: str

    @classmethod
    def of(cls, cell: str) -> "Heading":
        name, _, unit = cell.replace("[", "(").partition("(")
        return cls(cell.strip(), "_".join(_words(name)), unit_name(unit))


@dataclass(frozen=True)
class Table:
    """An open table. `rows` streams (line number, cells), with one cell for each heading."""

    path: Path | str
    headings: Sequence[Heading]
    decimal: str | None
    """The decimal mark, if the first rows show it."""
    rows: Iterator[tuple[int, list[str]]]
    sample: Sequence[list[str]]
    """The cells of the first rows, which `rows` gives too."""

    def column(self, names: Iterable[str]) -> int | None:
        """The position of the column with the first of these names that the table has."""
        for name in names:
            found = [i for i, heading in enumerate(self.headings) if heading.name == name]
            if len(found) > 1:
                raise RecordingError(self.path, f"{len(found)} columns are named {name!r}; keep one")
            if found:
                return found[0]
        return None


@contextmanager
def open_table(
    path: Path | str,
    required: Mapping[str, Collection[str]],
    numeric: bool = True,
    content: bytes | None = None,
    advice: str = "",
) -> Iterator[Table]:
    """Open the table whose header has every required column, each given as {description: its names}.

    In a numeric table, a row of text right under the header holds the units.
    If `content` is given it is read instead, and `path` only names it. `advice` follows a missing column.
    """
    try:
        with Path(path).open("rb") if content is None else BytesIO(content) as file:
            lines = _lines(path, file)
            top = list(islice(lines, HEADER_WITHIN_LINES))
            line, separator, headings = _find_header(path, top, required, advice)
            rows = _rows(path, chain(top[line:], lines), line, separator, headings)
            first = list(islice(rows, SAMPLE_ROWS))
            if numeric and first and not re.search(r"\b\d", " ".join(first[0][1])):
                headings = list(map(_with_unit, headings, first.pop(0)[1]))
            decimal = decimal_mark(cell for _, cells in first for cell in cells)
            yield Table(path, headings, decimal, chain(first, rows), [cells for _, cells in first])
    except OSError as error:
        raise RecordingError(path, (error.strerror or str(error)).lower()) from error


def read_table(path: Path | str, columns: Collection[str]) -> list[dict[str, str]]:
    """A small table that must have these columns. Keys are lower case, with `_` between words."""
    with open_table(path, {column: [column] for column in columns}, numeric=False) as table:
        for column in columns:
            table.column([column])
        return [
            {heading.name: cell.strip() for heading, cell in zip(table.headings, cells, strict=True)}
            for _, cells in table.rows
        ]


def unit_name(text: str) -> str:
    """Spell a unit in lower case, without marks such as `°`."""
    return "".join(_words(text))


def _words(text: str) -> list[str]:
    return re.findall(r"(?:[^\W_]|[%/])+", unicodedata.normalize("NFKC", text.replace("º", "")).lower())


def _with_unit(heading: Heading, unit: str) -> Heading:
    return Heading.of(f"{heading.text} ({unit.strip()})") if _words(unit) and not heading.unit else heading


def _lines(path: Path | str, file: BinaryIO) -> Iterator[str]:
    """Stream the lines of UTF-8, or of the UTF-16 that a byte order mark announces."""
    decoder, rest, ended = IncrementalNewlineDecoder(IncrementalDecoder("utf-8"), translate=True), "", False
    while not ended:
        chunk = file.read(16_384)
        ended = not chunk
        *lines, rest = (rest + decoder.decode(chunk, ended)).split("\n")
        if len(lines[0] if lines else rest) >= LONGEST_LINE:
            raise RecordingError(path, f"a line has {LONGEST_LINE:,} characters or more; is this a CSV file?")
        for line in lines:
            yield line + "\n"
    yield rest


def _find_header(
    path: Path | str, top: list[str], required: Mapping[str, Collection[str]], advice: str
) -> tuple[int, str, list[Heading]]:
    if not any(text.strip() for text in top):
        raise RecordingError(path, "the file is empty")
    nearest: tuple[list[str], str] = (list(required), next(text for text in top if text.strip()))
    for line, text in enumerate(top, 1):
        for separator in sorted(SEPARATORS, key=text.count, reverse=True):
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
            headings = [Heading.of(cell) for cell in cells]
            present = {heading.name for heading in headings}
            missing = [column for column, names in required.items() if present.isdisjoint(names)]
            if not missing:
                return line, separator, headings
            if len(missing) < len(nearest[0]):
                nearest = (missing, text)
    missing, text = nearest
    raise RecordingError(
        path,
        f"no column for {' nor for '.join(missing)} in the header {text.strip()[:80]!r}; "
        f"the file must be CSV, in UTF-8 or UTF-16, with a header row{advice and '. '}{advice}",
    )


def _rows(
    path: Path | str, lines: Iterator[str], header_line: int, separator: str, headings: list[Heading]
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    header = [heading.text for heading in headings]
    width = len(header)
    try:
        for cells in reader:
            line = header_line + reader.line_num
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    cause = f"{len(cells)} values under {width} headings; is {separator!r} inside a value?"
                    raise RecordingError(path, cause, line)
                cells = (cells + [""] * width)[:width]
            # Loggers write their header again when they restart.
            if cells != header and "".join(cells).strip():
                yield line, cells
    except csv.Error as error:
        raise RecordingError(
            path, f"{error}; is a quote left open?", header_line + reader.line_num
        ) from error
