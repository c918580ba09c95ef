"""How an admin says where a node's values are in a message of any shape."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, Field

from app.api.fields import Body
from app.domain.sensors import FLAGS, SENSORS, STATUS
from app.domain.units import CONVERSIONS, standard_spelling

if TYPE_CHECKING:
    FieldName = str
else:
    FieldName = Literal[(*SENSORS, *STATUS, "time")]

Words = Annotated[list[bool | int | float | Annotated[str, Field(max_length=100)]], Field(max_length=50)]


class MappedField(Body):
    path: str = Field(
        "",
        max_length=200,
        description="Keys, positions in an array or names in a list of pairs, joined by dots. "
        "Empty for the whole message",
        examples=["sensors.0.temp"],
    )
    unit: Annotated[str, Field(max_length=20), AfterValidator(standard_spelling)] | None = Field(
        None, description="By default, the node's", examples=[None]
    )
    scale: float | None = Field(
        None, gt=0, le=1e6, description="What to multiply by, such as 0.1 for tenths", examples=[None]
    )
    yes: Words | None = Field(None, min_length=1, description="The values that mean yes", examples=[None])
    no: Words | None = Field(None, min_length=1, description="The values that mean no", examples=[None])


def _check(mapping: dict[str, MappedField]) -> dict[str, MappedField]:
    for name, own in mapping.items():
        sensor = SENSORS.get(name)
        units = (
            [u for u in sensor.units if u == sensor.unit or (u, sensor.unit) in CONVERSIONS] if sensor else []
        )
        if own.unit is not None and own.unit not in units:
            raise ValueError(
                f"{name}.unit: " + (f"it must be one of {', '.join(units)}" if units else "it has none")
            )
        if (own.yes or own.no) and (units or not (sensor or name in FLAGS)):
            instead = f"; map {sensor.detector} instead" if sensor and sensor.detector else ""
            raise ValueError(f"{name} is a figure, so it has no `yes` or `no`{instead}")
        if own.scale and (name in FLAGS or (sensor and not units)):
            raise ValueError(f"{name} is a yes or no, so it has no `scale`")
        if {str(word).casefold() for word in own.yes or ()} & {str(word).casefold() for word in own.no or ()}:
            raise ValueError(f"{name}: a value cannot mean both yes and no")
    return mapping


NodeMapping = Annotated[dict[FieldName, MappedField], AfterValidator(_check)]
