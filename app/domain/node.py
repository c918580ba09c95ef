"""A node's set-up."""

from functools import cached_property
from typing import Any

import msgspec

from app.detect.circuit import Circuit
from app.ingest.sensors import DETECTORS, METERS, SENSORS, Calibration


class Node(msgspec.Struct, frozen=True, dict=True):
    id: int
    home_id: int
    name: str
    token_hash: str
    units: dict[str, str] = {}
    warmup_s: float = 0
    offline_after_s: float | None = None
    calibration: dict[str, Calibration] = {}
    mqtt: dict[str, Any] | None = None
    model: str | None = None
    sensitivity: str = "normal"
    kind: str = "room"
    rated_current: float | None = None
    nominal_voltage: float | None = None
    leakage_limit: float | None = None
    cable_limit: float | None = None

    @property
    def circuit(self) -> Circuit:
        given = {name: getattr(self, name) for name in Circuit.__struct_fields__}
        return Circuit(**{name: value for name, value in given.items() if value is not None})

    @property
    def signals(self) -> tuple[str, ...]:
        return METERS if self.kind == "circuit" else SENSORS

    @cached_property
    def declared(self) -> tuple[str, ...]:
        """The sensors and detectors that its set-up names."""
        named = {name for name, unit in self.units.items() if unit not in ("C", "%/m", "ppm")}
        named |= {*self.calibration, *(self.mqtt or {}).get("fields", ())}
        return tuple(name for name in (*self.signals, *DETECTORS) if name in named)

    @cached_property
    def reports_on_change(self) -> bool:
        return (self.mqtt or {}).get("format") == "zigbee2mqtt"
