"""A node's set-up."""

from functools import cache, cached_property
from typing import Any

import msgspec

from app.domain.sensors import MEASURED, SENSORS, NodeKind, Sensor, sensors_of
from app.domain.units import PARTICLE_MASS
from ml.models.circuit.signals import Circuit

ON_CHANGE_FORMATS = ("zigbee2mqtt", "zwave")


class Calibration(msgspec.Struct, frozen=True):
    """The range of a hobby sensor, in the units that it sends."""

    zero: float | None = None
    scale: float | None = None
    top: float | None = None


class Node(msgspec.Struct, frozen=True, dict=True):
    id: int = 0
    home_id: int = 0
    name: str = ""
    token_hash: str = ""
    units: dict[str, str] = {}
    warmup_s: float = 0
    offline_after_s: float | None = None
    calibration: dict[str, Calibration] = {}
    mqtt: dict[str, Any] | None = None
    model: str | None = None
    sensitivity: str = "normal"
    kind: NodeKind = "room"
    rated_current: float | None = None
    nominal_voltage: float | None = None
    leakage_limit: float | None = None
    cable_limit: float | None = None
    mapping: dict[str, Any] | None = None
    """By reading field, where to find it in a message of the device's own shape."""
    home_assistant: dict[str, Any] | None = None
    on_change: bool | None = None
    heat_limit: float | None = None

    @property
    def circuit(self) -> Circuit:
        given = {name: getattr(self, name) for name in Circuit.__struct_fields__}
        return Circuit(**{name: value for name, value in given.items() if value is not None})

    def unit_of(self, sensor: Sensor) -> str:
        """The unit that it sends. Its unit of temperature is that of all its thermometers."""
        return self.units.get("temperature" if sensor.unit == "C" else sensor.name, sensor.unit)

    @cached_property
    def sensors(self) -> dict[str, Sensor]:
        """Those that a node of its kind can have."""
        return _sensors(self.kind, self.smoke_is_particles)

    @cached_property
    def smoke_is_particles(self) -> bool:
        return self.units.get("smoke") == PARTICLE_MASS

    def calibration_of(self, sensor: str) -> Calibration | None:
        renamed = sensor == "pm25" and self.smoke_is_particles
        return self.calibration.get(sensor) or (self.calibration.get("smoke") if renamed else None)

    @cached_property
    def declared(self) -> frozenset[str]:
        """The sensors that its set-up names."""
        named = {name for name, unit in self.units.items() if unit != SENSORS[name].unit}
        named |= {*self.calibration, *self.mapped_fields, *["pm25"] * self.smoke_is_particles}
        return _shared(frozenset(self.sensors.keys() & named))

    @property
    def mapped_fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = (self.mqtt or {}).get("fields", {})
        return fields | (self.mapping or {})

    @cached_property
    def plain_ranges(self) -> dict[str, tuple[float, float]]:
        """For each sensor that needs no conversion, the values that are taken just as they are sent."""
        plain = (
            name for name, each in self.sensors.items() if each.units and self.unit_of(each) == each.unit
        )
        return _ranges(tuple(name for name in plain if not self.calibration_of(name)))

    @cached_property
    def reports_on_change(self) -> bool:
        if self.on_change is not None:
            return self.on_change
        return self.home_assistant is not None or (self.mqtt or {}).get("format") in ON_CHANGE_FORMATS


# Most nodes are alike, so they share what is worked out from their set-up.
_shared = cache(frozenset[str])


@cache
def _sensors(kind: NodeKind, smoke_is_particles: bool) -> dict[str, Sensor]:
    return {
        name: each for name, each in sensors_of(kind).items() if name != "smoke" or not smoke_is_particles
    }


@cache
def _ranges(names: tuple[str, ...]) -> dict[str, tuple[float, float]]:
    return {name: (float(MEASURED[name].low), float(MEASURED[name].high)) for name in names}
