"""Simulated weeks of a quiet room, and then a fire slow enough to pass for drift."""

import numpy as np
from msgspec import Struct

from app.detect.detector import Detector
from app.recordings.playback import play_log
from ml.datasets.recording import Log
from ml.nn.network import Array

HOUR, DAY = 3600.0, 86_400.0
INTERVAL = 30.0
SMOKE_DRIFT, CO_DRIFT = 3.0, 8.0
"""How far the sensors' zeros wander over the whole run."""
FIRE_SMOKE, FIRE_CO = 12.0, 12.0
"""What the slow fire adds in an hour. The ratio is about that of the smouldering room tests."""


class AirScore(Struct):
    days: int
    readings: int
    warnings: int
    alarms: int
    slow_fire_smoke: float | None
    """The slow fire's own smoke when it alarmed, or None if the hour passed without an alarm."""
    slow_fire_smoke_without_co: float | None


def score_ordinary_air(detector: Detector, seed: int, days: int = 28) -> AirScore:
    at = np.arange(0, days * DAY + HOUR, INTERVAL)
    room, quiet = quiet_room(at, np.random.default_rng(seed)), int(days * DAY / INTERVAL)
    growth = np.clip((at - days * DAY) / HOUR, 0, None)
    slow_fires = []
    for fire_co in FIRE_CO, 0:
        log = room | {"smoke": room["smoke"] + FIRE_SMOKE * growth, "co": room["co"] + fire_co * growth}
        states = [step.verdict.state for step in play_log(log, detector)]
        caught = "alarm" in states[quiet:]
        slow_fires.append(float(FIRE_SMOKE * growth[states.index("alarm", quiet)]) if caught else None)
    return AirScore(days, quiet, states[:quiet].count("warning"), states[:quiet].count("alarm"), *slow_fires)


def quiet_room(at: Array, random: np.random.Generator) -> Log:
    hour = at % DAY / HOUR

    def spell(start: float, end: float, minutes_to_build: float) -> Array:
        shape: Array = np.interp(hour, [start, start + minutes_to_build / 60, end, end + 1], [0, 1, 1, 0])
        return shape

    heating = spell(6, 22, 30) * (5 + 0.7 * np.sin(2 * np.pi * at / 1500))
    sun = spell(13, 15, 10) * random.uniform(0, 12, int(at[-1] // DAY) + 1)[(at // DAY).astype(int)]
    temperature = 16 + heating + sun
    worn = at / at[-1]
    return {
        "time": at,
        "temperature": temperature + random.normal(0, 0.1, len(at)),
        "smoke": SMOKE_DRIFT * worn + 0.02 * (temperature - 20) + random.normal(0, 0.2, len(at)),
        "co": CO_DRIFT * worn + 0.1 * (temperature - 20) + random.normal(0, 1, len(at)),
    }
