"""Simulated weeks of a quiet room, and then a fire slow enough to pass for drift."""

from copy import deepcopy

import numpy as np
from msgspec import Struct

from app.detect.state import DetectorState
from app.domain.verdict import Reading
from app.recordings.scores import Judge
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


def score_ordinary_air(detector: Judge, seed: int, days: int = 28) -> AirScore:
    at = np.arange(0, days * DAY + HOUR, INTERVAL)
    temperature, smoke, co = quiet_room(at, np.random.default_rng(seed))
    growth = np.clip((at - days * DAY) / HOUR, 0, None)
    quiet = int(days * DAY / INTERVAL)

    def readings(fire_co: float, part: slice) -> list[Reading]:
        columns = (at, temperature, smoke + FIRE_SMOKE * growth, co + fire_co * growth)
        return [Reading(*row) for row in np.column_stack(columns)[part].tolist()]

    def smoke_at_alarm(state: DetectorState, fire_co: float) -> float | None:
        verdicts = detector.judge(deepcopy(state), readings(fire_co, slice(quiet, None)))
        for verdict, share in zip(verdicts, growth[quiet:].tolist(), strict=True):
            if verdict.state == "alarm":
                return float(FIRE_SMOKE * share)
        return None

    state = detector.start()
    states = [verdict.state for verdict in detector.judge(state, readings(0, slice(quiet)))]
    slow_fires = smoke_at_alarm(state, FIRE_CO), smoke_at_alarm(state, 0)
    return AirScore(days, quiet, states.count("warning"), states.count("alarm"), *slow_fires)


def quiet_room(at: Array, random: np.random.Generator) -> tuple[Array, Array, Array]:
    hour = at % DAY / HOUR

    def spell(start: float, end: float, minutes_to_build: float) -> Array:
        shape: Array = np.interp(hour, [start, start + minutes_to_build / 60, end, end + 1], [0, 1, 1, 0])
        return shape

    heating = spell(6, 22, 30) * (5 + 0.7 * np.sin(2 * np.pi * at / 1500))
    sun = spell(13, 15, 10) * random.uniform(0, 12, int(at[-1] // DAY) + 1)[(at // DAY).astype(int)]
    temperature = 16 + heating + sun
    worn = at / at[-1]
    return (
        temperature + random.normal(0, 0.1, len(at)),
        SMOKE_DRIFT * worn + 0.02 * (temperature - 20) + random.normal(0, 0.2, len(at)),
        CO_DRIFT * worn + 0.1 * (temperature - 20) + random.normal(0, 1, len(at)),
    )
