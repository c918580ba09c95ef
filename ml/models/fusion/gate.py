"""The rate gate: the networks run only while a signal is climbing, or smoke has built up."""

from collections.abc import Sequence

RISES = (0.3, 0.3, 2.0)
"""What opens the gate over the window: °C, %/m and ppm."""
BUILT_UP = 2.0
"""In %/m. It is below the least smoke at which a model may alarm, so the gate never delays an alarm."""


def is_rising(oldest: Sequence[float], present: Sequence[float]) -> bool:
    """The paper's gate. Its sum of each step's change comes to the last value less the first."""
    return any(now - then >= rise for then, now, rise in zip(oldest, present, RISES, strict=True))


def is_open(oldest: Sequence[float], present: Sequence[float]) -> bool:
    """A smoulder can be too slow for any fixed window, so smoke's changes are also summed from clean air.

    >>> is_open((0, 1.99, 0), (0, 2.0, 0)), is_rising((0, 1.99, 0), (0, 2.0, 0))
    (True, False)
    """
    return present[1] >= BUILT_UP or is_rising(oldest, present)
