"""Stacked LSTM layers with a linear output."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

Tensor = Any
"""A NumPy array of any shape and precision."""
Weights = dict[str, Tensor]


def sigmoid(values: Tensor) -> Tensor:
    """By way of tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def new_lstm(inputs: int, units: Sequence[int], outputs: int, random: "np.random.Generator") -> Weights:
    """Starting weights. A layer's columns are its input, forget and output gates, then its candidates."""
    weights = {}
    for layer, (below, width) in enumerate(pairwise((inputs, *units))):
        weights[f"input{layer}"] = random.normal(0, below**-0.5, (below, 4 * width))
        weights[f"recurrent{layer}"] = random.normal(0, 0.5 * width**-0.5, (width, 4 * width))
        weights[f"bias{layer}"] = np.repeat([0.0, 1.0, 0.0, 0.0], width)  # It starts out remembering.
    return weights | {"output": np.zeros((units[-1], outputs)), "output_bias": np.zeros(outputs)}


def run_lstm(weights: Weights, sequences: Tensor) -> Tensor:
    """A row of outputs for each of (sequences, steps, inputs).

    >>> run_lstm(new_lstm(3, (50, 100), 2, np.random.default_rng(0)), np.ones((5, 8, 3))).shape
    (5, 2)
    """
    steps = sequences.swapaxes(0, 1)
    for layer in range(sum(name.startswith("recurrent") for name in weights)):
        driven = steps @ weights[f"input{layer}"] + weights[f"bias{layer}"]
        steps = _run_layer(weights[f"recurrent{layer}"], driven)
    return steps[-1] @ weights["output"] + weights["output_bias"]


def _run_layer(recurrent: Tensor, driven: Tensor) -> Tensor:
    width, outputs = len(recurrent), []
    hidden = cell = np.zeros_like(driven[0, :, :width])
    for drive in driven:
        sums = drive + hidden @ recurrent
        gates = sigmoid(sums[:, : 3 * width])
        cell = gates[:, width : 2 * width] * cell + gates[:, :width] * np.tanh(sums[:, 3 * width :])
        hidden = gates[:, 2 * width :] * np.tanh(cell)
        outputs.append(hidden)
    return np.array(outputs)
