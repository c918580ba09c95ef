import random

import numpy as np
import pytest

from ml.nn.genetic import evolve
from ml.nn.network import Network, Shape
from ml.nn.optimisers import TARGET_ERROR, Problem, gradient_descent, levenberg_marquardt

SHAPE = Shape(3, 13, 3)


@pytest.fixture
def problem():
    inputs = np.random.default_rng(0).random((20, 3))
    return Problem(SHAPE, inputs, np.eye(3)[inputs.argmax(axis=1)])


def some_weights(seed):
    return np.random.default_rng(seed).uniform(-1, 1, SHAPE.size)


def test_the_normal_equations_match_a_numerical_jacobian(problem):
    weights, nudges = some_weights(1), np.eye(SHAPE.size) * 1e-6
    jacobian = np.array(
        [(problem.residuals(weights + n) - problem.residuals(weights - n)).ravel() / 2e-6 for n in nudges]
    ).T
    curvature, gradient = problem.normal_equations(weights)
    assert curvature == pytest.approx(jacobian.T @ jacobian, abs=1e-5)
    assert gradient == pytest.approx(jacobian.T @ problem.residuals(weights).ravel(), abs=1e-5)


def test_levenberg_marquardt_reaches_the_target_where_gradient_descent_does_not(problem):
    errors = levenberg_marquardt(problem, some_weights(1)).errors
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] <= TARGET_ERROR
    descent = gradient_descent(problem, some_weights(1)).errors
    assert 0.01 < descent[-1] < descent[0]


def test_the_genetic_algorithm_beats_random_starts(problem):
    assert problem.error(evolve(problem, seed=0)) < min(
        problem.error(some_weights(seed)) for seed in range(50)
    )


def test_the_genetic_algorithm_is_seeded_and_leaves_the_global_generator_alone(problem):
    before = random.getstate()
    assert (evolve(problem, seed=3) == evolve(problem, seed=3)).all()
    assert random.getstate() == before


def test_an_average_of_networks_gives_their_mean_output(problem):
    members = [Network.from_weights(SHAPE, some_weights(seed)) for seed in range(3)]
    mean = np.mean([member.predict(problem.inputs) for member in members], axis=0)
    assert Network.average(members).predict(problem.inputs) == pytest.approx(mean)
