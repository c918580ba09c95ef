import numpy as np
import pytest

from ml.nn.network import LogisticNetwork, Shape
from ml.nn.optimisers import adaptive_descent

SHAPE = Shape(6, 25, 1)
RANDOM = np.random.default_rng(0)
INPUTS, TARGETS, SHARES = RANDOM.random((9, 6)), RANDOM.uniform(0.2, 0.8, (9, 1)), np.full((9, 1), 1 / 9)
WEIGHTS = RANDOM.uniform(-0.3, 0.3, (2, SHAPE.size))


def error_and_gradient(weights):
    return LogisticNetwork.from_weights(SHAPE, weights).backpropagate(INPUTS, TARGETS, SHARES)


def test_the_hidden_layer_is_logistic_and_the_output_tanh():
    hidden, output = network = LogisticNetwork.from_weights(SHAPE, WEIGHTS[0])
    activations = 1 / (1 + np.exp(-INPUTS @ hidden[:-1] - hidden[-1]))

    assert network.predict(INPUTS) == pytest.approx(np.tanh(activations @ output[:-1] + output[-1]))


def test_the_gradient_matches_a_numerical_one():
    nudges = np.eye(SHAPE.size) * 1e-6
    above, below = (error_and_gradient(WEIGHTS[1] + each)[0] for each in (nudges, -nudges))

    assert error_and_gradient(WEIGHTS)[1][1] == pytest.approx((above - below) / 2e-6, abs=1e-7)


def test_nine_years_of_noise_are_learnt_by_heart_and_each_start_descends_alone():
    weights, errors = adaptive_descent(error_and_gradient, WEIGHTS, 10_000, 1e-4)
    alone, _ = adaptive_descent(error_and_gradient, WEIGHTS[:1], 10_000, 1e-4)

    assert (errors <= 1e-4).all()
    assert errors == pytest.approx(error_and_gradient(weights)[0])
    assert alone[0] == pytest.approx(weights[0], abs=1e-6)
