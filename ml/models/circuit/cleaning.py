"""Turns a log into minutes, cleans them as the paper does, and splits them in time.

Cleaning is for training data only. A live spike may be the fault itself.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ml.datasets.tables import RecordingError
from ml.models.circuit.logs import Log
from ml.models.circuit.signals import CABLE, CURRENT, SIGNALS, WINDOW, Circuit, Values

DAY = 1440
DEVIATIONS = 3.0
LONGEST_FILLED_GAP = 5
"""In minutes, which is how slowly a node may report."""
FEWEST_MINUTES = 2 * DAY


class Split(NamedTuple):
    """The first 70 %, the next 10 % and the last 20 % of a log's minutes, divided by `Circuit.bases`."""

    training: Values
    validation: Values
    test: Values


def split_log(log: Log, circuit: Circuit) -> Split:
    """Only the training part is cleaned of outliers. Raises `RecordingError`."""
    minutes, hours = by_minute(log)
    minutes /= circuit.bases()
    for column in minutes.T:
        fill_gaps(column)
    loaded = int(np.isfinite(minutes[:, CURRENT]).sum())
    if loaded < FEWEST_MINUTES:
        cause = f"this needs at least two days of current, and the log has {loaded:,} minutes"
        raise RecordingError(log.path, cause)
    split = Split(*np.split(minutes, [len(minutes) * 7 // 10, len(minutes) * 8 // 10]))
    if any(np.isfinite(part[:, CURRENT]).sum() <= 4 * WINDOW for part in split):
        raise RecordingError(log.path, "the current is missing from too much of the log to split it in time")
    for column in split.training.T:
        replace_outliers(column, hours[: len(column)])
    return split


def by_minute(log: Log) -> tuple[Values, NDArray[np.uint8]]:
    """Each minute's means, and its hour in the daily round. A long outage shrinks to one blank window."""
    minute = (log.at // 60).astype(np.int32)
    place = np.diff(minute, prepend=minute[:1]).clip(max=WINDOW + 1).cumsum()
    minutes = np.full((place[-1] + 1, len(SIGNALS)), np.nan, np.float32)
    hours = np.zeros(len(minutes), np.uint8)
    hours[place] = minute // 60 % 24
    for signal, column in enumerate(log.values.T):
        known = np.isfinite(column)
        places, values = place[known], column[known] if signal == CABLE else np.abs(column[known])
        totals, counts = np.bincount(places, values, len(minutes)), np.bincount(places, None, len(minutes))
        np.divide(totals, counts, out=minutes[:, signal], where=counts > 0)
    return minutes, hours


def fill_gaps(column: Values) -> None:
    """A missing value takes the mean of its neighbours, unless the gap is an outage."""
    known, missing = np.flatnonzero(~np.isnan(column)), np.flatnonzero(np.isnan(column))
    if len(known) < 2:
        return
    missing = missing[(missing > known[0]) & (missing < known[-1])]
    following = np.searchsorted(known, missing)
    before, after = known[following - 1], known[following]
    short = after - before <= LONGEST_FILLED_GAP + 1
    column[missing[short]] = (column[before[short]] + column[after[short]]) / 2


def replace_outliers(column: Values, hours: NDArray[np.uint8]) -> None:
    """A lone value outside the confidence interval of its hour of the day takes its neighbours' mean.

    A value that the minute before or after backs up is real, and stays.
    """
    centre, reach = np.zeros((2, 24), np.float32)
    for hour in range(24):
        values = column[(hours == hour) & ~np.isnan(column)]
        if len(values):
            centre[hour], reach[hour] = values.mean(), DEVIATIONS * values.std()
    odd = np.flatnonzero((np.abs(column - centre[hours]) > reach[hours])[1:-1]) + 1
    nearest = np.minimum(np.abs(column[odd] - column[odd - 1]), np.abs(column[odd] - column[odd + 1]))
    lone = odd[nearest > reach[hours[odd]]]
    column[lone] = (column[lone - 1] + column[lone + 1]) / 2
