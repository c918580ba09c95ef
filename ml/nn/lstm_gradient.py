"""Back-propagation through time for the network of `lstm.py`, in NumPy.

Arrays here are (steps, units, sequences), so that each gate's values lie together in memory.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ml.nn.lstm import Tensor, Weights


class _Layer(NamedTuple):
    """What a layer's forward pass leaves for its backward pass."""

    inputs: Tensor
    gates: Tensor
    """By step: the input, forget and output gates, and the candidates."""
    cells: Tensor
    hidden: Tensor


def lstm_gradient(weights: Weights, sequences: Tensor, slope_at: Callable[[Tensor], Tensor]) -> Weights:
    """Give a loss's gradient. `slope_at` gives its derivative at the outputs of `run_lstm`."""
    layers: list[_Layer] = []
    values = np.ascontiguousarray(sequences.transpose(1, 2, 0))
    while f"recurrent{len(layers)}" in weights:
        own = (weights[f"{name}{len(layers)}"] for name in ("input", "recurrent", "bias"))
        layers.append(_forward(values, *own))
        values = layers[-1].hidden

    at_outputs = slope_at(values[-1].T @ weights["output"] + weights["output_bias"])
    gradient = {"output": values[-1] @ at_outputs, "output_bias": at_outputs.sum(axis=0)}
    at_hidden = np.zeros_like(values)
    at_hidden[-1] = weights["output"] @ at_outputs.T
    for number, layer in reversed(list(enumerate(layers))):
        at_sums = _backward(layer, weights[f"recurrent{number}"], at_hidden)
        gradient[f"input{number}"] = (layer.inputs @ at_sums.mT).sum(axis=0)
        gradient[f"recurrent{number}"] = (layer.hidden[:-1] @ at_sums[1:].mT).sum(axis=0)
        gradient[f"bias{number}"] = at_sums.sum(axis=0).sum(axis=1)
        at_hidden = weights[f"input{number}"] @ at_sums
    return gradient


def _forward(inputs: Tensor, input_weights: Tensor, recurrent: Tensor, bias: Tensor) -> _Layer:
    sums = input_weights.T @ inputs
    sums += bias[:, None]
    gates = sums.reshape(len(sums), 4, len(recurrent), -1)
    cells, hidden = np.empty_like(gates[:, 0]), np.empty_like(gates[:, 0])
    for step, each in enumerate(gates):
        if step:
            sums[step] += recurrent.T @ hidden[step - 1]
        each[:3] *= 0.5  # In place, three sigmoids and the candidates' tanh.
        np.tanh(each, out=each)
        each[:3] *= 0.5
        each[:3] += 0.5
        admit, keep, show, candidate = each
        cells[step] = keep * cells[step - 1] + admit * candidate if step else admit * candidate
        hidden[step] = show * np.tanh(cells[step])
    return _Layer(inputs, gates, cells, hidden)


def _backward(layer: _Layer, recurrent: Tensor, at_hidden: Tensor) -> Tensor:
    """Give the derivatives at the gates' sums. They overwrite the gates, and `at_hidden` is added to."""
    at_sums = layer.gates.reshape(len(layer.gates), 4 * len(recurrent), -1)
    at_cell = np.zeros_like(at_hidden[0])
    for step in reversed(range(len(at_sums))):
        admit, keep, show, candidate = layer.gates[step]
        squashed, shown = np.tanh(layer.cells[step]), at_hidden[step] * show
        at_cell += shown * (1 - squashed**2)
        admitted, at_cell = at_cell * admit, at_cell * keep
        np.multiply(admitted * candidate, 1 - admit, out=admit)
        np.multiply(at_cell * (layer.cells[step - 1] if step else 0), 1 - keep, out=keep)
        np.multiply(shown * squashed, 1 - show, out=show)
        np.multiply(admitted, 1 - candidate**2, out=candidate)
        if step:
            at_hidden[step - 1] += recurrent @ at_sums[step]
    return at_sums
