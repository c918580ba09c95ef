"""Reads a circuit's log: `time`, and any of `leakage`, `voltage`, `current` and `cable_temperature`."""

from array import array
from math import nan
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ml.datasets.cells import number
from ml.datasets.logs import NAMES as ROOM_NAMES
from ml.datasets.logs import TIME_HEADINGS, Clock, with_suffixes
from ml.datasets.tables import RecordingError, Table, open_table
from ml.models.circuit.signals import CURRENT, SIGNALS, VOLTAGE, Circuit, Values

NAMES = {
    "leakage": ["leakage", "leakage_current", "residual_current"],
    "voltage": ["voltage", "volts"],
    "current": ["current", "amps", "working_current", "global_intensity"],
    "cable_temperature": ["cable_temperature", "cable_temp", "temperature", "temp"],
}
_CELSIUS, _FAHRENHEIT = (1.0, 0.0), (5 / 9, -160 / 9)
# The factor and the offset that turn each unit into the usual one.
UNITS = {
    "leakage": {"ma": (1.0, 0.0), "a": (1000.0, 0.0)},
    "voltage": {"v": (1.0, 0.0)},
    "current": {"a": (1.0, 0.0), "ma": (0.001, 0.0)},
    "cable_temperature": {"c": _CELSIUS, "degc": _CELSIUS, "f": _FAHRENHEIT, "degf": _FAHRENHEIT},
}
BREAKERS = (6, 10, 13, 16, 20, 25, 32, 40, 50, 63, 80, 100, 125)
"""The usual ratings, in A."""

_HEADINGS = {signal: with_suffixes(names, UNITS[signal]) for signal, names in NAMES.items()}
_ROOM_HEADINGS = with_suffixes(ROOM_NAMES["temperature"], UNITS["cable_temperature"])
_ROOM_WORDS = {"smoke", "obscuration", "co", "carbon"}
_REQUIRED = {
    "time": list(TIME_HEADINGS),
    "leakage, voltage, current or cable_temperature": [
        name for names in _HEADINGS.values() for name in names if name not in _ROOM_HEADINGS
    ],
}


class Log(NamedTuple):
    """24 bytes a row."""

    path: Path
    at: NDArray[np.float64]
    """Seconds after the first row."""
    values: Values


def is_circuit_log(path: Path) -> bool:
    """Whether it is a circuit's log, and not that of a room node which also logs its battery's voltage."""
    if not path.is_file():
        return False  # A pipe can be read only once.
    try:
        with open_table(path, _REQUIRED) as table:
            words = {heading.name.split("_")[0] for heading in table.headings}
            voltage_alone = all(table.column(_HEADINGS[signal]) is None for signal in ("leakage", "current"))
    except RecordingError:
        return False
    return words.isdisjoint(_ROOM_WORDS) and not (voltage_alone and words & {"temperature", "temp"})


def read_log(path: Path) -> Log:
    """A log as it was recorded, in mA, V, A and °C. Raises `RecordingError`."""
    if path.is_dir():
        logs = [each for each in path.iterdir() if is_circuit_log(each)]
        if len(logs) != 1:
            raise RecordingError(path, f"this folder holds {len(logs)} circuit logs; name one file")
        path = logs[0]
    times, values = array("d"), array("f")
    with open_table(path, _REQUIRED) as table:
        clock, decimal = Clock(table), table.decimal
        columns = [table.column(_HEADINGS[signal]) for signal in SIGNALS]
        factors, offsets = np.array([_unit(table, *each) for each in zip(SIGNALS, columns, strict=True)]).T
        for line, cells in table.rows:
            try:
                times.append(clock.elapsed(cells))
            except ValueError as error:
                raise RecordingError(path, str(error), line) from None
            for column in columns:
                try:
                    value = None if column is None else number(cells[column], decimal)
                except ValueError as error:
                    cause = f"{SIGNALS[columns.index(column)]} {cells[column or 0][:40]!r} {error}"
                    raise RecordingError(path, cause, line) from None
                values.append(nan if value is None else value)
    signals = np.frombuffer(values, np.float32).reshape(-1, len(SIGNALS))
    signals[np.isinf(signals)] = nan
    if np.isnan(signals).all():
        raise RecordingError(path, "there are no usable sensor values under the header")
    signals *= factors
    signals += offsets
    return Log(path, np.frombuffer(times), signals)


def circuit_of(log: Log, rated_current: float | None = None) -> Circuit:
    """The log's circuit. A rating not given is the smallest usual one above 99.9 % of the currents."""
    if rated_current is None:
        peak = _quantile(log.values[:, CURRENT], 0.999)
        rated_current = next((rating for rating in BREAKERS if rating >= peak), peak)
    # Near the top, since a circuit that is switched off reads no voltage.
    return Circuit(rated_current, 120 if 60 < _quantile(log.values[:, VOLTAGE], 0.99) < 170 else 230)


def _quantile(values: Values, share: float) -> float:
    known = np.abs(values[~np.isnan(values)])
    return float(np.quantile(known, share)) if len(known) else 0.0


def _unit(table: Table, signal: str, column: int | None) -> tuple[float, float]:
    if column is None:
        return 1.0, 0.0
    heading, units = table.headings[column], UNITS[signal]
    unit = heading.unit or _HEADINGS[signal][heading.name] or next(iter(units))
    if unit not in units:
        raise RecordingError(table.path, f"the column {heading.text!r} must be in {' or '.join(units)}")
    return units[unit]
