"""The GA-LM-BP paper's experiment: three ways to fit its 3-13-3 network to 36 samples."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ml.datasets.recording import FIRES, Recording
from ml.datasets.samples import Samples, smoky_readings
from ml.models.bp.training import PAPER, pose
from ml.nn.genetic import WEIGHT_RANGE, evolve
from ml.nn.network import Network
from ml.nn.optimisers import TARGET_ERROR, Fit, gradient_descent, levenberg_marquardt

TRAINING, TEST = (12, 12, 12), (3, 3, 4)
"""Samples of flaming, smouldering and cooking."""


class Run(NamedTuple):
    errors: list[float]
    test_error: float
    """The largest difference between an output and its target."""
    test_accuracy: float


class Summary(Struct):
    """Errors and iterations are medians over the runs."""

    runs: int
    first_error: float
    last_error: float
    reached_target: int
    iterations_to_target: float | None
    largest_test_error: float
    test_accuracy: float


def compare_optimisers(recordings: Sequence[Recording], seeds: Sequence[int]) -> dict[str, list[Run]]:
    """A seed picks the samples, which the three methods share. The test samples are from the last group."""
    last = max(recording.group for recording in recordings)
    training_pools = _pools([recording for recording in recordings if recording.group != last])
    test_pools = _pools([recording for recording in recordings if recording.group == last])
    runs: dict[str, list[Run]] = {}
    for seed in seeds:
        random = np.random.default_rng(seed)
        problem, scaling = pose(PAPER, _draw(training_pools, TRAINING, random))
        test = _draw(test_pools, TEST, random)
        start = random.uniform(-WEIGHT_RANGE, WEIGHT_RANGE, problem.shape.size)
        fits: dict[str, Fit] = {
            "Gradient descent": gradient_descent(problem, start),
            "LM": levenberg_marquardt(problem, start),
            "GA + LM": levenberg_marquardt(problem, evolve(problem, seed)),
        }
        for method, fit in fits.items():
            network = Network.from_weights(problem.shape, fit.weights)
            outputs = network.predict(scaling.apply(test.columns(PAPER.inputs))).clip(0, 1)
            correct = outputs.argmax(axis=1) == test.targets.argmax(axis=1)
            run = Run(fit.errors, float(abs(outputs - test.targets).max()), float(correct.mean()))
            runs.setdefault(method, []).append(run)
    return runs


def summarise(runs: Sequence[Run]) -> Summary:
    reached = [len(run.errors) - 1 for run in runs if run.errors[-1] <= TARGET_ERROR]
    return Summary(
        runs=len(runs),
        first_error=median(run.errors[0] for run in runs),
        last_error=median(run.errors[-1] for run in runs),
        reached_target=len(reached),
        iterations_to_target=median(reached) if reached else None,
        largest_test_error=median(run.test_error for run in runs),
        test_accuracy=sum(run.test_accuracy for run in runs) / len(runs),
    )


def _pools(recordings: Sequence[Recording]) -> list[list[list[float]]]:
    pools: list[list[list[float]]] = [[] for _ in range(len(FIRES) + 1)]
    for recording in recordings:
        pools[recording.target] += smoky_readings(recording.log, recording.is_fire)
    return pools


def _draw(pools: list[list[list[float]]], counts: Sequence[int], random: np.random.Generator) -> Samples:
    drawn = [random.choice(pool, count, replace=False) for pool, count in zip(pools, counts, strict=True)]
    return Samples(np.vstack(drawn), np.repeat(np.eye(len(counts)), counts, axis=0))
