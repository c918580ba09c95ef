"""The answer: a forecast for the total or for one region, with the record that it rests on."""

from dataclasses import dataclass

import numpy as np

from ml.datasets.tables import RecordingError
from ml.forecast.backtest import LABELS, Backtest, backtest
from ml.forecast.interval import CONFIDENCE, interval
from ml.forecast.yearly import Yearly, read_yearly, region_key
from ml.nn.network import Array

FEW_TESTS = 3


@dataclass(frozen=True)
class Score:
    forecast: float
    accuracy: float | None
    """The mean of 1 - |error| / actual, over the backtest's years whose actual is not zero."""
    mean_error: float | None
    error_ratio: float | None
    """To the mean error of `last_year`."""


@dataclass(frozen=True)
class Trial:
    year: int
    actual: float
    method: str
    low: float | None
    high: float | None
    forecasts: dict[str, float]


@dataclass(frozen=True)
class Year:
    year: int
    actual: float | None
    fit: float | None


@dataclass(frozen=True)
class Region:
    region: str
    forecast: float
    low: float | None
    high: float | None
    accuracy: float | None
    error_ratio: float | None


@dataclass(frozen=True)
class Outlook:
    year: int
    forecast: float
    low: float | None
    high: float | None
    confidence: float
    target: str
    covers: str
    method: str
    reason: str
    factors: list[str]
    methods: dict[str, Score]
    backtest: list[Trial]
    history: list[Year]
    regions: list[Region]
    notes: list[str]


def outlook(name: str, content: bytes, target: str, region: str | None = None) -> Outlook:
    """Forecast the table in `content`. A RecordingError, which starts with `name`, says why it cannot be."""
    table = read_yearly(name, content, target)
    covers, columns = _covered(name, table, region)
    record = backtest(table)
    series, coming = _Series(table, record, columns), len(table.years)
    trials, method = series.trials(), record.chosen[coming]
    notes = list(table.notes)
    if len(trials) < FEW_TESTS:
        notes.append(f"The backtest has only {len(trials)} of the {FEW_TESTS} years that would mean much.")
    actual, fit = table.target[:, columns].sum(axis=1), record.fit[:, columns].sum(axis=1)
    return Outlook(
        table.years.stop,
        *series.coming(),
        confidence=CONFIDENCE,
        target=table.factors[0],
        covers=covers,
        method=method,
        reason=_reason(method, len(table.regions)),
        factors=table.factors,
        methods={each: series.score(each) for each in record.forecasts},
        backtest=trials,
        history=[Year(year, _known(actual[i]), _known(fit[i])) for i, year in enumerate(table.years)],
        regions=[_region(table, record, column) for column in columns if table.regions[column]],
        notes=notes,
    )


class _Series:
    """The sum of some regions. Each past year sums those that have both a figure and a forecast."""

    def __init__(self, table: Yearly, record: Backtest, columns: list[int]) -> None:
        self.record, self.years = record, table.years
        self.by_region = table.target[:, columns]
        actual = np.vstack([self.by_region, np.zeros(len(columns))])
        counted = ~np.isnan(actual + record.forecasts["last_year"][:, columns])

        def total(values: Array) -> Array:
            return np.where(counted.any(axis=1), values.sum(axis=1, where=counted), np.nan)

        self.actual = total(actual)
        self.forecasts = {name: total(each[:, columns]) for name, each in record.forecasts.items()}
        self.tested = [year for year in record.tested if counted[year].any()]

    def coming(self) -> tuple[float, float | None, float | None]:
        return _rounded(self.forecasts["headline"][-1]), *self._range(len(self.years))

    def trials(self) -> list[Trial]:
        return [
            Trial(
                self.years[year],
                _rounded(self.actual[year]),
                self.record.chosen[year],
                *self._range(year),
                {name: _rounded(each[year]) for name, each in self.forecasts.items()},
            )
            for year in self.tested
        ]

    def score(self, method: str) -> Score:
        actual = self.actual[self.tested]
        errors, plain = (abs(self.forecasts[each][self.tested] - actual) for each in (method, "last_year"))
        shares = errors[actual > 0] / actual[actual > 0]
        return Score(
            _rounded(self.forecasts[method][-1]),
            accuracy=round(float(1 - shares.mean()), 4) if len(shares) else None,
            mean_error=_rounded(errors.mean()) if len(errors) else None,
            error_ratio=round(float(errors.sum() / plain.sum()), 3) if plain.any() else None,
        )

    def _range(self, year: int) -> tuple[float | None, float | None]:
        headline = self.forecasts["headline"]
        latest = int(np.flatnonzero(~np.isnan(self.by_region[:year]).all(axis=1))[-1])
        found = interval(headline[year], self.actual[:year], headline[:year], year - latest)
        return (_rounded(found[0]), _rounded(found[1])) if found else (None, None)


def _covered(name: str, table: Yearly, region: str | None) -> tuple[str, list[int]]:
    count = len(table.regions)
    if region is None:
        covers = f"the total of {count} regions" if count > 1 else table.regions[0] or "the whole table"
        return covers, list(range(count))
    for column, each in enumerate(table.regions):
        if each and region_key(each) == region_key(region):
            return each, [column]
    raise RecordingError(
        name, f"no region {region!r}; it has {', '.join(table.regions) or 'no region column'}"
    )


def _region(table: Yearly, record: Backtest, column: int) -> Region:
    series = _Series(table, record, [column])
    score = series.score("headline")
    return Region(table.regions[column], *series.coming(), score.accuracy, score.error_ratio)


def _reason(method: str, regions: int) -> str:
    where = "in the backtest" + " over all regions" * (regions > 1)
    if method == "last_year":
        return f"No method beat “{LABELS[method]}” {where} by more than luck would."
    return f"The {LABELS[method]} beat “{LABELS['last_year']}” {where} by more than luck would."


def _rounded(value: float) -> float:
    """To two decimals, or six figures if that is finer."""
    return round(float(value), 2) if value >= 1000 else float(f"{value:.6g}")


def _known(value: float) -> float | None:
    return None if np.isnan(value) else _rounded(value)
