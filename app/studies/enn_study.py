"""The ENN paper's experiment against a 3-8-3 BP network, and an ENN's weights as readable ranges."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import sinh
from statistics import mean, median
from time import thread_time

import numpy as np
from msgspec import Struct

from app.studies.sheets import Sheet, figure
from ml.datasets.recording import Recording
from ml.models.enn.model import LEVELS, EnnModel, Levels
from ml.models.enn.training import ENN, TARGET_ERROR_RATE, learn
from ml.nn.network import Array, Network, Shape
from ml.nn.optimisers import Problem, gradient_descent, levenberg_marquardt

SAMPLES = 100
BP_SHAPE = Shape(3, 8, 3)
MOST_BP_STEPS = 500

Fitted = tuple[Callable[[Array], Levels], int]
"""A classifier, and the passes over the samples that its training made."""

_READABLE: dict[str, tuple[str, Callable[[float], float]]] = {
    "temperature_trend": ("Warming over 40 s, C", lambda value: 0.2 * sinh(value)),
    "smoke": ("Smoke, %/m", lambda value: value),
    "co_with_smoke": ("CO that came with the smoke, ppm", lambda value: 2 * sinh(value)),
}
"""Each undoes what `Air.features` does."""


class Trial(Struct):
    training_accuracy: float
    test_accuracy: float
    steps: float
    milliseconds: float


def compare_with_bp(recordings: Sequence[Recording], seeds: Sequence[int]) -> dict[str, Trial]:
    """For each seed and group, fit 100 samples of the other groups and test on that group's samples."""
    methods = {
        "ENN": _fit_enn,
        "3-8-3, gradient descent": _fit_by_descent,
        "3-8-3, Levenberg-Marquardt": _fit_by_marquardt,
    }
    trials = defaultdict(list)
    for seed in seeds:
        random = np.random.default_rng(seed)
        for group in sorted({each.group for each in recordings}):
            inputs, levels = ENN.draw([each for each in recordings if each.group != group], random)
            few = random.permutation(len(inputs))[:SAMPLES]
            training = inputs[few], levels[few]
            test = ENN.draw([each for each in recordings if each.group == group], random)
            for name, fit in methods.items():
                started = thread_time()
                classify, steps = fit(*training, random)
                milliseconds = 1000 * (thread_time() - started)
                accuracies = (float(np.mean(classify(given) == truth)) for given, truth in (training, test))
                trials[name].append((*accuracies, steps, milliseconds))
    summaries = {}
    for name, each in trials.items():
        on_training, on_test, all_steps, times = zip(*each, strict=True)
        summaries[name] = Trial(mean(on_training), mean(on_test), median(all_steps), median(times))
    return summaries


def trial_table(trials: dict[str, Trial]) -> Sheet:
    return Sheet(
        f"The ENN paper's experiment: {SAMPLES} training samples, tested on another group",
        ("Network", "Training correct", "Test correct", "Steps", "Time, ms"),
        [
            (
                name,
                f"{trial.training_accuracy:.1%}",
                f"{trial.test_accuracy:.1%}",
                figure(trial.steps, 0),
                figure(trial.milliseconds, 0),
            )
            for name, trial in trials.items()
        ],
        "Accuracies are means, and steps and times are medians. A step is one pass over the samples.",
    )


def readable_ranges(model: EnnModel) -> dict[str, dict[str, list[float]]]:
    """For each level and input, the lower and the upper weight in the sensor's own unit."""
    low, high = model.scaling
    bounds = np.stack([low + weights * (high - low) for weights in model.ranges], axis=-1).tolist()
    inputs = [_READABLE.get(name, (name, float)) for name in model.inputs]
    return {
        level: {heading: list(map(undo, pair)) for (heading, undo), pair in zip(inputs, row, strict=True)}
        for level, row in zip(LEVELS, bounds, strict=True)
    }


def range_table(ranges: dict[str, dict[str, list[float]]]) -> Sheet:
    return Sheet(
        "The ENN's weights",
        ("Danger", *ranges[LEVELS[0]]),
        [
            (level, *(f"{lower:.2f} to {upper:.2f}" for lower, upper in row.values()))
            for level, row in ranges.items()
        ],
        "A reading gets the level whose ranges it is nearest to, counted in their widths.",
    )


def _fit_enn(inputs: Array, levels: Levels, random: np.random.Generator) -> Fitted:
    ranges, passes = learn(inputs, levels, random)
    return ranges.nearest, passes


def _fit_by_descent(inputs: Array, levels: Levels, random: np.random.Generator) -> Fitted:
    fit = gradient_descent(*_pose(inputs, levels, random), MOST_BP_STEPS, 0.002, TARGET_ERROR_RATE)
    return _classifier(fit.weights), len(fit.errors) - 1


def _fit_by_marquardt(inputs: Array, levels: Levels, random: np.random.Generator) -> Fitted:
    fit = levenberg_marquardt(*_pose(inputs, levels, random), MOST_BP_STEPS, 0.0, TARGET_ERROR_RATE)
    return _classifier(fit.weights), len(fit.errors) - 1


def _pose(inputs: Array, levels: Levels, random: np.random.Generator) -> tuple[Problem, Array]:
    return Problem(BP_SHAPE, inputs, np.eye(len(LEVELS))[levels]), random.uniform(-1, 1, BP_SHAPE.size)


def _classifier(weights: Array) -> Callable[[Array], Levels]:
    network = Network.from_weights(BP_SHAPE, weights)
    return lambda inputs: network.predict(inputs).argmax(axis=1)
