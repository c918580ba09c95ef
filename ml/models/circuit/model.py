"""Two LSTM layers that read 32 minutes, predict the next, and give the probability of each fault.

After Zhao and Qin, Taiyuan Normal University. All values here are divided by `Circuit.bases`.
"""

import msgspec
import numpy as np
from numpy.typing import NDArray

from ml.models.circuit.signals import CABLE, CAUSES, CURRENT, SHOWN_BY, SIGNALS, WINDOW, Values
from ml.nn.lstm import Weights, run_lstm, sigmoid
from ml.nn.lstm_storage import StoredArray, pack, unpack

UNITS = (10, 10)
INPUTS, OUTPUTS = 13, len(SIGNALS) + len(CAUSES)

LOWEST, HIGHEST = np.array([[0.0, 0.85, 0.0, -0.3], [1.5, 1.15, 2.5, 1.5]], np.float32)
CENTRE, SPREAD = np.array([[0.2, 1.0, 0.5, 0.5], [0.25, 0.1, 0.4, 0.2]], np.float32)
STEP = np.array([0.02, 0.004, 0.08, 0.01], np.float32)
"""A usual change in one minute. Changes go in and come out in these units."""
SUSPECT_FROM = np.array([1.0, 0.5, 0.15], np.float32)
"""By cause: the rated current, 35 °C, and 15 % of the leakage limit. Below these it is ruled out."""
BATCH = 2048


class StoredCircuit(msgspec.Struct):
    name: str
    weights: dict[str, StoredArray]


def levels(windows: Values) -> Values:
    scaled: Values = (windows.clip(LOWEST, HIGHEST) - CENTRE) / SPREAD
    return scaled


def features(windows: Values) -> Values:
    """For each minute: the four levels and their changes, the squared load, and what is missing."""
    bounded = windows.clip(LOWEST, HIGHEST)
    changes = np.arcsinh(np.diff(bounded, axis=1, prepend=bounded[:, :1]) / STEP) / 2
    parts = levels(windows), changes, bounded[..., [CURRENT]] ** 2, np.isnan(bounded)
    return np.nan_to_num(np.concatenate(parts, axis=-1, dtype=np.float32), copy=False)


def suspects(latest: Values) -> NDArray[np.bool_]:
    """The causes that the latest minute leaves possible. A missing signal rules its cause out."""
    return latest[..., SHOWN_BY] > SUSPECT_FROM


class CircuitModel:
    """Holds no state of its own, so one serves every circuit. Windows are (windows, 32, 4)."""

    kind = "circuit"

    def __init__(self, weights: Weights, name: str = "circuit") -> None:
        self.weights = weights
        self.name = name

    def risks(self, windows: Values) -> Values:
        """The probability of each cause. The network runs only where some cause is possible."""
        possible = suspects(windows[:, -1])
        risks, asked = np.zeros(possible.shape, np.float32), possible.any(axis=1)
        if asked.any():
            risks[asked] = sigmoid(self._run(windows[asked])[:, len(SIGNALS) :])
        return risks * possible

    def forecast(self, windows: Values) -> Values:
        """The minute after each window. A signal that its last minute lacks is not predicted."""
        following: Values = windows[:, -1] + STEP * self._run(windows)[:, : len(SIGNALS)]
        following[:, :CABLE] = following[:, :CABLE].clip(0)
        return following

    def stored(self) -> msgspec.Struct:
        return StoredCircuit(self.name, pack(self.weights))

    def _run(self, windows: Values) -> Values:
        batches = np.split(windows, range(BATCH, len(windows), BATCH))
        return np.concatenate([run_lstm(self.weights, features(batch)) for batch in batches])


def decode(content: bytes) -> CircuitModel:
    """Make a model of a file's bytes. Raises ValueError."""
    stored = msgspec.json.decode(content, type=StoredCircuit)
    weights = unpack(stored.weights)
    try:
        run_lstm(weights, np.zeros((1, WINDOW, INPUTS))).reshape(OUTPUTS)
    except (KeyError, IndexError, ValueError):
        raise ValueError("its weights do not fit together") from None
    return CircuitModel(weights, stored.name)
