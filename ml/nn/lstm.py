"""Stacked LSTM layers with a linear output. NumPy serves and JAX trains this same code."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

Tensor = Any
"""A NumPy or a JAX array."""
Weights = dict[str, Tensor]


class Backend(NamedTuple):
    xp: ModuleType
    scan: Callable[..., tuple[Any, Tensor]]
    """Carries a state along the first axis, as `jax.lax.scan` does."""


def _scan(step: Callable[[Any, Tensor], tuple[Any, Tensor]], state: Any, steps: Tensor) -> tuple[Any, Tensor]:
    outputs = []
    for each in steps:
        state, output = step(state, each)
        outputs.append(output)
    return state, np.array(outputs)


NUMPY = Backend(np, _scan)


def sigmoid(values: Tensor, xp: ModuleType) -> Tensor:
    """By way of tanh, which cannot overflow."""
    return 0.5 + 0.5 * xp.tanh(0.5 * values)


def new_lstm(inputs: int, units: Sequence[int], outputs: int, random: "np.random.Generator") -> Weights:
    """Starting weights. A layer's columns are its input, forget and output gates, then its candidates."""
    weights = {}
    for layer, (below, width) in enumerate(pairwise((inputs, *units))):
        weights[f"input{layer}"] = random.normal(0, below**-0.5, (below, 4 * width))
        weights[f"recurrent{layer}"] = random.normal(0, 0.5 * width**-0.5, (width, 4 * width))
        weights[f"bias{layer}"] = np.repeat([0.0, 1.0, 0.0, 0.0], width)  # It starts out remembering.
    return weights | {"output": np.zeros((units[-1], outputs)), "output_bias": np.zeros(outputs)}


def last_hidden(weights: Weights, sequences: Tensor, backend: Backend = NUMPY) -> Tensor:
    """The top layer's state after each of (sequences, steps, inputs)."""
    steps = sequences.swapaxes(0, 1)
    for layer in range(sum(name.startswith("recurrent") for name in weights)):
        driven = steps @ weights[f"input{layer}"] + weights[f"bias{layer}"]
        steps = _run_layer(weights[f"recurrent{layer}"], driven, backend)
    return steps[-1]


def run_lstm(weights: Weights, sequences: Tensor, backend: Backend = NUMPY) -> Tensor:
    """A row of outputs for each of (sequences, steps, inputs).

    >>> run_lstm(new_lstm(3, (50, 100), 2, np.random.default_rng(0)), np.ones((5, 8, 3))).shape
    (5, 2)
    """
    return last_hidden(weights, sequences, backend) @ weights["output"] + weights["output_bias"]


def _run_layer(recurrent: Tensor, driven: Tensor, backend: Backend) -> Tensor:
    xp, width = backend.xp, len(recurrent)

    def step(state: tuple[Tensor, Tensor], drive: Tensor) -> tuple[tuple[Tensor, Tensor], Tensor]:
        hidden, cell = state
        sums = drive + hidden @ recurrent
        gates = sigmoid(sums[:, : 3 * width], xp)
        cell = gates[:, width : 2 * width] * cell + gates[:, :width] * xp.tanh(sums[:, 3 * width :])
        hidden = gates[:, 2 * width :] * xp.tanh(cell)
        return (hidden, cell), hidden

    blank = xp.zeros_like(driven[0, :, :width])
    return backend.scan(step, (blank, blank), driven)[1]
