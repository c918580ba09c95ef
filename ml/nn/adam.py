"""Adam with weight decay, in NumPy, for a model that gives its own gradient."""

from collections.abc import Callable, Sequence
from math import cos, pi, sqrt

import numpy as np

from ml.nn.lstm import Tensor, Weights

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8
LONGEST_GRADIENT = 1.0


def adam(
    gradient_of: Callable[..., Weights],
    start: Weights,
    columns: Sequence[Tensor],
    random: np.random.Generator,
    *,
    steps: int,
    batch: int,
    rate: float,
    decay: float = 0.0,
) -> Weights:
    """Descend `gradient_of(weights, *columns)` on random batches of rows, in single precision."""
    flat = np.concatenate([each.ravel() for each in start.values()], dtype=np.float32)
    views = np.split(flat, np.cumsum([each.size for each in start.values()])[:-1])
    weights = {name: view.reshape(start[name].shape) for name, view in zip(start, views, strict=True)}
    mean, square = np.zeros_like(flat), np.zeros_like(flat)
    for step in range(steps):
        rows = random.integers(len(columns[0]), size=batch)
        parts = gradient_of(weights, *(column.take(rows, axis=0) for column in columns))
        gradient = np.concatenate([parts[name].ravel() for name in weights])
        gradient /= max(sqrt(gradient @ gradient) / LONGEST_GRADIENT, 1.0)
        mean += (1 - BETA1) * (gradient - mean)
        square += (1 - BETA2) * (gradient**2 - square)
        mean_share, square_share = 1 - np.array([BETA1, BETA2], np.float32) ** (step + 1)
        direction = mean / mean_share / (np.sqrt(square / square_share) + EPSILON)
        flat -= rate * _share(step, steps) * (direction + decay * flat)
    return weights


def _share(step: int, steps: int) -> float:
    """Give the share of the full rate, which climbs for a twentieth of the steps and then falls to zero.

    >>> [_share(step, 200) for step in (0, 5, 10, 105, 200)]
    [0.0, 0.5, 1.0, 0.5, 0.0]
    """
    warm_up = steps // 20
    return step / warm_up if step < warm_up else (1 + cos(pi * (step - warm_up) / (steps - warm_up))) / 2
