"""Sensor logs as columns, and labelled recordings."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ml.nn.network import Array

Log = dict[str, Array]
"""The column `time`, in seconds from the first row, and one for each sensor. A missing value is NaN."""
Row = tuple[float, dict[str, float]]

ROOM_TESTS = Path(__file__).parents[1] / "data" / "room-tests"
ROOM_TESTS_CREDIT = "T. G. Cleary, NIST Technical Note 1947 (2016), doi:10.6028/NIST.TN.1947"

FIRES = ("flaming", "smouldering")
LABELS = (*FIRES, "cooking", "normal")


class Recording(NamedTuple):
    name: str
    label: str
    log: Log
    group: str = ""
    """Recordings of one group are held out together."""

    @property
    def is_fire(self) -> bool:
        return self.label in FIRES

    @property
    def target(self) -> int:
        """Which of a model's outputs stands for it."""
        return FIRES.index(self.label) if self.is_fire else len(FIRES)


def rows_of(log: Log) -> Iterator[Row]:
    """Give each row's time, and the values that it has."""
    names = [name for name in log if name != "time"]
    for start in range(0, len(log["time"]), 4000):
        for at, *row in np.column_stack(
            [log[name][start : start + 4000] for name in ("time", *names)]
        ).tolist():
            yield at, {name: value for name, value in zip(names, row, strict=True) if value == value}


def column(log: Log, name: str) -> Array:
    return log[name] if name in log else np.full(len(log["time"]), np.nan)
