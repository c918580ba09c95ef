"""How an admin says which of Home Assistant's entities make up a node."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from app.api.fields import Body


def _check_entity(name: str) -> str:
    """Refuse an id that Home Assistant would, since it would refuse every other node's along with it."""
    if not re.fullmatch(r"(binary_)?sensor\.[a-z0-9]+(_[a-z0-9]+)*", name):
        raise ValueError("give a sensor's entity id, such as binary_sensor.hall_smoke or sensor.hall_co")
    return name


class HomeAssistantSource(Body):
    entities: list[Annotated[str, Field(max_length=255), AfterValidator(_check_entity)]] = Field(
        min_length=1,
        max_length=50,
        description="Each is understood by its device class and unit. They may belong to several devices.",
        examples=[["binary_sensor.hall_smoke"]],
    )
