"""The `bp` model: scales the features, runs the network, and gives three probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from ml.features.air import FEATURES, Air
from ml.features.kits import ALL_FEATURES, Kit, all_features
from ml.models.protocol import Prediction
from ml.nn.network import Array, Network


class Probabilities(NamedTuple):
    flaming: float
    smouldering: float
    no_fire: float


class Scaling(NamedTuple):
    """Min-max scaling to [0, 1]. Inputs are clipped, so the network never has to extrapolate."""

    low: Array
    high: Array

    def apply(self, inputs: Array) -> Array:
        return (np.minimum(np.maximum(inputs, self.low), self.high) - self.low) / (self.high - self.low)


class _Stored(msgspec.Struct):
    name: str
    inputs: list[str]
    low: list[float]
    high: list[float]
    hidden: list[list[float]]
    output: list[list[float]]
    kits: "dict[Kit, _Stored]" = {}


class BpModel:
    """The network for nodes with a smoke sensor, which holds those for the other kits."""

    kind = "bp"
    memory_format = ""

    def __init__(self, name: str, inputs: Sequence[str], scaling: Scaling, network: Network) -> None:
        self.name = name
        self.inputs = tuple(inputs)
        self.scaling = scaling
        self.network = network
        self._columns = [ALL_FEATURES.index(feature) for feature in inputs]
        # One row's arithmetic costs less than NumPy's calls, so what can be is worked out here.
        self._span = scaling.high - scaling.low
        self._layers = network.hidden[:-1], network.hidden[-1], network.output[:-1], network.output[-1]
        self.kits: dict[Kit, BpModel] = {}
        self._features = all_features if max(self._columns) >= len(FEATURES) else Air.features

    def probabilities(self, features: Sequence[float]) -> Probabilities:
        """Give what `Scaling.apply` and `Network.predict` make of one row, as probabilities."""
        (low, high), (hidden, hidden_biases, output, output_biases) = self.scaling, self._layers
        inputs = np.array([features[column] for column in self._columns])
        inputs = (np.minimum(np.maximum(inputs, low), high) - low) / self._span
        outputs = np.tanh(inputs.dot(hidden) + hidden_biases).dot(output) + output_biases
        # Linear outputs leave [0, 1], so they are clipped and renormalised.
        flaming, smouldering, no_fire = [1e-9 if y < 1e-9 else 1.0 if y > 1 else y for y in outputs.tolist()]
        total = flaming + smouldering + no_fire
        return Probabilities(flaming / total, smouldering / total, no_fire / total)

    def remember(self, memory: list[float], air: Air, at: float) -> None:
        """The averages in `air` are all the past that it needs."""

    def assess(self, memory: list[float], air: Air, at: float, smoky_for: float) -> Prediction:
        flaming, smouldering, _ = self.probabilities(self._features(air, at))
        return Prediction(flaming + smouldering, flaming >= smouldering)

    def stored(self) -> _Stored:
        low, high, hidden, output = (array.tolist() for array in (*self.scaling, *self.network))
        kits = {kit: model.stored() for kit, model in self.kits.items()}
        return _Stored(self.name, list(self.inputs), low, high, hidden, output, kits)


def read_scaling(
    inputs: Sequence[str], low: Sequence[float], high: Sequence[float], known: Sequence[str] = FEATURES
) -> Scaling:
    """Check a model file's inputs and their bounds. Raises ValueError."""
    if unknown := [name for name in inputs if name not in known]:
        raise ValueError(f"it reads inputs that this release does not have ({', '.join(unknown)})")
    if not len(low) == len(high) == len(inputs) > 0:
        raise ValueError("the sizes of its inputs and their bounds do not match")
    scaling = Scaling(np.array(low), np.array(high))
    if not (scaling.low < scaling.high).all():
        raise ValueError("an input's lower bound is not below its upper bound")
    return scaling


def decode(content: bytes) -> BpModel:
    return _restore(msgspec.json.decode(content, type=_Stored))


def _restore(stored: _Stored) -> BpModel:
    scaling = read_scaling(stored.inputs, stored.low, stored.high, ALL_FEATURES)
    if not (
        len(stored.hidden) - 1 == len(stored.inputs)
        and {len(row) for row in stored.hidden} == {len(stored.output) - 1}
        and {len(row) for row in stored.output} == {len(Probabilities._fields)}
    ):
        raise ValueError("the sizes of its layers do not match")
    model = BpModel(
        stored.name, stored.inputs, scaling, Network(np.array(stored.hidden), np.array(stored.output))
    )
    model.kits = {kit: _restore(each) for kit, each in stored.kits.items()}
    return model
