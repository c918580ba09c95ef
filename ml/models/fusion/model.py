"""Puts the four stages in a row, and stores their weights."""

from dataclasses import dataclass

import msgspec
import numpy as np

from ml.features.air import FEATURES, Air
from ml.models.bp.model import Scaling, read_scaling
from ml.models.fusion import fuzzy, gate
from ml.models.fusion.networks import CHANGES, classify, compress, forecast
from ml.models.fusion.window import SIGNALS, STEPS, advance, snapshot, windows
from ml.models.protocol import Prediction
from ml.nn.lstm import Weights
from ml.nn.lstm_storage import StoredArray, pack, unpack
from ml.nn.network import Array

_GATE_SHUT = Prediction(0.0)


class _Stored(msgspec.Struct):
    name: str
    inputs: list[str]
    low: list[float]
    high: list[float]
    lstm: dict[str, StoredArray]
    classifier: dict[str, StoredArray]


def evidence(features: Array, recent: Array, lstm: Weights) -> Array:
    """The classifier's inputs: the scaled features, then the change that is forecast for each signal."""
    if not lstm:
        return features
    present = compress(recent)
    return np.hstack([features, np.arcsinh((forecast(lstm, present) - present[:, -1]) / CHANGES)])


@dataclass
class FusionModel:
    name: str
    inputs: tuple[str, ...]
    scaling: Scaling
    lstm: Weights
    """Empty in a study of the model without its forecast."""
    classifier: Weights

    kind = "fusion"
    memory_format = "window-1"

    def remember(self, memory: list[float], air: Air, at: float) -> None:
        advance(memory, air, at)

    def assess(self, memory: list[float], air: Air, at: float, smoky_for: float) -> Prediction:
        recent = windows(np.array([snapshot(memory, air, at)]))
        if not self.is_open(recent[0]):
            return _GATE_SHUT
        features = air.features(at)
        scaled = self.scaling.apply(np.array([[features[FEATURES.index(name)] for name in self.inputs]]))
        [(flaming, smouldering, no_fire)] = classify(
            self.classifier, evidence(scaled, recent, self.lstm)
        ).tolist()
        fire = self.decide(flaming, smouldering, no_fire, smoky_for)
        if air.smoke.raw < air.smoke.value:
            # The filter is holding back a fall, so a plume that is passing looks like smoke that stays.
            fire = min(fire, fuzzy.UNDECIDED)
        return Prediction(fire, flaming >= smouldering)

    def is_open(self, window: Array) -> bool:
        return gate.is_open(window[0].tolist(), window[-1].tolist())

    def decide(self, flaming: float, smouldering: float, no_fire: float, smoky_for: float) -> float:
        return fuzzy.decide(flaming, smouldering, no_fire, smoky_for)

    def stored(self) -> msgspec.Struct:
        low, high = (bound.tolist() for bound in self.scaling)
        return _Stored(self.name, list(self.inputs), low, high, pack(self.lstm), pack(self.classifier))


def decode(content: bytes) -> FusionModel:
    stored = msgspec.json.decode(content, type=_Stored)
    scaling = read_scaling(stored.inputs, stored.low, stored.high)
    model = FusionModel(
        stored.name, tuple(stored.inputs), scaling, unpack(stored.lstm), unpack(stored.classifier)
    )
    # A trial run finds what would otherwise fail at the first smoke.
    try:
        inputs = evidence(np.ones((1, len(model.inputs))), np.ones((1, STEPS, len(SIGNALS))), model.lstm)
        odds = classify(model.classifier, inputs)
    except (KeyError, IndexError, ValueError):
        raise ValueError("the sizes of its layers do not match") from None
    if odds.shape != (1, 3) or not np.isfinite(odds).all():
        raise ValueError("its networks do not give three probabilities")
    return model
