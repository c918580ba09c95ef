"""The room tests, each judged by a model that was trained without its group."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from app.detect.detector import Detector
from app.detect.room import RoomDetector
from app.recordings.scores import Outcome, Score, judge, score
from ml.datasets.augmentation import Augmentation
from ml.datasets.recording import Recording
from ml.features.air import TRACE_OF_SMOKE
from ml.models.recipes import Recipe

CHEAP_SENSORS = {
    "sensor noise": Augmentation(noise=1),
    "a reading every 30 s": Augmentation(interval=30),
    "room 12 C colder": Augmentation(warmer=-12),
    "room 8 C warmer": Augmentation(warmer=8),
    "CO absent": Augmentation(has_co=False),
    "CO stuck at 0": Augmentation(co_gain=0),
    "temperature absent": Augmentation(has_temperature=False),
}
HOB_CO = (5.0, 15.0)
"""In ppm. Each recording draws its own amount from this range."""
GAS_HOB, SLOW_HOB, CO_WITH_SMOKE, SMOKIER = (
    "gas hob",
    "hob, slow build-up",
    "CO with the smoke",
    "1.4 x smoke",
)


def train_without_each_group(
    recipe: Recipe,
    recordings: Sequence[Recording],
    seed: int,
    starting: Callable[[str], None] = lambda step: None,
) -> dict[str, RoomDetector]:
    """For each group, a detector that has never seen it."""
    detectors = {}
    for group in sorted({recording.group for recording in recordings}):
        starting(f"Training {recipe.name} without group {group}")
        others = [recording for recording in recordings if recording.group != group]
        detectors[group] = RoomDetector(recipe.train(others, seed, lambda step: None))
    return detectors


def judge_held_out(detectors: Mapping[str, Detector], recordings: Sequence[Recording]) -> list[Outcome]:
    return [judge(detectors[recording.group], recording) for recording in recordings]


def score_held_out(detectors: Mapping[str, Detector], recordings: Sequence[Recording]) -> Score:
    return score(judge_held_out(detectors, recordings))


def score_cheap_sensors(
    detectors: Mapping[str, Detector], recordings: Sequence[Recording], seed: int
) -> dict[str, Score]:
    random = np.random.default_rng([seed, 1])  # Not the stream that training drew its noise from.
    return {
        name: score_held_out(
            detectors, [each._replace(log=change.apply(each.log, random)) for each in recordings]
        )
        for name, change in CHEAP_SENSORS.items()
    }


def score_kitchens(
    detectors: Mapping[str, Detector], recordings: Sequence[Recording], seed: int
) -> dict[str, Score]:
    """The fires are altered too, since they must be caught in the same kitchen."""
    random = np.random.default_rng([seed, 2])
    altered: dict[str, list[Recording]] = {}
    for each in recordings:
        for name, change in _kitchens(each, random.uniform(*HOB_CO)).items():
            altered.setdefault(name, []).append(each._replace(log=change.apply(each.log, random)))
    return {name: score_held_out(detectors, tests) for name, tests in altered.items()}


def _kitchens(recording: Recording, ppm: float) -> dict[str, Augmentation]:
    """When a hob's CO arrives matters more than how much of it there is, so it comes in three ways."""
    thickest = float(np.nanmax(recording.log["smoke"]))
    return {
        GAS_HOB: Augmentation(hob_co=ppm),
        SLOW_HOB: Augmentation(hob_co=ppm, hob_builds=(0.0, recording.log["time"][-1])),
        CO_WITH_SMOKE: Augmentation(co_per_smoke=ppm / max(thickest, TRACE_OF_SMOKE)),
        SMOKIER: Augmentation(smoke_gain=1.4),
    }
