"""The ways to train a model, by name. Each is imported only when it is asked for."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Any, Protocol

import msgspec

from ml.datasets.recording import ROOM_TESTS_CREDIT, Recording
from ml.models.protocol import Model

RECIPES = {
    "bp": "ml.models.bp.training:BP",
    "enn": "ml.models.enn.training:ENN",
    "fusion": "ml.models.fusion.training:FUSION",
    "3-13-3": "ml.models.bp.training:PAPER",
}


class Recipe(Protocol):
    """A named tuple of a model's settings."""

    @property
    def name(self) -> str: ...

    @property
    def method(self) -> str:
        """How it trains, in a few words, for the model's file."""

    @property
    def steps(self) -> int:
        """How often `train` calls `starting`."""

    def train(self, recordings: Sequence[Recording], seed: int, starting: Callable[[str], None]) -> Model:
        """The same recordings and seed give the same model. `starting` hears of each step as it begins."""

    def _asdict(self) -> dict[str, Any]: ...


def load_recipe(name: str) -> Recipe:
    recipe: Recipe = resolve_name(RECIPES[name])
    return recipe


def provenance(recipe: Recipe, recordings: Sequence[Recording], seed: int) -> dict[str, Any]:
    """What it takes to train the same model again."""
    return {
        "release": version("hearthwatch"),
        "method": recipe.method,
        "recipe": recipe._asdict(),
        "seed": seed,
        "credit": f"Room tests: {ROOM_TESTS_CREDIT}",
        "recordings": [f"{recording.name}: {recording.label}" for recording in recordings],
        "recordings_sha256": sha256(
            msgspec.json.encode(recordings, enc_hook=lambda array: array.tolist())
        ).hexdigest(),
    }
