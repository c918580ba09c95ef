"""The `enn` model: an extension neural network, whose 18 weights are the ranges of three danger levels.

After Yan, Wang, Hu and Xie (2016), doi:10.13873/J.1000-9787(2016)06-0113-04.
"""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from ml.features.air import FEATURES, Air
from ml.models.bp.model import Scaling, read_scaling
from ml.models.protocol import Prediction
from ml.nn.network import Array

Levels = NDArray[np.intp]
LEVELS = ("low", "medium", "high")
LOW, MEDIUM, HIGH = range(3)

_OPINIONS = (Prediction(0.15), Prediction(0.5), Prediction(0.85))
"""A level stands for a band of P(fire), and is reported as the middle of it."""


class Ranges(NamedTuple):
    """The weights, on scaled inputs: a row for each level and a column for each input."""

    lower: Array
    upper: Array

    def distances(self, inputs: Array) -> Array:
        """The extension distance to each level. An input adds 0 at a range's centre and 1 at its ends.

        >>> Ranges(np.array([[0.0], [2.0]]), np.array([[2.0], [6.0]])).distances(np.array([2.0]))
        array([1., 1.])
        """
        centre, radius = (self.upper + self.lower) / 2, (self.upper - self.lower) / 2
        distances: Array = (abs(inputs[..., None, :] - centre) / radius).sum(axis=-1)
        return distances

    def nearest(self, inputs: Array) -> Levels:
        levels: Levels = self.distances(inputs).argmin(axis=-1)
        return levels


class _Stored(msgspec.Struct):
    name: str
    inputs: list[str]
    low: list[float]
    high: list[float]
    lower: list[list[float]]
    upper: list[list[float]]


class EnnModel:
    kind = "enn"
    memory_format = ""

    def __init__(self, name: str, inputs: Sequence[str], scaling: Scaling, ranges: Ranges) -> None:
        self.name = name
        self.inputs = tuple(inputs)
        self.scaling = scaling
        self.ranges = ranges
        self._columns = [FEATURES.index(feature) for feature in inputs]

    def remember(self, memory: list[float], air: Air, at: float) -> None:
        """The averages in `air` are all the past that it needs."""

    def assess(self, memory: list[float], air: Air, at: float, smoky_for: float) -> Prediction:
        """The decision settles the medium level, by how long smoke has lasted."""
        features = air.features(at)
        inputs = self.scaling.apply(np.array([features[column] for column in self._columns]))
        return _OPINIONS[int(self.ranges.nearest(inputs))]

    def stored(self) -> msgspec.Struct:
        arrays = (*self.scaling, *self.ranges)
        return _Stored(self.name, list(self.inputs), *(array.tolist() for array in arrays))


def decode(content: bytes) -> EnnModel:
    stored = msgspec.json.decode(content, type=_Stored)
    scaling = read_scaling(stored.inputs, stored.low, stored.high)
    sizes = [len(stored.inputs)] * len(LEVELS)
    if any(list(map(len, bounds)) != sizes for bounds in (stored.lower, stored.upper)):
        raise ValueError("the sizes of its ranges do not match its inputs")
    ranges = Ranges(np.array(stored.lower), np.array(stored.upper))
    if not (ranges.lower < ranges.upper).all():
        raise ValueError("a range's lower weight is not below its upper weight")
    return EnnModel(stored.name, stored.inputs, scaling, ranges)
