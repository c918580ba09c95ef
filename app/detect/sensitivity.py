"""How much smoke it takes before a model's prediction becomes an alarm."""

from math import inf
from typing import NamedTuple

from ml.features.air import Air

# Smoke, in %/m above the sensor's zero.
LEAST_SMOKE = 2.5
LIGHT_SMOKE = 6.0
COOKING_SMOKE = 8.5
"""More than any cooking test gave."""
HEAVY_SMOKE = 10.0

# CO, in ppm above the sensor's zero.
HARDLY_ANY_CO = 1.5
COOKING_CO = 3.5
"""More than came with the smoke of any cooking test."""
HOB_CO = 20.0
"""More than cooking and a gas hob are taken to give together."""


class SmokeNeeded(NamedTuple):
    convinced: float
    """For an alarm at once, if the model is convinced."""
    counting: float
    """For an alarm if the model is undecided and the smoke persists or rises."""
    lingering: float
    """For an alarm if the model is undecided and the smoke outlasts a pan's plume."""


KITCHEN = SmokeNeeded(convinced=11.0, counting=inf, lingering=10.5)
"""Only the two smokiest cooking tests reach this with 1.4 times their smoke."""
KITCHEN_WITH_CO = SmokeNeeded(convinced=9.0, counting=inf, lingering=9.0)


def smoke_needed(air: Air, at: float, other_signs: bool, kitchen: bool) -> SmokeNeeded:
    """`other_signs` says whether heat or CO has risen too."""
    co = air.co_level(at)
    co_came_with_smoke = co - air.earlier_co(at) >= COOKING_CO
    if kitchen and co < HOB_CO:
        return KITCHEN_WITH_CO if co_came_with_smoke else KITCHEN
    convinced = LEAST_SMOKE if other_signs else LIGHT_SMOKE
    if co_came_with_smoke or co >= HOB_CO:
        return SmokeNeeded(convinced, LIGHT_SMOKE, LIGHT_SMOKE)
    # A CO sensor that smells nothing speaks for cooking. A missing one says nothing.
    likely_cooking = air.co.is_live(at) and co < HARDLY_ANY_CO
    return SmokeNeeded(convinced, HEAVY_SMOKE if likely_cooking else COOKING_SMOKE, COOKING_SMOKE)
