"""What an entity of Home Assistant means, by its device class and its unit."""

from collections.abc import Callable, Iterable, Set
from functools import cached_property, lru_cache
from math import isfinite
from typing import Any

from msgspec import Struct

from app.domain.sensors import MEASURED, SENSORS, NodeKind
from app.domain.units import CONVERSIONS, PARTICLE_MASS, standard_spelling

OWN_PREFIX = "hearthwatch_"
"""Starts the unique id of every entity that we announce."""
CO_PPM_PER_MG_M3 = 24.45 / 28.01
"""Litres in a mole at 25 °C, over grams in a mole."""

_BINARY_CLASSES = {
    "smoke": "smoke_detected",
    "carbon_monoxide": "carbon_monoxide",
    "gas": "gas",
    "heat": "heat",
    "problem": "fault",
    "tamper": "tamper",
    "battery": "battery_low",
}
_FIGURE_CLASSES: dict[NodeKind, dict[str, str]] = {
    "room": {"temperature": "temperature", "carbon_monoxide": "co", "pm25": "pm25", "humidity": "humidity"},
    "circuit": {"temperature": "cable_temperature", "current": "current", "voltage": "voltage"},
}
_SMOKE_UNITS = ("%/m", "%/ft", "dB/m")
"""Obscuration has no device class."""
_CONVERSIONS: dict[tuple[str, str], Callable[[float], float]] = CONVERSIONS | {
    ("ppb", "ppm"): lambda parts: parts / 1000,
    ("mg/m³", "ppm"): lambda mass: mass * CO_PPM_PER_MG_M3,
    (PARTICLE_MASS, "ppm"): lambda mass: mass * CO_PPM_PER_MG_M3 / 1000,
}


class Entity(Struct, frozen=True, dict=True):
    id: str
    state: str
    attributes: dict[str, Any]
    changed_at: float = 0.0
    """When its state began, by Home Assistant's clock."""

    @cached_property
    def unit(self) -> str:
        return standard_spelling(str(self.attributes.get("unit_of_measurement") or ""))

    def field(self, kind: NodeKind) -> str | None:
        """Give the reading's field that it fills in a node of this kind, if there is one."""
        device_class = str(self.attributes.get("device_class"))
        return _field(self.id.partition(".")[0], device_class, self.unit, kind)

    def value(self, field: str) -> float | None:
        """Give its state in the field's own unit, or None if it is `unavailable` or `unknown`."""
        if self.id.startswith("binary_sensor."):
            return {"on": 1.0, "off": 0.0}.get(self.state)
        try:
            number = float(self.state)
            convert = _CONVERSIONS.get((self.unit, MEASURED[field].unit)) if field in MEASURED else None
            return (convert(number) if convert else number) if isfinite(number) else None
        except (ValueError, OverflowError):
            return None

    def is_among(self, entity_ids: Set[str]) -> bool:
        """Whether it is one of these, or a group that holds one."""
        members = self.attributes.get("entity_id")
        return not entity_ids.isdisjoint([self.id, *(map(str, members) if type(members) is list else ())])


@lru_cache(maxsize=256)
def _field(domain: str, device_class: str, unit: str, kind: NodeKind) -> str | None:
    name = None
    if domain == "binary_sensor":
        name = _BINARY_CLASSES.get(device_class)
    elif domain == "sensor" and (device_class, unit) == ("battery", "%"):
        name = "battery"
    elif domain == "sensor":
        name = "smoke" if unit in _SMOKE_UNITS else _FIGURE_CLASSES[kind].get(device_class)
    if name in MEASURED and unit != MEASURED[name].unit:
        name = name if (unit, MEASURED[name].unit) in _CONVERSIONS else None
    return None if name in SENSORS and SENSORS[name].kind != kind else name


def own_entities(registry: Iterable[dict[str, Any]]) -> set[str]:
    """Pick ours out of the entity registry. Taking one in would let an alarm keep itself going."""
    return {entry["entity_id"] for entry in registry if str(entry.get("unique_id")).startswith(OWN_PREFIX)}


def apply_event(entities: dict[str, Entity], event: dict[str, Any]) -> set[str]:
    """Apply the additions, changes and removals of a `subscribe_entities` event. Gives the ids it named."""
    for name, added in event.get("a", {}).items():
        entities[name] = Entity(name, added["s"], added["a"], added["lc"])
    for name, change in event.get("c", {}).items():
        if old := entities.get(name):
            new, dropped = change.get("+", {}), change.get("-", {}).get("a", ())
            kept = {key: value for key, value in old.attributes.items() if key not in dropped}
            state, changed_at = new.get("s", old.state), new.get("lc", old.changed_at)
            entities[name] = Entity(name, state, kept | new.get("a", {}), changed_at)
    for name in event.get("r", ()):
        entities.pop(name, None)
    return {name for part in "acr" for name in event.get(part, ())}
