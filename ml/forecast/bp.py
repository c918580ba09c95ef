"""The paper's BP network: one year's factors in, the next year's target out.

Source: Yang Zhou, Chinese People's Armed Police Force Academy.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ml.forecast.baselines import carried_forward
from ml.forecast.yearly import Yearly
from ml.nn.network import Array, LogisticNetwork, Shape
from ml.nn.optimisers import adaptive_descent

HIDDEN, STARTS, MOST_STEPS, TARGET_ERROR = 25, 3, 10_000, 1e-4
MOST_SAMPLES = 200
MOST_WORK = 6_000_000
"""Networks times samples times steps. It bounds the time, and unlike a timer it repeats exactly."""
MARGIN = 0.2
"""The known targets span 0.2 to 0.8, which leaves the tanh output room for a record year."""


class Trained(NamedTuple):
    forecasts: Array
    """By year and region, each from a network that saw only earlier years. NaN where not asked for."""
    fit: Array
    """What the last network makes of the years that it was trained on."""


def train(table: Yearly, years: Sequence[int], seed: int = 0) -> Trained:
    """Train a network for each of these positions in the table's years, and all regions share it."""
    factors = carried_forward(_with_shares(table))
    shape = Shape(factors.shape[-1], HIDDEN, 1)
    samples = [_samples(factors[:year], table.target[:year]) for year in years]
    most = max(len(each) for each in samples)
    stacked, shares = np.zeros((len(years), 1, most, shape.inputs + 1)), np.zeros((len(years), 1, most, 1))
    for i, each in enumerate(samples):
        stacked[i, 0, : len(each)], shares[i, 0, : len(each)] = each, 1 / max(len(each), 1)
    inputs, targets = stacked[..., :-1].copy(), stacked[..., -1:].copy()

    starts = np.random.default_rng(seed).uniform(-1, 1, (STARTS, shape.size))
    starts[:, -HIDDEN - 1 :] /= HIDDEN  # Or the tanh output would start saturated.
    weights, errors = adaptive_descent(
        lambda weights: LogisticNetwork.from_weights(shape, weights).backpropagate(inputs, targets, shares),
        np.tile(starts, (len(years), 1, 1)),
        min(MOST_STEPS, MOST_WORK // (len(years) * STARTS * most)),
        TARGET_ERROR,
    )

    forecasts, fit = np.full((2, len(table.years) + 1, len(table.regions)), np.nan)
    for year, candidates, error in zip(years, weights, errors, strict=True):
        network = LogisticNetwork.from_weights(shape, candidates[error.argmin()])
        outputs = np.array([network.predict(each)[:, 0] for each in _indices(factors[:year])])
        low, span = _bounds(table.target[:year])
        fit[1 : year + 1] = np.maximum(0, low + span * (outputs - MARGIN) / (1 - 2 * MARGIN))
        forecasts[year] = fit[year]
    return Trained(forecasts, fit[:-1])


def _with_shares(table: Yearly) -> Array:
    """Where `all_fires` stands beside `fires`, the network reads the paper's index: their ratio."""
    values = table.values.copy()
    for part, name in enumerate(table.factors):
        if f"all_{name}" in table.factors:
            whole = values[..., table.factors.index(f"all_{name}")]
            whole[:] = table.values[..., part] / np.where(whole > 0, whole, np.nan)
    return values


def _bounds(past: Array) -> tuple[Array, Array]:
    low = np.fmin.reduce(past)
    return low, np.fmax.reduce(past) - low


def _indices(past: Array) -> Array:
    """Scaled to [0, 1] within each region. What is unknown or has never changed is 0.5."""
    low, span = _bounds(past)
    return np.nan_to_num((past - low) / np.where(span > 0, span, np.nan), nan=0.5)


def _samples(factors: Array, target: Array) -> Array:
    """The latest rows of a year's indices followed by the next year's target."""
    targets = MARGIN + (1 - 2 * MARGIN) * _indices(target)
    rows = np.concatenate([_indices(factors)[:-1], targets[1:, :, None]], axis=-1)
    usable: Array = rows[~np.isnan(factors[:-1, :, 0] + target[1:])]
    return usable[-MOST_SAMPLES:]
