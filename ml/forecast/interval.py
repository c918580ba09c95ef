"""The range around a forecast, from how far earlier forecasts missed."""

import numpy as np

from ml.nn.network import Array

CONFIDENCE = 0.9
_T = (6.314, 2.920, 2.353, 2.132, 2.015, 1.943, 1.895, 1.860, 1.833, 1.812)
_NORMAL = 1.645


def student_t(degrees: int) -> float:
    """The 95th percentile, for 1 to 10 degrees of freedom."""
    return _T[degrees - 1]


def interval(
    forecast: float, actual: Array, forecasts: Array, years_ahead: int = 1
) -> tuple[float, float] | None:
    """`actual` and `forecasts` are of the earlier years. None if no year has both.

    Misses are ratios, since a toll's swings grow with its size. A cushion keeps a zero from ruling them.
    """
    both = ~np.isnan(actual + forecasts)
    actual, forecasts = actual[both][-len(_T) :], forecasts[both][-len(_T) :]
    if not len(actual):
        return None
    cushion = actual.mean() / 4 or 1.0
    misses = np.log((actual + cushion) / (forecasts + cushion))
    ratio = np.exp(student_t(len(misses)) * np.sqrt(years_ahead * np.mean(misses**2)))
    low, high = (forecast + cushion) / ratio - cushion, (forecast + cushion) * ratio - cushion
    # A count varies by chance at least as a Poisson one does, however steady it has been.
    chance = _NORMAL * max(forecast, 1) ** 0.5 if (actual % 1 == 0).all() else 0
    return float(max(0, min(low, forecast - chance))), float(max(high, forecast + chance))
