"""What a circuit reports, and what the detector remembers of it.

The state is stored as arrays, so fields are only ever added at the end, with defaults. It is in the
sensors' own units, so the model and the circuit's settings can change under it.
"""

from collections.abc import Iterator
from math import isfinite, nan
from struct import Struct as Layout

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from app.detect.state import Watch
from ml.features.signals import STALE_AFTER
from ml.models.circuit.signals import SIGNALS, WINDOW, Values

_MINUTE = Layout("<4e")
_BLANK = _MINUTE.pack(nan, nan, nan, nan)
CHUNK_ROWS = 4000
LARGEST = 60_000.0
"""About the most that a 16-bit float holds."""
COLDEST, HOTTEST = -55.0, 1000.0
"""A probe that has come loose reads colder, such as -127 °C. Hotter means at least this much."""


class CircuitReading(Struct, gc=False):
    """One report, in mA, V, A and °C. A sensor that is absent or has failed is None."""

    at: float
    """Seconds on the node's own timeline. It never runs backwards, and its zero means nothing."""
    leakage: float | None = None
    voltage: float | None = None
    current: float | None = None
    cable_temperature: float | None = None

    def usable(self) -> list[float | None]:
        """The four signals. A clamp fitted backwards, or power fed to the grid, counts by its size."""
        cable = self.cable_temperature
        sizes = [
            min(abs(value), LARGEST) if value is not None and isfinite(value) else None
            for value in (self.leakage, self.voltage, self.current)
        ]
        return [*sizes, min(cable, HOTTEST) if cable is not None and cable >= COLDEST else None]


class Gauge(Struct, array_like=True, gc=False):
    """One signal's last value, and its sum over the minute under way."""

    at: float | None = None
    value: float = 0.0
    interval: float = 0.0
    total: float = 0.0
    count: int = 0

    def observe(self, at: float, value: float) -> None:
        self.interval = 0.0 if self.at is None else max(at - self.at, 0.0)
        self.at, self.value = at, value
        self.total += value
        self.count += 1

    def is_live(self, now: float) -> bool:
        return self.at is not None and now - self.at <= STALE_AFTER

    def close_minute(self, now: float) -> float:
        mean = self.total / self.count if self.count else self.value
        self.total, self.count = 0.0, 0
        return mean if self.is_live(now) else nan


class CircuitState(Struct, array_like=True, gc=False):
    gauges: list[Gauge] = field(default_factory=lambda: [Gauge() for _ in SIGNALS])
    minute: int | None = None
    window: bytes = b""
    """The last 32 minutes, oldest first: four little-endian 16-bit floats each."""
    leakage: Watch = field(default_factory=Watch)
    cable: Watch = field(default_factory=Watch)
    overload: Watch = field(default_factory=Watch)
    heat: float = 0.0
    """The running mean of the squared load, where 1 is the rated current."""
    earlier_currents: tuple[float, float] = (0.0, 0.0)
    risk: float = 0.0
    """The model's last P(fault)."""
    cause: int | None = None
    """What the model is warning of, as a position in `CAUSES`."""
    risky_for: int = 0
    """How many times running P(fault) has been high."""

    def observe(self, at: float, values: list[float | None]) -> bool:
        """Take in a reading, and say whether it completed a minute.

        A slow node's reading stands for every minute since its last. An outage's minutes stay blank.
        """
        minute = int(at // 60)
        passed = 1 if self.minute is None else min(minute - self.minute, WINDOW)
        outage = passed * 60 > STALE_AFTER
        for gauge, value in zip(self.gauges, values, strict=True):
            if outage:
                gauge.close_minute(at)
            if value is not None:
                gauge.observe(at, value)
        self.minute = minute
        if passed <= 0:
            return False
        means = _MINUTE.pack(*[gauge.close_minute(at) for gauge in self.gauges])
        added = (_BLANK if outage else means) * (passed - 1) + means
        self.window = (self.window or _BLANK * WINDOW)[len(added) :] + added
        return True


def readings_of(times: NDArray[np.float64], values: Values) -> Iterator[list[CircuitReading]]:
    """Rows of the four signals as readings, a few thousand at a time."""
    for start in range(0, len(times), CHUNK_ROWS):
        rows = np.column_stack([times[start : start + CHUNK_ROWS], values[start : start + CHUNK_ROWS]])
        cells = rows.astype(object)
        cells[np.isnan(rows)] = None
        yield [CircuitReading(*row) for row in cells.tolist()]


def unpack_windows(windows: list[bytes]) -> Values:
    return np.frombuffer(b"".join(windows), "<f2").reshape(-1, WINDOW, len(SIGNALS)).astype(np.float32)
