"""What every model of the room sensors has in common."""

from typing import NamedTuple, Protocol

from msgspec import Struct

from ml.features.air import Air


class ModelError(Exception):
    """A model cannot be found, read, written or trained. The message says why."""


class Prediction(NamedTuple):
    fire: float
    """P(fire)."""
    flaming: bool | None = None
    """Whether a fire would be flaming or smouldering, if the model can tell."""


class Model(Protocol):
    """A model holds no state of its own, so one serves every node."""

    name: str
    kind: str
    memory_format: str
    """Names the layout of what it remembers of a node, or is empty if it remembers nothing.

    A node's memory starts as an empty list, and again whenever its model's format changes. Models that
    share a format inherit each other's memory, so it must not depend on their weights.
    """

    def remember(self, memory: list[float], air: Air, at: float) -> None:
        """Update `memory` in place. A model with a `memory_format` is shown every smoke reading."""

    def assess(self, memory: list[float], air: Air, at: float, smoky_for: float) -> Prediction:
        """Judge a reading with at least a trace of smoke, which has been there for `smoky_for` seconds."""

    def stored(self) -> Struct:
        """The fields that its file holds besides the header."""
