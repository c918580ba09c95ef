"""Judges the simulated kits by the true smoke of the room tests."""

from collections.abc import Mapping, Sequence

import numpy as np

from app.detect.detector import Detector
from app.recordings.kits import KITS, SimulatedKit, simulate
from app.recordings.scores import Outcome, judge
from ml.datasets.augmentation import Augmentation
from ml.datasets.recording import Recording
from ml.nn.network import Array

__all__ = ["KITS", "dampened", "judge_kit", "judge_showers"]


def judge_kit(
    kit: SimulatedKit,
    detectors: Mapping[str, Detector],
    recordings: Sequence[Recording],
    seed: int,
    change: Augmentation | None = None,
) -> list[Outcome]:
    """Judge each recording with the detector of its group."""
    random, outcomes = np.random.default_rng([seed, 3]), []
    for each in recordings:
        each = each._replace(log=change.apply(each.log, random)) if change else each
        outcomes.append(judge(detectors[each.group], each, simulate(kit, each.log, random), kit.node))
    return outcomes


def judge_showers(
    kit: SimulatedKit, detectors: Mapping[str, Detector], recordings: Sequence[Recording], seed: int
) -> list[Outcome]:
    """Add a shower to each test without smoke, and to each fire two minutes before its smoke."""
    outcomes = []
    for number, each in enumerate(recordings):
        smoky = each.log["smoke"] > 1
        if each.is_fire or not smoky.any():
            start = max(20.0, each.log["time"][smoky.argmax()] - 120)
            shower = Augmentation(shower_at=start, slowness=1 if each.is_fire else 2)
            outcomes += judge_kit(kit, detectors, [each], 1000 * seed + number, shower)
    return outcomes


def dampened(recordings: Sequence[Recording]) -> list[Recording]:
    """Move the fires into a room that is still at 95 % humidity after a shower."""

    def damp(humidity: Array) -> Array:
        return humidity - float(np.nanmedian(humidity[:10])) + 95

    return [
        each._replace(log=each.log | {"humidity": damp(each.log["humidity"])})
        for each in recordings
        if each.is_fire
    ]
