"""When a detector alarms in each recording, and what that adds up to."""

from collections.abc import Sequence
from math import exp, lgamma, log
from statistics import median

import numpy as np
from msgspec import Struct

from app.detect.detector import Detector
from app.domain.node import Node
from app.recordings.playback import play_log
from ml.datasets.recording import Log, Recording, column


class Outcome(Struct):
    name: str
    label: str
    is_fire: bool
    alarm_at_s: float | None
    smoke_at_alarm: float | None
    """The most that had been read by then, in %/m."""
    warned: bool = False


class Score(Struct):
    fires: int
    caught: int
    harmless: int
    false_alarms: list[str]
    median_smoke_flaming: float | None
    median_smoke_smouldering: float | None
    most_smoke: float | None
    median_smoke: float | None
    median_seconds_flaming: float | None
    median_seconds_smouldering: float | None
    """From the start of the recording."""
    false_alarm_interval: tuple[float, float]
    warnings: int = 0
    """How many of the harmless recordings gave a warning."""


def first_alarm(
    detector: Detector, log: Log, fire_only: bool = False, node: Node | None = None
) -> float | None:
    """Give the time of the first alarm on a node that starts with this log."""
    return _first_alarm(detector, log, fire_only, node)[0]


def judge(
    detector: Detector, recording: Recording, sensed: Log | None = None, node: Node | None = None
) -> Outcome:
    """Judge a recording, or what a `node` `sensed` of it. Only a fire alarm catches a fire."""
    log = recording.log
    alarm_at, warned = _first_alarm(detector, sensed or log, recording.is_fire, node)
    smoke = column(log, "smoke")[log["time"] <= (-1 if alarm_at is None else alarm_at)]
    thickest = float(np.nanmax(smoke)) if np.isfinite(smoke).any() else None
    return Outcome(recording.name, recording.label, recording.is_fire, alarm_at, thickest, warned)


def _first_alarm(
    detector: Detector, log: Log, fire_only: bool, node: Node | None
) -> tuple[float | None, bool]:
    warned = False
    for at, _, verdict in play_log(log, detector, 16, node):
        warned = warned or verdict.state == "warning"
        if verdict.state == "alarm" and ("fire" in verdict.hazards or not fire_only):
            return at, warned
    return None, warned


def score(outcomes: Sequence[Outcome]) -> Score:
    fires = [each for each in outcomes if each.is_fire]
    alarms = [each for each in outcomes if each.alarm_at_s is not None]

    def smoke(*labels: str) -> list[float]:
        return [
            each.smoke_at_alarm for each in fires if each.label in labels and each.smoke_at_alarm is not None
        ]

    def seconds(label: str) -> list[float]:
        return [each.alarm_at_s for each in fires if each.label == label and each.alarm_at_s is not None]

    harmless, false_alarms = len(outcomes) - len(fires), [each.name for each in alarms if not each.is_fire]
    flaming, smouldering = smoke("flaming"), smoke("smouldering")
    return Score(
        fires=len(fires),
        caught=sum(each.is_fire for each in alarms),
        harmless=harmless,
        false_alarms=false_alarms,
        median_smoke_flaming=_median(flaming),
        median_smoke_smouldering=_median(smouldering),
        most_smoke=max(flaming + smouldering, default=None),
        median_smoke=_median(flaming + smouldering),
        median_seconds_flaming=_median(seconds("flaming")),
        median_seconds_smouldering=_median(seconds("smouldering")),
        false_alarm_interval=confidence_interval(len(false_alarms), harmless),
        warnings=sum(each.warned for each in outcomes if not each.is_fire),
    )


def confidence_interval(count: int, total: int) -> tuple[float, float]:
    """The exact (Clopper-Pearson) two-sided 95 % interval for a share."""
    return 1 - _upper_bound(total - count, total), _upper_bound(count, total)


def _upper_bound(count: int, total: int) -> float:
    """The share at which as few as `count` would turn up 2.5 % of the time, by bisection."""
    if count == total:
        return 1.0
    ways = [lgamma(total + 1) - lgamma(k + 1) - lgamma(total - k + 1) for k in range(count + 1)]
    low, high = 0.0, 1.0
    for _ in range(30):
        share = (low + high) / 2
        chance = sum(exp(way + k * log(share) + (total - k) * log(1 - share)) for k, way in enumerate(ways))
        low, high = (share, high) if chance > 0.025 else (low, share)
    return high


def _median(values: Sequence[float]) -> float | None:
    return median(values) if values else None
