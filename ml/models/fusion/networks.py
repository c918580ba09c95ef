"""The feature layer: the LSTM's forecast, and the RBF-BP network that judges it."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ml.nn.lstm import Tensor, Weights, run_lstm, sigmoid
from ml.nn.network import Array

HORIZON = 10.0
"""How far ahead the forecast is, in seconds."""
UNITS = np.array([0.3, 4.0, 3.0], dtype=np.float32)
"""°C, %/m and ppm that the LSTM sees as about 1."""
CHANGES = np.array([0.1, 0.1, 0.2], dtype=np.float32)
"""The usual change of each compressed signal over the horizon."""


def compress(levels: Array) -> Array:
    """Linear near zero and logarithmic beyond, since a fire's signals span orders of magnitude."""
    compressed: Array = np.arcsinh(levels / UNITS).astype(np.float32)
    return compressed


def expand(compressed: Array) -> Array:
    levels: Array = np.sinh(compressed) * UNITS
    return levels


def lstm_inputs(windows: Tensor) -> Tensor:
    """Each step of the compressed windows, and its change."""
    changes = np.arcsinh((windows[:, 1:] - windows[:, :-1]) / (CHANGES / 2))
    return np.concatenate([windows[:, 1:], changes], axis=2)


def forecast(lstm: Weights, windows: Tensor) -> Tensor:
    """The compressed levels to come, from compressed windows."""
    return windows[:, -1] + CHANGES * run_lstm(lstm, lstm_inputs(windows))


class Layout(NamedTuple):
    """With no `sigmoid` layers it is an RBF network alone, and with no `gaussian` units a BP network."""

    sigmoid: tuple[int, ...]
    link: int
    """How many outputs the BP network hands on."""
    gaussian: int


def new_classifier(layout: Layout, members: int, inputs: Array, random: "np.random.Generator") -> Weights:
    """Starting weights. Each array's first axis is the member."""
    weights, width = {}, inputs.shape[1]

    def add(name: str, below: int, units: int, gain: float) -> None:
        weights[name] = random.normal(0, gain * below**-0.5, (members, below, units))
        weights[f"{name}_bias"] = np.zeros((members, 1, units))

    for layer, (below, width) in enumerate(pairwise((inputs.shape[1], *layout.sigmoid))):
        add(f"hidden{layer}", below, width, 2.0)
    if layout.gaussian:
        if layout.sigmoid:
            add("link", width, layout.link, 1.0)
            width = layout.link
            weights["centres"] = random.normal(0, 1, (members, layout.gaussian, width))
        else:
            weights["centres"] = random.choice(inputs, (members, layout.gaussian))
        weights["log_sharpness"] = np.full((members, 1, layout.gaussian), -np.log(width))
        width = layout.gaussian
    add("output", width, 3, 1.0)
    return weights


def log_odds(weights: Weights, inputs: Tensor) -> Tensor:
    """The logarithms of P(flaming), P(smouldering) and P(no fire), as (members, rows, 3)."""

    def layer(name: str, values: Tensor) -> Tensor:
        return values @ weights[name] + weights[f"{name}_bias"]

    values = inputs
    for name in ("hidden0", "hidden1"):
        if name in weights:
            values = sigmoid(layer(name, values))
    if "link" in weights:
        values = layer("link", values)
    if "centres" in weights:
        centres = weights["centres"].swapaxes(1, 2)
        lengths = (values**2).sum(axis=-1, keepdims=True) + (centres**2).sum(axis=1, keepdims=True)
        values = np.exp((2 * values @ centres - lengths) * np.exp(weights["log_sharpness"]))
    scores = layer("output", values)
    scores = scores - scores.max(axis=-1, keepdims=True)
    return scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True))


def classify(weights: Weights, inputs: Array) -> Array:
    """The members' mean probabilities for each row."""
    probabilities: Array = np.exp(log_odds(weights, (inputs - weights["mean"]) / weights["spread"])).mean(
        axis=0
    )
    return probabilities
