"""Loads circuit models. Their files have the room models' header, and a folder of their own."""

from functools import lru_cache
from pathlib import Path
from typing import cast

import msgspec
import numpy as np

from ml.models import files
from ml.models.circuit.model import INPUTS, OUTPUTS, CircuitModel, Stored
from ml.models.circuit.signals import WINDOW
from ml.models.protocol import ModelError
from ml.nn.lstm import run_lstm
from ml.nn.lstm_storage import unpack

SHIPPED = files.SHIPPED / "circuits" / "circuit.json"


def load_circuit_model(name_or_path: str | Path = "circuit") -> CircuitModel:
    """The shipped model or a file's, read again only when the file changes. Raises `ModelError`."""
    path = SHIPPED if name_or_path == "circuit" else Path(name_or_path)
    try:
        return _load(path, path.stat().st_mtime_ns)
    except OSError:
        raise ModelError(
            f"There is no circuit model '{name_or_path}'. Give the path of a model file, or 'circuit'."
        ) from None


@lru_cache(maxsize=4)
def _load(path: Path, changed_at: int) -> CircuitModel:
    return cast(CircuitModel, files.load_model(path, files.CIRCUIT_DECODERS))


def decode(content: bytes) -> CircuitModel:
    """Raises ValueError."""
    stored = msgspec.json.decode(content, type=Stored)
    weights = unpack(stored.weights)
    try:
        run_lstm(weights, np.zeros((1, WINDOW, INPUTS))).reshape(OUTPUTS)
    except (KeyError, IndexError, ValueError):
        raise ValueError("its weights do not fit together") from None
    return CircuitModel(weights, stored.name)
