"""Judges the shipped model on public recordings that it was never trained on."""

from itertools import pairwise
from pathlib import Path
from statistics import median

import numpy as np
from msgspec import Struct

from app.detect.detector import Detector
from app.detect.limits import HEAT_LIMIT
from app.recordings.loading import load_log
from app.recordings.playback import play_log
from app.recordings.scores import first_alarm
from ml.datasets.instruments import DS18B20
from ml.datasets.recording import Log
from ml.datasets.tables import read_table

MONTH_S = 30 * 86_400
CASED_THERMOMETER = DS18B20._replace(lag=20)
"""The furniture fires' bare thermocouple is quicker than any sensor in a case."""


class HomeAir(Struct):
    hours: float
    alarms: int
    warnings: int

    @property
    def warnings_a_month(self) -> float:
        return self.warnings * MONTH_S / (3600 * self.hours)


class FurnitureScore(Struct):
    fires: int
    caught: int
    median_seconds_gained: float
    least_seconds_gained: float


def judge_homes(detector: Detector, folder: Path) -> dict[str, HomeAir]:
    """Count the alarms and warnings in each home's logs, with every sensor that they have."""
    homes = {}
    for home in sorted(each for each in folder.iterdir() if each.is_dir()):
        total = homes[home.name] = HomeAir(0.0, 0, 0)
        for file in sorted(each for each in home.glob("*.csv") if each.name != "index.csv"):
            log = load_log(file, "room")
            states = ["clear", *(step.verdict.state for step in play_log(log, detector))]
            total.hours += float(log["time"][-1]) / 3600
            total.alarms += sum(now == "alarm" != before for before, now in pairwise(states))
            total.warnings += sum(
                now == "warning" and before in ("clear", "unknown") for before, now in pairwise(states)
            )
    return homes


def judge_furniture(detector: Detector, folder: Path, seed: int) -> FurnitureScore:
    """Measure how long before it reads 57 °C a simulated thermometer alarms, reporting every 5 s."""
    entries, random, gains = read_table(folder / "index.csv", ["file"]), np.random.default_rng(seed), []
    for entry in entries:
        at, heat = load_log(folder / entry["file"], "room").values()
        log: Log = {"time": at[::5], "temperature": CASED_THERMOMETER.read(at, heat, random)[::5]}
        if (alarm_at := first_alarm(detector, log, fire_only=True)) is not None:
            gains.append(float(log["time"][np.argmax(log["temperature"] >= HEAT_LIMIT)]) - alarm_at)
    return FurnitureScore(len(entries), len(gains), median(gains or [0.0]), min(gains, default=0.0))
