"""Trains the circuit model."""

from collections.abc import Callable
from hashlib import sha256
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from ml.datasets.recording import Log
from ml.models.circuit.cleaning import split_log
from ml.models.circuit.model import INPUTS, OUTPUTS, STEP, UNITS, CircuitModel, features, suspects
from ml.models.circuit.samples import Samples, draw_samples
from ml.models.circuit.signals import SIGNALS, Circuit
from ml.nn.adam import adam
from ml.nn.lstm import Tensor, Weights, new_lstm, run_lstm, sigmoid
from ml.nn.lstm_gradient import lstm_gradient

METHOD = "Two LSTM layers, trained by Adam on real voltage and current with simulated faults"
CREDITS = {
    "57304eb5f02beba19aeb90e3db803947df1e40304eeb32f5a5d1bb921a6d71e8": (
        "G. Hebrail and A. Berard, UCI Machine Learning Repository, doi:10.24432/C58K54, CC BY 4.0"
    )
}
"""For public logs, by the digest of their values."""
FORECAST_WEIGHT = 0.6
SIMULATED_WEIGHTS = np.array([0.3, 0.1, 0.1, 0.3], np.float32)
"""By signal: how much the forecast learns from a simulated minute, where a real one counts as 1."""
SMALL_MISS = 0.25
"""In steps. Beyond it the loss is linear, since most switching of loads cannot be foreseen."""


class Recipe(NamedTuple):
    episodes: int = 3600
    steps: int = 20_000
    batch: int = 120
    rate: float = 0.01
    starts: int = 2
    """The validation part picks the best of this many random starts."""

    def train(self, log: Log, circuit: Circuit, seed: int, starting: Callable[[str], None]) -> CircuitModel:
        """The same log and seed give the same model. The test part is never read."""
        starting("Cleaning the log and simulating circuits")
        split, random = split_log(log, circuit), np.random.default_rng(seed)
        training = _columns(draw_samples(split.training, self.episodes, random))
        validation = _columns(draw_samples(split.validation, self.episodes // 7 + 1, random))
        candidates = []
        for number in range(1, self.starts + 1):
            starting(f"Training from start {number} of {self.starts}")
            start = new_lstm(INPUTS, UNITS, OUTPUTS, random)
            candidates.append(
                adam(gradient, start, training, random, steps=self.steps, batch=self.batch, rate=self.rate)
            )
        return CircuitModel(min(candidates, key=lambda weights: loss(weights, *validation)))

    def provenance(self, log: Log, circuit: Circuit, seed: int) -> dict[str, Any]:
        """What it takes to train the same model again."""
        digest = sha256(b"".join(values.tobytes() for values in log.values())).hexdigest()
        return {
            "release": version("hearthwatch"),
            "method": METHOD,
            "recipe": self._asdict(),
            "seed": seed,
            "circuit": circuit,
            "log": f"{len(log['time'])} rows",
            "log_sha256": digest,
        } | ({"credit": CREDITS[digest]} if digest in CREDITS else {})


RECIPE = Recipe()


def _columns(samples: Samples) -> list[Tensor]:
    latest = samples.windows[:, -1]
    changes = (samples.following - latest) / STEP
    batches = np.array_split(samples.windows, 16)
    inputs = np.concatenate([features(batch).astype(np.float16) for batch in batches])
    known = ~np.isnan(changes) * np.where(samples.real[:, None], np.float32(1), SIMULATED_WEIGHTS)
    return [inputs, np.nan_to_num(changes), known, samples.faults.astype(np.float32), suspects(latest)]


def loss(
    weights: Weights, inputs: Tensor, changes: Tensor, known: Tensor, faults: Tensor, possible: Tensor
) -> float:
    """Give the forecast's Huber loss plus the faults' cross-entropy."""
    forecast, log_odds = np.hsplit(run_lstm(weights, inputs), [len(SIGNALS)])
    miss = abs(forecast - changes)
    small = np.minimum(miss, SMALL_MISS)
    huber, entropy = small * (miss - small / 2), np.logaddexp(0, log_odds) - faults * log_odds
    return float((FORECAST_WEIGHT * (huber * known).sum() + (entropy * possible).sum()) / len(inputs))


def gradient(
    weights: Weights, inputs: Tensor, changes: Tensor, known: Tensor, faults: Tensor, possible: Tensor
) -> Weights:
    """Give the gradient of `loss`."""

    def slope_at(outputs: Tensor) -> Tensor:
        forecast, log_odds = np.hsplit(outputs, [len(SIGNALS)])
        at_forecast = FORECAST_WEIGHT * (forecast - changes).clip(-SMALL_MISS, SMALL_MISS) * known
        slopes = at_forecast, (sigmoid(log_odds) - faults) * possible
        return np.hstack(slopes, dtype=outputs.dtype) / len(inputs)

    return lstm_gradient(weights, inputs.astype(weights["output"].dtype), slope_at)
