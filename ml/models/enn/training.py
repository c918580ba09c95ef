"""Trains the extension neural network: each mistake pulls one level's ranges and pushes another's."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ml.datasets.recording import Recording
from ml.datasets.samples import smoky_readings
from ml.features.air import FEATURES
from ml.models.bp.model import Scaling
from ml.models.enn.model import HIGH, LEVELS, LOW, MEDIUM, EnnModel, Levels, Ranges
from ml.models.protocol import ModelError
from ml.nn.network import Array

RATE = 0.1
TARGET_ERROR_RATE = 0.005
PATIENCE, MOST_PASSES = 15, 200
NARROWEST = 0.02
"""A range of no width would divide by zero."""


class Learned(NamedTuple):
    ranges: Ranges
    passes: int
    """How many passes over the samples it took to reach them."""


def learn(
    inputs: Array, levels: Levels, random: np.random.Generator, false_alarm_cost: float = 0.0
) -> Learned:
    """Stop when the error rate meets the target or stops falling, and keep the best pass.

    Where levels overlap, the ranges never come to rest. In choosing among the passes, a sample that is
    wrongly called high counts as `false_alarm_cost` more mistakes.
    """
    members = [inputs[levels == level] for level in range(len(LEVELS))]
    lower = np.array([each.min(axis=0) for each in members])
    upper = np.maximum([each.max(axis=0) for each in members], lower + NARROWEST)
    ranges = Ranges(lower, upper)
    best, least = Learned(ranges, 0), np.inf
    for passes in range(MOST_PASSES + 1):
        given = ranges.nearest(inputs)
        error = np.mean((given != levels) * (1 + false_alarm_cost * (given == HIGH)))
        if error < least:
            best, least = Learned(Ranges(lower.copy(), upper.copy()), passes), error
        if least <= TARGET_ERROR_RATE or passes - best.passes >= PATIENCE:
            break
        for sample in random.permutation(len(inputs)):
            correct(ranges, inputs[sample], levels[sample])
    return best


def correct(ranges: Ranges, sample: Array, level: int) -> None:
    """If the sample is given to another level, move its own level's ranges to it and the other's away."""
    given = int(ranges.nearest(sample))
    if given != level:
        for row, rate in ((level, RATE), (given, -RATE)):
            shift = rate * (sample - (ranges.lower[row] + ranges.upper[row]) / 2)
            ranges.lower[row] += shift
            ranges.upper[row] += shift


class EnnRecipe(NamedTuple):
    name: str = "enn"
    inputs: tuple[str, ...] = ("temperature_trend", "smoke", "co_with_smoke")
    low: tuple[float, ...] = (0.0, 1.0, 0.0)
    high: tuple[float, ...] = (1.0, 10.0, 0.6)
    """A level is one box. These bounds are tight so that flaming and smouldering fires share the high one."""
    thick_cooking: float = 4.5
    grown_fire: float = 5.5
    """In %/m. Thinner cooking is low, thicker fire is high, and the rest is medium."""
    samples_each: int = 25
    false_alarm_cost: float = 3.0

    @property
    def method(self) -> str:
        return "extension learning, on the recordings as measured"

    @property
    def steps(self) -> int:
        return 2

    @property
    def scaling(self) -> Scaling:
        return Scaling(np.array(self.low), np.array(self.high))

    def train(self, recordings: Sequence[Recording], seed: int, starting: Callable[[str], None]) -> EnnModel:
        random = np.random.default_rng(seed)
        starting("Making samples")
        inputs, levels = self.draw(recordings, random)
        starting("Moving the ranges")
        learned = learn(inputs, levels, random, self.false_alarm_cost)
        return EnnModel(self.name, self.inputs, self.scaling, learned.ranges)

    def draw(self, recordings: Sequence[Recording], random: np.random.Generator) -> tuple[Array, Levels]:
        """Scaled inputs and their levels, as many from each recording that has smoke in it."""
        inputs, levels = [], []
        for recording in recordings:
            pool = list(smoky_readings(recording.log, recording.is_fire))
            for features in random.choice(pool, self.samples_each) if pool else ():
                smoke = features[FEATURES.index("smoke")]
                inputs.append([features[FEATURES.index(name)] for name in self.inputs])
                if recording.is_fire:
                    levels.append(HIGH if smoke >= self.grown_fire else MEDIUM)
                else:
                    levels.append(MEDIUM if smoke >= self.thick_cooking else LOW)
        if len(set(levels)) < len(LEVELS):
            raise ModelError("Training enn needs a recording of a fire and one of harmless smoke.")
        return self.scaling.apply(np.array(inputs)), np.array(levels)


ENN = EnnRecipe()
