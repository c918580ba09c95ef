"""How well minutes are classified, and how well the next one is predicted."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ml.models.circuit.model import CircuitModel
from ml.models.circuit.samples import windows_of
from ml.models.circuit.signals import SIGNALS, Circuit, Values

MOST_FORECASTS = 50_000


class MinuteScore(Struct):
    accuracy: float
    precision: float
    recall: float
    f1: float


class ForecastError(Struct):
    """In the signal's own unit, beside the error of "same as the last value"."""

    rmse: float
    last_value_rmse: float
    mae: float
    last_value_mae: float


def score(truth: NDArray[np.bool_], answers: NDArray[np.bool_]) -> MinuteScore:
    hits, faults, raised = int((truth & answers).sum()), int(truth.sum()), int(answers.sum())
    accuracy = float((truth == answers).mean())
    return MinuteScore(
        accuracy, hits / max(raised, 1), hits / max(faults, 1), 2 * hits / max(faults + raised, 1)
    )


def forecast_errors(model: CircuitModel, minutes: Values, circuit: Circuit) -> dict[str, ForecastError]:
    """One minute ahead, for each signal that the log has. A long log is sampled evenly."""
    ends = np.arange(0, len(minutes) - 1, 1 + len(minutes) // MOST_FORECASTS)
    guesses = np.stack([model.forecast(windows_of(minutes)[ends]), minutes[ends]])
    errors = {}
    for signal, misses in zip(SIGNALS, ((guesses - minutes[ends + 1]) * circuit.bases()).T, strict=True):
        known = misses[~np.isnan(misses).any(axis=1)]
        if len(known):
            figures = [*np.sqrt((known**2).mean(axis=0)), *np.abs(known).mean(axis=0)]
            errors[signal] = ForecastError(*map(float, figures))
    return errors
