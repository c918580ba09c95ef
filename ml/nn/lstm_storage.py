"""Weights as a model file holds them. In base64 they take a quarter of the room that digits would."""

import numpy as np
from msgspec import Struct

from ml.nn.lstm import Weights


class StoredArray(Struct):
    shape: list[int]
    float32: bytes
    """Little-endian, row by row."""


def pack(weights: Weights) -> dict[str, StoredArray]:
    return {
        name: StoredArray(list(each.shape), each.astype("<f4").tobytes()) for name, each in weights.items()
    }


def unpack(stored: dict[str, StoredArray]) -> Weights:
    """Raises ValueError."""
    weights = {name: np.frombuffer(each.float32, "<f4").reshape(each.shape) for name, each in stored.items()}
    if not all(np.isfinite(each).all() for each in weights.values()):
        raise ValueError("a weight is not a finite number")
    return weights
