"""A circuit, its four signals, and the breaker curve that says when a load is an overload."""

from math import exp

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Values = NDArray[np.float32]
"""The last axis holds the four signals. A missing value is NaN."""

SIGNALS = ("leakage", "voltage", "current", "cable_temperature")
LEAKAGE, VOLTAGE, CURRENT, CABLE = range(4)
CAUSES = ("overload", "loose joint", "ageing insulation")
SHOWN_BY = [CURRENT, CABLE, LEAKAGE]
"""The signal without which each cause cannot be seen."""
WINDOW = 32
"""The model reads this many minutes."""

USUAL_CABLE_LIMIT = 70.0
OVERLOAD = 1.13
"""A breaker to IEC 60898 carries this multiple of its rating for an hour."""
HEATING_TIME = 900.0
"""The time constant of the overload limit, in seconds."""


class Circuit(Struct, frozen=True):
    """In A, V, mA and °C."""

    rated_current: float
    nominal_voltage: float = 230
    leakage_limit: float = 300
    cable_limit: float = USUAL_CABLE_LIMIT

    def bases(self) -> Values:
        """Dividing by these makes every circuit look alike to the model.

        A lower cable limit does not make an ordinary room a sign of a fault, so only a higher one counts.
        """
        cable = max(self.cable_limit, USUAL_CABLE_LIMIT)
        return np.array([self.leakage_limit, self.nominal_voltage, self.rated_current, cable], np.float32)


def heated(heat: float, load: float, seconds: float) -> float:
    """The running mean of the squared load, after carrying `load` times the rating for a while."""
    return load**2 + (heat - load**2) * exp(-seconds / HEATING_TIME)
