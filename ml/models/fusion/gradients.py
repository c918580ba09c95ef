"""The gradients that train the networks of `networks.py`.

They are written out because a library that derives them takes more memory than all the rest of training.
"""

import numpy as np

from ml.models.fusion.networks import CHANGES, lstm_inputs
from ml.nn.lstm import Tensor, Weights
from ml.nn.lstm_gradient import lstm_gradient

LEAST_EXPONENT = -30.0
"""Far below it come subnormal numbers, which change nothing and are slow to multiply."""


def forecast_gradient(lstm: Weights, windows: Tensor, future: Tensor) -> Weights:
    """Give the gradient of the forecast's mean squared error, in units of `CHANGES`."""
    changes = (future - windows[:, -1]) / CHANGES
    return lstm_gradient(lstm, lstm_inputs(windows), lambda outputs: 2 * (outputs - changes) / changes.size)


def classifier_gradient(weights: Weights, inputs: Tensor, targets: Tensor) -> Weights:
    """Give the gradient of the members' mean cross-entropy.

    Arrays here are (members, units, rows), since NumPy is slow along a short last axis.
    """
    below: Weights = {}
    gradient: Weights = {}

    def forward(name: str, values: Tensor) -> Tensor:
        below[name] = values
        sums = weights[name].mT @ values
        sums += weights[f"{name}_bias"].mT
        return sums

    def record(name: str, at_sums: Tensor) -> None:
        gradient[name], gradient[f"{name}_bias"] = below[name] @ at_sums.mT, _over_rows(at_sums).mT

    names = [name for name in ("hidden0", "hidden1", "link") if name in weights]
    values, sigmoids = np.ascontiguousarray(inputs.T), {}
    for name in names:
        values = forward(name, values)
        if name != "link":
            sigmoids[name] = _sigmoid_in_place(values)
    if "centres" in weights:
        points, centres, sharpness = values, weights["centres"], np.exp(weights["log_sharpness"]).mT
        lengths = (points**2).sum(axis=-2, keepdims=True) + (centres**2).sum(axis=-1, keepdims=True)
        exponents = (2 * centres @ points - lengths) * sharpness
        values = np.exp(np.maximum(exponents, LEAST_EXPONENT))
    scores = forward("output", values)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))

    slope = (odds / odds.sum(axis=1, keepdims=True) - targets.T) / (len(odds) * len(targets))
    record("output", slope)
    slope = weights["output"] @ slope
    if "centres" in weights:
        slope *= values
        gradient["log_sharpness"] = np.vecdot(slope, exponents)[:, None]
        slope *= 2 * sharpness
        gradient["centres"] = slope @ points.mT - _over_rows(slope) * centres
        slope = centres.mT @ slope - slope.sum(axis=1, keepdims=True) * points
    for name in reversed(names):
        if name in sigmoids:
            slope *= sigmoids[name]
            slope *= 1 - sigmoids[name]
        record(name, slope)
        if name != names[0]:
            slope = weights[name] @ slope
    return gradient


def _sigmoid_in_place(values: Tensor) -> Tensor:
    values *= 0.5
    np.tanh(values, out=values)
    values *= 0.5
    values += 0.5
    return values


def _over_rows(values: Tensor) -> Tensor:
    """Sum over the last axis, as a product, which is several times as fast."""
    return values @ np.ones((values.shape[-1], 1), values.dtype)
