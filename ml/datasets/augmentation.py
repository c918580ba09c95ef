"""Alters a recording to stand for another node, room or fire. What comes out is simulated data."""

from math import inf
from typing import NamedTuple

import numpy as np

from ml.datasets.recording import Log, column


class Augmentation(NamedTuple):
    """The defaults change nothing."""

    noise: float = 0.0
    """1 adds Gaussian noise of 0.1 °C, 0.2 %/m and 1 ppm."""
    interval: float = 0.0
    """The least time between readings, in seconds."""
    slowness: float = 1.0
    warmer: float = 0.0
    warming: float = 0.0
    """The room's own heating or cooling, in °C per hour."""
    smoke_gain: float = 1.0
    smoke_ceiling: float = inf
    sudden: bool = False
    """The smoke goes from none to its ceiling in one step."""
    co_gain: float = 1.0
    heat_per_smoke: float = 0.0
    """Extra °C for each %/m."""
    co_per_smoke: float = 0.0
    hob_co: float = 0.0
    """The ppm that a gas hob adds. They build up evenly between the two times of `hob_builds`."""
    hob_builds: tuple[float, float] = (60.0, 180.0)
    puff: float = 0.0
    """The peak, in %/m, of a plume that passes the sensor in about half a minute."""
    temperature_step: float = 0.0
    """The thermometer's resolution."""
    has_temperature: bool = True
    has_co: bool = True

    def apply(self, log: Log, random: np.random.Generator) -> Log:
        at, temperature, smoke, co = (column(log, name) for name in ("time", "temperature", "smoke", "co"))
        at = at * self.slowness
        smoke = np.minimum(smoke * self.smoke_gain, self.smoke_ceiling)
        if self.sudden:
            smoke = np.where(smoke > 2, self.smoke_ceiling, 0 * smoke)
        fumes = np.nan_to_num(smoke).clip(0)
        # A recording's dropouts to exactly 0 °C stay what they are.
        warmed = temperature + self.warmer + self.warming * at / 3600 + self.heat_per_smoke * fumes
        noise = self.noise * random.normal(0, (0.1, 0.2, 1.0), (len(at), 3)).T
        warmed += noise[0]
        if self.temperature_step:
            warmed = np.round(warmed / self.temperature_step) * self.temperature_step
        plume = self.puff * np.exp(-(((at - random.choice(at)) / random.uniform(8, 16)) ** 2))
        co = co * self.co_gain + self.co_per_smoke * fumes + np.interp(at, self.hob_builds, (0, self.hob_co))
        altered = log | {
            "time": at,
            "temperature": np.where(temperature == 0, 0, warmed) if self.has_temperature else at * np.nan,
            "smoke": smoke + plume + noise[1],
            "co": co + noise[2] if self.has_co else at * np.nan,
        }
        kept, due = [], -inf
        for row, time in enumerate(at.tolist()):
            if time >= due:
                kept.append(row)
                due = time + self.interval
        return {name: values[kept] for name, values in altered.items()}
