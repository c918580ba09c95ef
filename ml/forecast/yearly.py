"""Reads a yearly table into a grid of years, regions and factors."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ml.datasets.cells import MISSING, number
from ml.datasets.tables import Heading, RecordingError, Table, open_table
from ml.forecast import LARGEST_TABLE
from ml.nn.network import Array

FEWEST_YEARS, LATEST_YEARS = 4, 40
CEASED_AFTER_YEARS = 3
MOST_ROWS, MOST_COLUMNS, MOST_REGIONS, MOST_FACTORS = 5000, 50, 250, 12
LARGEST_VALUE = 1e18
YEAR_NAMES = ("year", "years", "yr", "calendar_year", "fiscal_year")
REGION_NAMES = ("region", "province", "state", "county", "prefecture", "district", "city", "country")
COUNTS = {"fires", "all_fires", "deaths", "injuries", "casualties", "households"}

_YEAR = re.compile(r"(?<!\d)(?:1[89]|2[01])\d\d(?!\d)")
_SUMMARY = re.compile(r"(grand |sub|national )?totals?|sum|average|mean|all( regions)?|national", re.I)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")
_NOT_A_FIGURE = " $€£¥₩%*"

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Yearly:
    years: range
    """Without gaps, up to the last year that has a figure for the target."""
    regions: list[str]
    """A table without a region column has one region, named ''."""
    factors: list[str]
    """The target is the first."""
    values: Array
    """By year, region and factor, with NaN in the gaps."""
    notes: list[str]

    @property
    def target(self) -> Array:
        return self.values[:, :, 0]


def read_yearly(name: str, content: bytes, target: str) -> Yearly:
    if len(content) > LARGEST_TABLE:
        raise RecordingError(name, f"a yearly table may have at most {LARGEST_TABLE // 1024} KiB")
    with open_table(name, {"year": YEAR_NAMES}, content=content) as table:
        _at_most(table, len(table.headings), MOST_COLUMNS, "columns")
        year_column = table.column(YEAR_NAMES) or 0
        rows = [row for row in table.rows if not _is_summary_or_note(row[1], year_column)]
    _at_most(table, len(rows), MOST_ROWS, "rows")
    years = [_year(table, line, cells[year_column]) for line, cells in rows]
    target_column = _target_column(table, target, year_column)
    others = [
        i for i, each in enumerate(table.headings) if each.name and i not in (year_column, target_column)
    ]
    texts = [i for i in others if _is_text([cells[i] for _, cells in rows])]
    region_column = table.column(REGION_NAMES)
    if region_column is None and len(texts) == 1 and len(set(years)) <= len(years) / 2:
        region_column = texts[0]
    columns = [target_column, *(i for i in others if i not in texts and i != region_column)]
    _at_most(table, len(columns), MOST_FACTORS, "columns of figures")

    decimal = table.decimal or _decimal_mark_from_thousands(table, rows, columns)
    names: dict[str, str] = {}
    figures: dict[tuple[int, str], list[float | None]] = {}
    for year, (line, cells) in zip(years, rows, strict=True):
        region = "" if region_column is None else _region(table, line, cells[region_column])
        region = names.setdefault(region_key(region), region)
        values = [_figure(table, line, i, cells[i], decimal) for i in columns]
        if figures.setdefault((year, region), values) != values:
            twice = f"{year} has a second row for {region!r}" if region else f"{year} has a second row"
            raise RecordingError(name, f"{twice}; give one row a year, or one for each `region`", line)
    _at_most(table, len(names), MOST_REGIONS, "regions")
    notes = [
        f"The column {table.headings[i].text!r} is text, and is not used."
        for i in texts
        if i != region_column
    ]
    return _grid(name, figures, [table.headings[i].name for i in columns], notes)


def region_key(region: str) -> str:
    """What spellings of one name have in common: `St. Gallen` is `st gallen`."""
    return re.sub(r"[\s.,'*_-]", "", unicodedata.normalize("NFKC", region).casefold())


def _grid(
    name: str, figures: dict[tuple[int, str], list[float | None]], factors: list[str], notes: list[str]
) -> Yearly:
    known = [key for key, values in figures.items() if values[0] is not None]
    last = max((year for year, _ in known), default=0)
    recent = [(year, region) for year, region in known if year > last - LATEST_YEARS]
    regions = sorted({region for year, region in recent if year > last - CEASED_AFTER_YEARS})
    years = range(min((year for year, region in recent if region in regions), default=0), last + 1)
    values = np.full((len(years), len(regions), len(factors)), np.nan)
    for (year, region), row in figures.items():
        if year in years and region in regions:
            values[year - years.start, regions.index(region)] = np.array(row, dtype=float)

    parts = [i for i in range(len(regions)) if not _is_total(regions, values[:, :, 0], i)]
    notes += [
        f"{region!r} is left out as a total of the rest."
        for i, region in enumerate(regions)
        if i not in parts
    ]
    notes += [
        f"{region!r} is left out: it has no {factors[0]} after {last - CEASED_AFTER_YEARS}."
        for region in sorted({r for _, r in figures} - {*regions})
    ]
    regions, values = [regions[i] for i in parts], values[:, parts]
    present = ~np.isnan(values[:, :, 0])
    if (most := present.sum(axis=0).max(initial=0)) < FEWEST_YEARS:
        span = f" in {last - LATEST_YEARS + 1} to {last}" if len(recent) < len(known) else ""
        raise RecordingError(
            name,
            f"too few years: {most} with a figure for {factors[0]}{span}, "
            f"and a forecast needs at least {FEWEST_YEARS}, so that it can be tested",
        )

    _refuse_a_renamed_region(name, regions, present)

    if len(recent) < len(known):
        notes.append(f"Only the latest {LATEST_YEARS} years are used.")
    if max(year for year, _ in figures) > last:
        notes.append(f"The last figure for {factors[0]} is from {last}, so later rows are not used.")
    if gaps := [str(year) for year, row in zip(years, present, strict=True) if not row.all()]:
        notes.append(
            f"No figure for {factors[0]} in {', '.join(gaps)}{' in some regions' * (len(regions) > 1)}."
        )
    if stale := [region for region, is_known in zip(regions, present[-1], strict=True) if not is_known]:
        notes.append(f"Forecast from figures older than {last}, and part of the total: {', '.join(stale)}.")
    used = ~np.isnan(values).all(axis=(0, 1))
    factors = [factor for factor, is_used in zip(factors, used, strict=True) if is_used]
    return Yearly(years, regions, factors, values[:, :, used], notes)


def _refuse_a_renamed_region(name: str, regions: list[str], present: NDArray[np.bool_]) -> None:
    """Its old name would be carried forward beside its new one, and the total would count it twice."""
    starts, stops = present.argmax(axis=0), len(present) - present[::-1].argmax(axis=0)
    if stops.min() <= starts.max():
        old, new = regions[stops.argmin()], regions[starts.argmax()]
        cause = f"{old!r} stops before {new!r} starts; if they are one region, give it one name"
        raise RecordingError(name, f"{cause}, and if not, remove one")


def _is_total(regions: list[str], target: Array, region: int) -> bool:
    """Yearbooks list the whole country among its provinces, which would count everything twice."""
    if len(regions) > 1 and _SUMMARY.fullmatch(regions[region]):
        return True
    own = target[:, region]
    rest = np.nansum(target, axis=1) - own
    several = np.count_nonzero(np.nansum(target, axis=0)) > 2
    return bool(several and np.nansum(own) > 0 and not (abs(own - rest) > 0.005 * own).any())


def _at_most(table: Table, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise RecordingError(table.path, f"it has {count:,} {things}, and the limit is {limit:,}")


def _is_summary_or_note(cells: list[str], year_column: int) -> bool:
    year, filled = cells[year_column].strip(), [cell.strip() for cell in cells if cell.strip()]
    if len(filled) == 1:
        return not _YEAR.fullmatch(year)
    return bool(_SUMMARY.fullmatch((year or filled[0]).rstrip(":")))


def _year(table: Table, line: int, cell: str) -> int:
    found = _YEAR.search(re.sub(r"^\s*(\d)[.,'\s](\d{3})\b", r"\1\2", cell))
    if not found:
        raise RecordingError(table.path, f"year {cell.strip()[:40]!r} is not a year such as 2024", line)
    return int(found[0])


def _region(table: Table, line: int, cell: str) -> str:
    if region := "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFKC", cell).split()))):
        return region
    raise RecordingError(table.path, "the region is blank; name it in every row", line)


def _target_column(table: Table, target: str, year_column: int) -> int:
    column = table.column([Heading.of(target).name])
    if column is None or column == year_column:
        choices = ", ".join(repr(each.text) for i, each in enumerate(table.headings) if i != year_column)
        raise RecordingError(table.path, f"no column {target!r} to forecast; it has {choices or 'no other'}")
    return column


def _is_text(cells: Sequence[str]) -> bool:
    """A column that is mostly figures is not, so that a slip in it is reported."""
    filled = [cell for cell in cells if cell.strip().lower() not in MISSING]
    return 2 * sum(bool(re.search(r"[^\W\d_eE]", cell)) for cell in filled) > len(filled)


def _decimal_mark_from_thousands(table: Table, rows: list[Row], columns: list[int]) -> str | None:
    """Nobody counts 23.100 fires, so in a count the mark is for thousands, as it is in 1.234.567."""
    marks = set()
    for column in columns:
        is_count = table.headings[column].name in COUNTS and not table.headings[column].unit
        matches = (_THOUSANDS.fullmatch(cells[column].strip(_NOT_A_FIGURE)) for _, cells in rows)
        marks |= {match[1] for match in matches if match and (is_count or match[2])}
    return {",": ".", ".": ","}[marks.pop()] if len(marks) == 1 else None


def _figure(table: Table, line: int, column: int, cell: str, decimal: str | None) -> float | None:
    try:
        value = number(cell.strip(_NOT_A_FIGURE).rstrip("\N{EN DASH}\N{EM DASH}…"), decimal)
        if value is not None and not 0 <= value <= LARGEST_VALUE:
            raise ValueError("is negative; leave a gap blank" if value < 0 else "is too large")
    except ValueError as error:
        cause = f"{table.headings[column].text} {cell.strip()[:40]!r} {error}"
        raise RecordingError(table.path, cause, line) from None
    return value
