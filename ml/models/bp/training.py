"""Trains a BP model: a genetic algorithm picks the starting weights, and Levenberg-Marquardt fits them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ml.datasets.recording import Recording
from ml.datasets.samples import Samples, draw_samples
from ml.features.air import LABORATORY_INPUTS
from ml.models.bp.model import BpModel, Scaling
from ml.nn.genetic import evolve
from ml.nn.network import Network, Shape
from ml.nn.optimisers import Problem, levenberg_marquardt

GENETIC_SAMPLES = 200
"""The genetic algorithm only picks a start, so it is scored on this many of the samples."""


class BpRecipe(NamedTuple):
    name: str
    inputs: tuple[str, ...]
    hidden: int
    members: int
    """How many networks are trained from different starts and averaged."""
    samples: int
    iterations: int
    decay: float

    @property
    def method(self) -> str:
        return "genetic algorithm, then Levenberg-Marquardt, on the recordings and simulated alterations"

    @property
    def steps(self) -> int:
        return 1 + 2 * self.members

    def train(self, recordings: Sequence[Recording], seed: int, starting: Callable[[str], None]) -> BpModel:
        random = np.random.default_rng(seed)
        starting("Making samples")
        problem, scaling = pose(self, draw_samples(recordings, self.samples, random))
        members = []
        for member in range(1, self.members + 1):
            starting(f"Network {member} of {self.members}: genetic algorithm")
            few = random.permutation(len(problem.inputs))[:GENETIC_SAMPLES]
            start = evolve(
                Problem(problem.shape, problem.inputs[few], problem.targets[few]), int(random.integers(2**32))
            )
            starting(f"Network {member} of {self.members}: Levenberg-Marquardt")
            fit = levenberg_marquardt(problem, start, self.iterations, self.decay)
            members.append(Network.from_weights(problem.shape, fit.weights))
        return BpModel(self.name, self.inputs, scaling, Network.average(members))


BP = BpRecipe("bp", LABORATORY_INPUTS, hidden=14, members=3, samples=24_000, iterations=50, decay=3e-7)
PAPER = BpRecipe(
    "3-13-3", ("temperature", "smoke", "co"), hidden=13, members=1, samples=3000, iterations=500, decay=0.0
)


def pose(recipe: BpRecipe, samples: Samples) -> tuple[Problem, Scaling]:
    """Pick the recipe's inputs out of the samples, and scale them."""
    inputs = samples.columns(recipe.inputs)
    low, high = inputs.min(axis=0), inputs.max(axis=0)
    scaling = Scaling(low, np.where(high > low, high, low + 1))
    shape = Shape(len(recipe.inputs), recipe.hidden, samples.targets.shape[1])
    return Problem(shape, scaling.apply(inputs), samples.targets), scaling
