"""The table of hazards. A new one needs a row here, and its sentences in the catalogue."""

from typing import Literal, NamedTuple

Hazard = Literal["fire", "gas", "co", "electrical"]


class HazardTraits(NamedTuple):
    device_class: str
    """Home Assistant's class for a binary sensor that shows it."""
    can_hush: bool
    """Whether something harmless, such as toast, can set off a detector of it."""


HAZARDS: dict[Hazard, HazardTraits] = {
    "fire": HazardTraits("smoke", can_hush=True),
    "gas": HazardTraits("gas", can_hush=False),
    "co": HazardTraits("carbon_monoxide", can_hush=False),
    "electrical": HazardTraits("safety", can_hush=True),
}
"""The gravest first."""


def gravest(*hazards: Hazard) -> Hazard:
    return next(hazard for hazard in HAZARDS if hazard in hazards)
