"""Trains a BP model: a genetic algorithm picks the starting weights, and Levenberg-Marquardt fits them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ml.datasets.kit_samples import draw_kit_samples
from ml.datasets.recording import Recording
from ml.datasets.samples import Samples, draw_samples
from ml.features.kits import INPUTS, Kit
from ml.models.bp.model import BpModel, Scaling
from ml.nn.genetic import evolve
from ml.nn.network import Network, Shape
from ml.nn.optimisers import Problem, levenberg_marquardt

GENETIC_SAMPLES = 200
"""The genetic algorithm only picks a start, so it is scored on this many of the samples."""
KIT_SETTINGS: dict[Kit, dict[str, Any]] = {
    "particles-co": {"hidden": 14, "samples": 24_000, "iterations": 35, "decay": 1e-6},
    "particles": {"hidden": 10, "samples": 16_000, "iterations": 35, "decay": 1e-6},
    "heat": {"hidden": 6, "samples": 6000, "iterations": 35},
}


class BpRecipe(NamedTuple):
    name: str
    inputs: tuple[str, ...]
    hidden: int
    members: int
    """How many networks are trained from different starts and averaged."""
    samples: int
    iterations: int
    decay: float
    kits: tuple[Kit, ...] = ("smoke",)
    """It trains a network for each. `inputs` are those of the smoke kit."""

    @property
    def method(self) -> str:
        return "genetic algorithm, then Levenberg-Marquardt, on the recordings and simulated alterations"

    @property
    def steps(self) -> int:
        return len(self.kits) * (1 + self.members)

    def train(self, recordings: Sequence[Recording], seed: int, starting: Callable[[str], None]) -> BpModel:
        model, *others = (self.train_kit(kit, recordings, seed, starting) for kit in self.kits)
        model.kits = dict(zip(self.kits[1:], others, strict=True))
        return model

    def train_kit(
        self, kit: Kit, recordings: Sequence[Recording], seed: int, starting: Callable[[str], None]
    ) -> BpModel:
        random = np.random.default_rng(seed)
        starting(f"The {kit} kit: making samples")
        if kit == "smoke":
            recipe, samples = self, draw_samples(recordings, self.samples, random)
        else:
            recipe = self._replace(inputs=INPUTS[kit], **KIT_SETTINGS[kit])
            samples = draw_kit_samples(kit, recordings, recipe.samples, random)
        problem, scaling = pose(recipe, samples)
        members = []
        for member in range(1, self.members + 1):
            starting(f"The {kit} kit, network {member} of {self.members}: genetic algorithm, then LM")
            few = random.permutation(len(problem.inputs))[:GENETIC_SAMPLES]
            start = evolve(
                Problem(problem.shape, problem.inputs[few], problem.targets[few]), int(random.integers(2**32))
            )
            fit = levenberg_marquardt(problem, start, min(self.iterations, recipe.iterations), recipe.decay)
            members.append(Network.from_weights(problem.shape, fit.weights))
        return BpModel(self.name, recipe.inputs, scaling, Network.average(members))


BP = BpRecipe(
    "bp",
    INPUTS["smoke"],
    hidden=14,
    members=3,
    samples=24_000,
    iterations=50,
    decay=3e-7,
    kits=tuple(INPUTS),
)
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
