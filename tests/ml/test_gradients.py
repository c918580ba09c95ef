"""The written-out gradients, against the slopes of the code that serves."""

import numpy as np
import pytest

from ml.models.circuit import training as circuit
from ml.models.fusion.gradients import classifier_gradient, forecast_gradient
from ml.models.fusion.networks import CHANGES, Layout, forecast, log_odds, new_classifier
from ml.nn.adam import adam
from ml.nn.lstm import new_lstm


def assert_is_gradient(gradient_of, loss, start, random):
    weights = {name: each + random.normal(0, 0.2, each.shape) for name, each in start.items()}
    gradient = gradient_of(weights)
    assert gradient.keys() == weights.keys()
    for name, each in weights.items():
        nudge = random.normal(0, 1e-6, each.shape)
        rise = loss(weights | {name: each + nudge}) - loss(weights | {name: each - nudge})
        assert gradient[name].shape == each.shape, name
        assert 2 * np.vdot(gradient[name], nudge) == pytest.approx(rise, rel=1e-4, abs=1e-14), name


@pytest.mark.parametrize("units", [(5,), (5, 4)])
def test_the_forecasts_gradient(units):
    random = np.random.default_rng(0)
    windows, future = random.normal(0, 0.3, (9, 8, 3)), random.normal(0, 0.3, (9, 3))
    assert_is_gradient(
        lambda lstm: forecast_gradient(lstm, windows, future),
        lambda lstm: (((forecast(lstm, windows) - future) / CHANGES) ** 2).mean(),
        new_lstm(6, units, 3, random),
        random,
    )


@pytest.mark.parametrize("layout", [Layout((7, 5), 4, 6), Layout((7, 5), 4, 0), Layout((), 0, 6)], ids=str)
def test_the_classifiers_gradient(layout):
    random = np.random.default_rng(0)
    inputs, targets = random.normal(size=(11, 8)), np.eye(3)[random.integers(3, size=11)]
    assert_is_gradient(
        lambda weights: classifier_gradient(weights, inputs, targets),
        lambda weights: -(log_odds(weights, inputs) * targets).sum(axis=-1).mean(),
        new_classifier(layout, 2, inputs, random),
        random,
    )


def test_the_circuit_models_gradient():
    random = np.random.default_rng(0)
    changes, known = random.normal(0, 0.4, (9, 4)), random.random((9, 4))
    columns = random.normal(size=(9, 6, 5)), changes, known, *random.integers(2, size=(2, 9, 3))
    assert_is_gradient(
        lambda weights: circuit.gradient(weights, *columns),
        lambda weights: circuit.loss(weights, *columns),
        new_lstm(5, (4, 4), 7, random),
        random,
    )


def test_adam_finds_the_least_squares_fit():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(200, 2)).astype("f")
    columns = inputs, inputs @ np.array([3, -2], "f")

    def gradient(weights, rows, targets):
        return {"w": 2 * (rows @ weights["w"] - targets) @ rows / len(rows)}

    fitted = adam(gradient, {"w": np.zeros(2)}, columns, random, steps=400, batch=20, rate=0.1)
    assert fitted["w"] == pytest.approx([3, -2], abs=1e-3)
