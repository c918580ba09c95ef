"""Simulates what a cheap sensor would have read in a laboratory recording. What comes out is simulated."""

from math import inf
from typing import NamedTuple

import numpy as np

from ml.datasets.recording import Log, column
from ml.nn.network import Array

TRUE_SMOKE = "true_smoke"
"""The column that keeps the laboratory's own smoke figure. No detector is shown it."""
EXTINCTION = (3.0, 9.0)
"""How much light smoke stops for its mass, in m²/g."""


class Instrument(NamedTuple):
    """A sensor as its data sheet has it, in its own unit."""

    top: float = inf
    resolution: float = 0.0
    noise: float = 0.0
    lag: float = 0.0
    """Its time constant, in seconds."""
    floor: float = -inf
    offset: float = 0.0
    relative_noise: float = 0.0
    on_change: float = 0.0
    """It reports only a change of at least this much."""

    def read(self, at: Array, truth: Array, random: np.random.Generator) -> Array:
        values = lagged(at, truth, self.lag) + self.offset
        values += random.normal(0, 1, len(at)) * (self.noise + self.relative_noise * np.abs(values))
        values = values.clip(self.floor, self.top)
        return np.round(values / self.resolution) * self.resolution if self.resolution else values

    def varied(self, random: np.random.Generator) -> "Instrument":
        """Give another make of it, for training."""
        noise, lag = np.exp(random.uniform((-1.2, -1.0), (1.0, 0.3)))
        return self._replace(noise=self.noise * noise, lag=self.lag * lag)


PMS5003 = Instrument(top=1000, resolution=1, noise=2, lag=4, floor=0, offset=10, relative_noise=0.03)
"""Its total response takes up to 10 s."""
ZE07_CO = Instrument(top=500, resolution=0.1, noise=0.3, lag=26, floor=0, offset=0.5)
"""It takes up to 60 s to reach 90 %."""
DS18B20 = Instrument(top=125, resolution=0.0625, noise=0.03)
"""The room tests' probe is already as slow as a sensor in a case."""
SHT31_TEMPERATURE = Instrument(top=125, resolution=0.01, noise=0.04)
SHT31_HUMIDITY = Instrument(top=100, resolution=0.01, noise=0.1, lag=8, floor=0)

GUIDE_KIT = {"pm25": PMS5003, "co": ZE07_CO, "temperature": DS18B20, "humidity": SHT31_HUMIDITY}
AIR_MONITOR = {"pm25": PMS5003, "temperature": SHT31_TEMPERATURE, "humidity": SHT31_HUMIDITY}


def sense(
    log: Log, instruments: dict[str, Instrument], extinction: float, random: np.random.Generator
) -> Log:
    """Give what the instruments would have read. `extinction` turns the smoke into particles."""
    at, smoke = log["time"], column(log, "smoke")
    mass = -np.log1p(-smoke.clip(0, 99) / 100) / extinction * 1e6
    truths = log | {"pm25": mass + log.get("pm25", 0.0)}
    sensed = {name: each.read(at, column(truths, name), random) for name, each in instruments.items()}
    for name, each in instruments.items():
        if each.on_change:
            sensed[name] = _changes_only(sensed[name], each.on_change)
    return {"time": at, **sensed, TRUE_SMOKE: smoke}


def lagged(at: Array, values: Array, lag: float) -> Array:
    """Pass values through a first-order lag. Missing ones stay missing."""
    known, followed = np.isfinite(values), values.copy()
    if lag and known.any():
        level, levels = float(values[known][0]), []
        shares = -np.expm1(-np.diff(at[known], prepend=at[known][0]) / lag)
        for value, share in zip(values[known].tolist(), shares.tolist(), strict=True):
            levels.append(level := level + (value - level) * share)
        followed[known] = levels
    return followed


def _changes_only(values: Array, least: float) -> Array:
    reported, last = np.full(len(values), np.nan), inf
    for row, value in enumerate(values.tolist()):
        if abs(value - last) >= least * 0.999:
            reported[row] = last = value
    return reported
