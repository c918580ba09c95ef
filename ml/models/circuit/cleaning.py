"""Turns a log into minutes, cleans them as the paper does, and splits them in time.

Cleaning is for training data only. A live spike may be the fault itself.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ml.datasets.recording import Log, column
from ml.models.circuit.signals import CURRENT, SIGNALS, WINDOW, Circuit, Values
from ml.models.protocol import ModelError

DAY = 1440
DEVIATIONS = 3.0
LONGEST_FILLED_GAP = 5
"""In minutes, which is how slowly a node may report."""
FEWEST_MINUTES = 2 * DAY
BREAKERS = (6, 10, 13, 16, 20, 25, 32, 40, 50, 63, 80, 100, 125)
"""The usual ratings, in A."""


class Split(NamedTuple):
    """The first 70 %, the next 10 % and the last 20 % of a log's minutes, divided by `Circuit.bases`."""

    training: Values
    validation: Values
    test: Values


def circuit_of(log: Log, rated_current: float | None = None) -> Circuit:
    """Guess the log's circuit. A rating not given is the smallest usual one above 99.9 % of the currents."""

    def quantile(name: str, share: float) -> float:
        known = column(log, name)[np.isfinite(column(log, name))]
        return float(np.quantile(known, share)) if len(known) else 0.0

    peak = quantile("current", 0.999)
    rated_current = rated_current or next((rating for rating in BREAKERS if rating >= peak), peak)
    # Near the top, since a circuit that is switched off reads no voltage.
    return Circuit(rated_current, 120 if 60 < quantile("voltage", 0.99) < 170 else 230)


def split_log(log: Log, circuit: Circuit) -> Split:
    """Only the training part is cleaned of outliers. Raises `ModelError`."""
    minutes, hours = by_minute(log)
    minutes /= circuit.bases()
    for series in minutes.T:
        fill_gaps(series)
    loaded = int(np.isfinite(minutes[:, CURRENT]).sum())
    if loaded < FEWEST_MINUTES:
        raise ModelError(f"This needs at least two days of current, and the log has {loaded:,} minutes.")
    split = Split(*np.split(minutes, [len(minutes) * 7 // 10, len(minutes) * 8 // 10]))
    if any(np.isfinite(part[:, CURRENT]).sum() <= 4 * WINDOW for part in split):
        raise ModelError("The current is missing from too much of the log to split it in time.")
    for series in split.training.T:
        replace_outliers(series, hours[: len(series)])
    return split


def by_minute(log: Log) -> tuple[Values, NDArray[np.uint8]]:
    """Each minute's means, and its hour in the daily round. A long outage shrinks to one blank window."""
    minute = (log["time"] // 60).astype(np.int32)
    place = np.diff(minute, prepend=minute[:1]).clip(max=WINDOW + 1).cumsum()
    minutes = np.full((place[-1] + 1, len(SIGNALS)), np.nan, np.float32)
    hours = np.zeros(len(minutes), np.uint8)
    hours[place] = minute // 60 % 24
    for signal, name in enumerate(SIGNALS):
        known = np.isfinite(values := column(log, name))
        places, values = place[known], values[known]
        totals, counts = np.bincount(places, values, len(minutes)), np.bincount(places, None, len(minutes))
        np.divide(totals, counts, out=minutes[:, signal], where=counts > 0)
    return minutes, hours


def fill_gaps(series: Values) -> None:
    """A missing value takes the mean of its neighbours, unless the gap is an outage."""
    known, missing = np.flatnonzero(~np.isnan(series)), np.flatnonzero(np.isnan(series))
    if len(known) < 2:
        return
    missing = missing[(missing > known[0]) & (missing < known[-1])]
    following = np.searchsorted(known, missing)
    before, after = known[following - 1], known[following]
    short = after - before <= LONGEST_FILLED_GAP + 1
    series[missing[short]] = (series[before[short]] + series[after[short]]) / 2


def replace_outliers(series: Values, hours: NDArray[np.uint8]) -> None:
    """A lone value outside the confidence interval of its hour of the day takes its neighbours' mean.

    A value that the minute before or after backs up is real, and stays.
    """
    centre, reach = np.zeros((2, 24), np.float32)
    for hour in range(24):
        values = series[(hours == hour) & ~np.isnan(series)]
        if len(values):
            centre[hour], reach[hour] = values.mean(), DEVIATIONS * values.std()
    odd = np.flatnonzero((np.abs(series - centre[hours]) > reach[hours])[1:-1]) + 1
    nearest = np.minimum(np.abs(series[odd] - series[odd - 1]), np.abs(series[odd] - series[odd + 1]))
    lone = odd[nearest > reach[hours[odd]]]
    series[lone] = (series[lone - 1] + series[lone + 1]) / 2
