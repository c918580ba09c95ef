"""Forecasts each recent year from the years before it, and chooses the headline method on that record."""

from typing import NamedTuple

import numpy as np

from ml.forecast import bp
from ml.forecast.baselines import carried_forward, linear_trend
from ml.forecast.interval import student_t
from ml.forecast.yearly import FEWEST_YEARS, Yearly
from ml.nn.network import Array

BACKTEST_YEARS = 10
LABELS = {
    "last_year": "same as last year",
    "linear_trend": "linear trend",
    "bp": "BP network",
    "last_year+linear_trend": "mean of last year and the trend",
    "last_year+bp": "mean of last year and the network",
}


class Backtest(NamedTuple):
    """Years are positions in the table. Forecasts are by year and region, and end with the year to come."""

    tested: list[int]
    forecasts: dict[str, Array]
    """By method, and under `headline` by the method chosen for each year."""
    chosen: dict[int, str]
    fit: Array


def backtest(table: Yearly) -> Backtest:
    actual, coming = table.target, len(table.years)
    known = ~np.isnan(actual)
    testable = (known & (known.cumsum(axis=0) >= FEWEST_YEARS)).any(axis=1)
    tested = [int(year) for year in np.flatnonzero(testable)[-BACKTEST_YEARS:]]
    years = [*tested, coming]

    last = np.vstack([np.full(len(table.regions), np.nan), carried_forward(actual)])
    trend = np.full_like(last, np.nan)
    trend[years] = [linear_trend(actual[:year]) for year in years]
    network = bp.train(table, years)
    methods = [last, trend, network.forecasts, (last + trend) / 2, (last + network.forecasts) / 2]
    forecasts = dict(zip(LABELS, methods, strict=True))

    misses = {name: np.nan_to_num(each[tested] - actual[tested]) for name, each in forecasts.items()}
    headline, chosen = last.copy(), {}
    for earlier, year in enumerate(years):
        chosen[year] = choose({name: each[:earlier] for name, each in misses.items()})
        headline[year] = forecasts[chosen[year]][year]
    return Backtest(tested, {"headline": headline, **forecasts}, chosen, network.fit)


def choose(misses: dict[str, Array]) -> str:
    """The method with the least error, of those that beat `last_year` by more than luck would.

    Over a few years one of four rivals usually leads by chance, so a lead must pass a paired t-test.
    `misses` are by year and region. A method that suits the regions must not be worse for their total.
    """
    errors = {name: abs(each).sum(axis=1) for name, each in misses.items()}
    of_total = {name: abs(each.sum(axis=1)).sum() for name, each in misses.items()}

    def is_proven(name: str) -> bool:
        gains = errors["last_year"] - errors[name]
        years = len(gains)
        if years < 2 or of_total[name] > of_total["last_year"]:
            return False
        return bool(gains.mean() > student_t(years - 1) * gains.std(ddof=1) / years**0.5)

    return min(filter(is_proven, errors), key=lambda name: errors[name].sum(), default="last_year")
