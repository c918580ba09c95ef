"""How much a kit's leading sensor must show before a model's prediction becomes a warning or an alarm."""

from math import inf
from typing import NamedTuple

from ml.features.air import NEAR_TOP, Air
from ml.features.kits import Kit

LEAST_SMOKE, LIGHT_SMOKE = 2.5, 6.0
COOKING_SMOKE = 8.5
"""More than any cooking test gave. All three are in %/m above the sensor's zero."""
HOB_CO = 20.0
"""More than cooking and a gas hob are taken to give together, in ppm."""
LEAST_HEATING = 5.0
"""In °C above the last minutes."""


class Needed(NamedTuple):
    convinced: float
    """For an alarm at once, if the model is convinced."""
    counting: float
    """For an alarm if the model is undecided and the smoke persists or rises."""
    lingering: float
    """For an alarm if the model is undecided and the smoke outlasts a pan's plume."""
    warning: float = LIGHT_SMOKE
    """For a warning at once, if the model is undecided."""
    doubtful: float = 3.5
    """For a warning if the model is undecided and the smoke persists."""


_KITCHEN = Needed(convinced=11.0, counting=inf, lingering=10.5)
"""Only the two smokiest cooking tests reach this with 1.4 times their smoke."""


def needed(kit: Kit, air: Air, at: float, other_signs: bool, kitchen: bool) -> Needed:
    """Give the levels for a kit. `other_signs` says whether heat or CO has risen too."""
    if kit == "heat":
        return Needed(inf if kitchen else LEAST_HEATING, inf, inf, inf, LEAST_HEATING)
    if kit != "smoke":
        return Needed(NEAR_TOP, inf if kitchen else NEAR_TOP, NEAR_TOP, NEAR_TOP, NEAR_TOP)
    much_co = air.co_level(at) >= HOB_CO
    if kitchen and not much_co:
        return _KITCHEN
    counting = LIGHT_SMOKE if much_co else COOKING_SMOKE
    return Needed(LEAST_SMOKE if other_signs else LIGHT_SMOKE, counting, counting)
