"""What an admin can say about a node."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import BeforeValidator, Field, create_model, model_validator

from app.api.fields import Body, Name
from app.api.home_assistant_fields import HomeAssistantSource
from app.api.mapping_fields import NodeMapping
from app.api.mqtt_fields import MqttSource
from app.detect.limits import HEAT_LIMIT, HIGHEST_HEAT_LIMIT
from app.devices.formats.shelly import is_meter
from app.domain.sensors import MEASURED, SENSORS, NodeKind
from app.domain.units import RAW, standard_spelling
from app.settings import ModelKind
from ml.features.air import PARTICLES_TOP

if TYPE_CHECKING:
    Units = Body
    CalibratedSensor = str
else:
    _spelt = BeforeValidator(lambda unit: standard_spelling(str(unit)))
    _choices = {
        name: (Annotated[Literal[sensor.units], _spelt], sensor.unit)
        for name, sensor in MEASURED.items()
        if len(sensor.units) > 1 and name != "cable_temperature"  # That follows `temperature`.
    }
    Units = create_model("Units", __base__=Body, **_choices)
    CalibratedSensor = Literal[
        tuple(name for name, each in MEASURED.items() if each.kind == "circuit" or each.hazard)
    ]


class SensorCalibration(Body):
    """In the units that the sensor sends."""

    zero: float | None = Field(default=None, ge=-1e6, le=1e8, description="What it reads in clean air")
    scale: float | None = Field(
        default=None, gt=0, le=1e6, description="What one count above `zero` is worth"
    )
    top: float | None = Field(default=None, gt=0, le=1e8, description="The most it can read, such as 4095")

    @model_validator(mode="after")
    def _has_a_range(self) -> Self:
        if self.zero is not None and self.top is not None and self.zero >= self.top:
            raise ValueError("`zero` must be below `top`")
        return self


class NodeChange(Body):
    name: Name = Field("", examples=["Kitchen"])
    units: Units = Field(Units(), description="What the node sends. Readings are stored in °C, %/m and ppm.")
    warmup_s: float = Field(
        0, ge=0, le=3600, description="CO is not judged for this long after the node starts"
    )
    offline_after_s: float | None = Field(
        None,
        ge=1,
        le=7 * 86_400,
        description="Silence that counts as offline. By default, 3 missed reports and at least 3 minutes;"
        " 26 hours for a detector that says only yes or no.",
        examples=[None],
    )
    model: ModelKind | None = Field(None, description="By default, `HEARTHWATCH_MODEL`", examples=[None])
    sensitivity: Literal["normal", "kitchen"] = Field(
        "normal", description="`kitchen` is for a node near the hob"
    )
    heat_limit: float | None = Field(
        None,
        ge=HEAT_LIMIT,
        le=HIGHEST_HEAT_LIMIT,
        description="For a sauna or stove room, in °C; 57 unless set. Its thermometer must read that high",
        examples=[None],
    )
    calibration: dict[CalibratedSensor, SensorCalibration] = Field(
        {}, description="For hobby sensors, and the `scale` of a meter", examples=[{}]
    )
    rated_current: float | None = Field(
        None, ge=1, le=5000, description="A circuit's breaker, in A", examples=[None]
    )
    nominal_voltage: float | None = Field(
        None, ge=90, le=700, description="A circuit's, such as 120 or 230", examples=[None]
    )
    leakage_limit: float | None = Field(
        None, ge=10, le=1000, description="In mA; 300 unless set", examples=[None]
    )
    cable_limit: float | None = Field(
        None, ge=40, le=150, description="In °C; 70 unless set", examples=[None]
    )
    mqtt: MqttSource | None = Field(None, description="Where it publishes, if it uses MQTT", examples=[None])
    mapping: NodeMapping | None = Field(
        None, description="Where its values are, if its messages have a shape of their own", examples=[None]
    )
    home_assistant: HomeAssistantSource | None = Field(
        None, description="The entities to follow", examples=[None]
    )
    on_change: bool | None = Field(
        None,
        description="Whether it reports only when a value changes. By default, as its source does",
        examples=[None],
    )


class NewNode(NodeChange):
    name: Name = Field(description="Alarms name it, so use the room's name", examples=["Kitchen"])
    kind: NodeKind = Field("room", description="It cannot be changed later")

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        ratings = {"rated_current": self.rated_current, "nominal_voltage": self.nominal_voltage}
        if self.kind == "circuit":
            if missing := [name for name, value in ratings.items() if value is None]:
                raise ValueError(f"a circuit needs its {' and '.join(missing)}")
            if self.model or self.warmup_s or self.heat_limit:
                raise ValueError("heat_limit, model and warmup_s are for rooms, not circuits")
            if any(own.top is not None for own in self.calibration.values()):
                raise ValueError("a circuit's calibration has a `scale` and a `zero`, but no `top`")
        elif any(
            (
                *ratings.values(),
                self.leakage_limit,
                self.cable_limit,
                self.mqtt and self.mqtt.format == "shelly" and is_meter(self.mqtt.topic),
            )
        ):
            raise ValueError('ratings, limits and Shelly meters are for a node of "kind": "circuit"')
        return self

    @model_validator(mode="after")
    def _names_its_own_sensors(self) -> Self:
        for part, names in (("calibration", self.calibration), ("mapping", self.mapping or {})):
            for name in names:
                if name in SENSORS and SENSORS[name].kind != self.kind:
                    raise ValueError(f"{part}.{name}: a {self.kind} has no such sensor")
        return self

    @model_validator(mode="after")
    def _can_reach_an_alarm(self) -> Self:
        for sensor, unit in self.units:
            own = self.calibration.get(sensor, SensorCalibration())
            if unit == RAW and own.top is None:
                raise ValueError(
                    f"calibration.{sensor}.top: raw counts need their highest value, such as 4095"
                )
            if unit == "ug/m3" and (own.zero or 0) >= (own.top or PARTICLES_TOP):
                raise ValueError(f"calibration.{sensor}.zero: it must be below the top of the range")
        return self
