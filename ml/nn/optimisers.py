"""Levenberg-Marquardt, the plain gradient descent that it is compared with, and descent with momentum."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ml.nn.network import Array, Network, Shape

TARGET_ERROR = 1e-6
BETA = 0.3
FIRST_DAMPING, LEAST_DAMPING, MOST_DAMPING = 1e-2, 1e-12, 1e10
MOMENTUM, FIRST_RATE, RATE_UP, RATE_DOWN, MOST_RISE = 0.9, 0.01, 1.05, 0.7, 1.04
LEAST_GRADIENT = 1e-5


class Problem(NamedTuple):
    """A network's shape, and the samples that it is to fit."""

    shape: Shape
    inputs: Array
    targets: Array

    def residuals(self, weights: Array) -> Array:
        return Network.from_weights(self.shape, weights).predict(self.inputs) - self.targets

    def error(self, weights: Array) -> float:
        """The mean squared error."""
        residuals = self.residuals(weights)
        return float(np.vdot(residuals, residuals)) / residuals.size

    def normal_equations(self, weights: Array) -> tuple[Array, Array]:
        """JᵀJ and Jᵀe, where J is the Jacobian of the residuals e.

        An output's rows of J are one shared matrix with its columns rescaled, so the large product
        is taken once and not once per output.
        """
        inputs, hidden, outputs = self.shape
        network = Network.from_weights(self.shape, weights)
        activations = network.activations(self.inputs)
        split, count = (inputs + 1) * hidden, len(activations)
        shared = np.ones((count, split + hidden + 1))  # Filled in place: it is most of training's memory.
        slopes = shared[:, :split].reshape(count, inputs + 1, hidden)
        np.multiply(np.c_[self.inputs, np.ones(count)][:, :, None], (1 - activations**2)[:, None], out=slopes)
        shared[:, split:-1] = activations
        products, gradients = shared.T @ shared, shared.T @ self.residuals(weights)

        curvature, gradient = np.zeros((len(weights), len(weights))), np.zeros(len(weights))
        for output in range(outputs):
            scale = np.r_[np.tile(network.output[:-1, output], inputs + 1), np.ones(hidden + 1)]
            places = np.r_[:split, split + output : len(weights) : outputs]
            curvature[np.ix_(places, places)] += products * np.outer(scale, scale)
            gradient[places] += gradients[:, output] * scale
        return curvature, gradient


class Fit(NamedTuple):
    weights: Array
    errors: list[float]
    """The mean squared error at the start and after each iteration."""


def levenberg_marquardt(
    problem: Problem, weights: Array, iterations: int = 500, decay: float = 0.0, target: float = TARGET_ERROR
) -> Fit:
    """Step by w ← w - (JᵀJ + μI)⁻¹ Jᵀe until the target error is met or no step lowers the error.

    `decay` times the sum of the squared weights is added to the error, which keeps the fit smooth.
    """
    penalty, identity = decay * problem.targets.size, np.eye(len(weights))
    damping, errors = FIRST_DAMPING, [problem.error(weights)]
    while len(errors) <= iterations and errors[-1] > target:
        curvature, gradient = problem.normal_equations(weights)
        cost = errors[-1] + decay * weights @ weights
        while True:
            step = np.linalg.solve(curvature + (damping + penalty) * identity, gradient + penalty * weights)
            trial = weights - step
            error = problem.error(trial)
            if error + decay * trial @ trial < cost:
                break
            damping /= BETA
            if damping > MOST_DAMPING:
                return Fit(weights, errors)
        weights, damping = trial, max(damping * BETA, LEAST_DAMPING)
        errors.append(error)
    return Fit(weights, errors)


def gradient_descent(
    problem: Problem, weights: Array, iterations: int = 500, rate: float = 0.001, target: float = TARGET_ERROR
) -> Fit:
    """Full-batch descent on half the summed squared error."""
    errors = [problem.error(weights)]
    while len(errors) <= iterations and errors[-1] > target:
        weights = weights - rate * problem.normal_equations(weights)[1]
        errors.append(problem.error(weights))
    return Fit(weights, errors)


def adaptive_descent(
    error_and_gradient: Callable[[Array], tuple[Array, Array]], weights: Array, iterations: int, target: float
) -> tuple[Array, Array]:
    """Descent with momentum and an adaptive rate, as MATLAB's `traingdx` with its default constants.

    A step that lowers the error raises the rate. One that raises it by over 4 % lowers the rate and is
    dropped, with the momentum. Each row of `weights` descends by itself. Returns the weights and errors.
    """
    error, gradient = error_and_gradient(weights)
    rate, step = np.full(error.shape, FIRST_RATE), np.zeros_like(weights)
    for _ in range(iterations):
        going = (error > target) & (np.vecdot(gradient, gradient) > LEAST_GRADIENT**2)
        if not going.any():
            break
        step = MOMENTUM * (step - rate[..., None] * gradient)
        trial = weights + step
        trial_error, trial_gradient = error_and_gradient(trial)
        kept = going & (trial_error <= MOST_RISE * error)
        rate *= np.where(kept, np.where(trial_error < error, RATE_UP, 1), RATE_DOWN)
        trial[~kept], trial_gradient[~kept], step[~kept] = weights[~kept], gradient[~kept], 0
        weights, gradient, error = trial, trial_gradient, np.where(kept, trial_error, error)
    return weights, error
