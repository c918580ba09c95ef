"""Back-propagation (BP) networks with one hidden layer: tanh then linear, or logistic then tanh."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Shape(NamedTuple):
    inputs: int
    hidden: int
    outputs: int

    @property
    def size(self) -> int:
        """How many weights and biases there are.

        >>> Shape(3, 13, 3).size
        94
        """
        return (self.inputs + 1) * self.hidden + (self.hidden + 1) * self.outputs


class Network(NamedTuple):
    """Each layer has a column per unit, and its last row holds the biases."""

    hidden: Array
    output: Array

    @classmethod
    def from_weights(cls, shape: Shape, weights: Array) -> Self:
        split, layer = (shape.inputs + 1) * shape.hidden, (*weights.shape[:-1], -1)
        hidden, output = weights[..., :split], weights[..., split:]
        return cls(hidden.reshape(*layer, shape.hidden), output.reshape(*layer, shape.outputs))

    @classmethod
    def average(cls, members: Sequence[Self]) -> Self:
        """One wider network whose output is the mean of the members' outputs."""
        weights = [member.output[:-1] / len(members) for member in members]
        biases = np.mean([member.output[-1] for member in members], axis=0)
        return cls(np.hstack([member.hidden for member in members]), np.vstack([*weights, biases]))

    def activations(self, inputs: Array) -> Array:
        activations: Array = np.tanh(inputs @ self.hidden[:-1] + self.hidden[-1])
        return activations

    def predict(self, inputs: Array) -> Array:
        outputs: Array = self.activations(inputs) @ self.output[:-1] + self.output[-1]
        return outputs


class LogisticNetwork(Network):
    """A logistic hidden layer and tanh outputs. Leading axes hold a stack of networks, run at once."""

    def activations(self, inputs: Array) -> Array:
        # The logistic function, in a form that cannot overflow.
        halved = self.hidden / 2
        activations: Array = inputs @ halved[..., :-1, :]
        activations += halved[..., -1:, :]
        np.tanh(activations, out=activations)
        activations += 1
        activations /= 2
        return activations

    def predict(self, inputs: Array) -> Array:
        return self._outputs(self.activations(inputs))

    def backpropagate(self, inputs: Array, targets: Array, shares: Array) -> tuple[Array, Array]:
        """Each network's squared error, with each target counted by its share, and that error's gradient."""
        activations = self.activations(inputs)
        outputs = self._outputs(activations)
        residuals = outputs - targets
        at_output = 2 * shares * residuals * (1 - outputs**2)
        ones = np.ones((1, inputs.shape[-2]))
        parts = [activations.mT @ at_output, ones @ at_output]
        # In place: fetching memory for a stack's large arrays takes as long as the arithmetic.
        at_hidden = np.einsum("...so,...ho->...sh", at_output, self.output[..., :-1, :])
        at_hidden *= activations
        at_hidden *= np.subtract(1, activations, out=activations)
        parts = [inputs.mT @ at_hidden, ones @ at_hidden, *parts]
        gradient = np.concatenate([part.reshape(*part.shape[:-2], -1) for part in parts], axis=-1)
        return (shares * residuals**2).sum(axis=(-2, -1)), gradient

    def _outputs(self, activations: Array) -> Array:
        outputs: Array = np.tanh(activations @ self.output[..., :-1, :] + self.output[..., -1:, :])
        return outputs
