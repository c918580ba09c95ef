"""Alters a recording to stand for another node, room or fire. What comes out is simulated data."""

from math import inf
from typing import NamedTuple

import numpy as np

from ml.datasets.recording import Log, column
from ml.nn.network import Array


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
    shower_at: float | None = None
    """When a shower starts. It fills the room with droplets, warms it, and brings it near saturation."""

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
        if "humidity" in log:  # Warmer air holds more water.
            altered["humidity"] = log["humidity"] * np.exp(-0.06 * self.heat_per_smoke * fumes)
        if self.shower_at is not None:
            altered = _steamed(altered, self.shower_at, random)
        kept, due = [], -inf
        for row, time in enumerate(at.tolist()):
            if time >= due:
                kept.append(row)
                due = time + self.interval
        return {name: values[kept] for name, values in altered.items()}


def _steamed(log: Log, start: float, random: np.random.Generator) -> Log:
    """Add a shower of 5 to 15 minutes. No recording of one was found, so its figures are assumed."""
    since, length = (log["time"] - start).clip(0), random.uniform(300, 900)

    def built(seconds: float) -> Array:
        share: Array = -np.expm1(-since.clip(max=length) / seconds) * np.exp(-(since - length).clip(0) / 400)
        return share

    humidity = column(log, "humidity")
    humidity = humidity + (random.uniform(92, 100) - np.nanmedian(humidity[:10])) * built(
        random.uniform(30, 90)
    )
    return log | {
        "humidity": humidity.clip(max=100),
        "temperature": log["temperature"] + random.uniform(1, 5) * built(random.uniform(150, 400)),
        # Droplets last only in air that is close to saturation.
        "pm25": random.uniform(1200, 4000) * ((np.nan_to_num(humidity) - 75) / 20).clip(0, 1) ** 2,
    }
