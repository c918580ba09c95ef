"""Units, and the range in which each sensor can be believed."""

from collections.abc import Callable
from math import expm1, inf
from typing import Literal

from msgspec import Struct

Sensor = Literal["temperature", "smoke", "co"]
SENSORS: tuple[Sensor, ...] = ("temperature", "smoke", "co")
Meter = Literal["leakage", "voltage", "current", "cable_temperature"]
METERS: tuple[Meter, ...] = ("leakage", "voltage", "current", "cable_temperature")
"""What a circuit's node sends, where a room's sends `SENSORS`."""
DETECTORS = ("smoke_detected", "carbon_monoxide")
"""What says only yes or no."""

# Wide on purpose: a fire drives sensors far past their ratings, and a smoke meter's zero can drift
# negative. Lower is an error code, such as the DS18B20's -127 °C. Higher means "at least the top".
RANGES: dict[str, tuple[float, float]] = {
    "temperature": (-60.0, 1500.0),
    "smoke": (-20.0, 100.0),
    "co": (-50.0, 50_000.0),
    "leakage": (0.0, 1e6),
    "voltage": (0.0, 2000.0),
    "current": (0.0, 1e5),
    "cable_temperature": (-60.0, 1500.0),
}

_ALL_ONES = frozenset((32767.0, 65535.0, 3276.7, 6553.5, 2.0**31 - 1, 2.0**32 - 1))
_THERMOMETER_CODES = _ALL_ONES | {127.94, 255.0, 327.67, 655.35, 1023.75, 2047.75}
ERROR_CODES: dict[str, frozenset[float]] = dict.fromkeys(RANGES, _ALL_ONES) | {
    "temperature": _THERMOMETER_CODES,
    "cable_temperature": _THERMOMETER_CODES,
    "smoke": _ALL_ONES | {255.0},
}
"""High values that a broken sensor or bus gives. A burning one gives them too."""
CLEAN_BELOW = {"temperature": 40.0, "smoke": 1.5, "co": 10.0, "cable_temperature": 45.0, "leakage": 30.0}

LABELS: dict[str, str] = {name: f"{name.replace('_', ' ')} sensor" for name in (*SENSORS, *METERS)} | {
    "co": "CO sensor",
    "smoke_detected": "smoke detector",
    "carbon_monoxide": "CO detector",
    "message": "node",
}

FEET_PER_METRE = 3.28084
SOOT_M2_PER_UG = 8.7e-6
"""How much light flaming soot stops. Smouldering smoke stops about half as much, so this errs high."""

CONVERSIONS: dict[str, Callable[[float], float]] = {
    "F": lambda degrees: (degrees - 32) / 1.8,
    "K": lambda kelvin: kelvin - 273.15,
    "%/ft": lambda percent: (
        100 * (1 - abs(1 - percent / 100) ** FEET_PER_METRE) if percent <= 100 else percent
    ),
    "ug/m3": lambda mass: -100 * expm1(-SOOT_M2_PER_UG * mass),
    "dB/m": lambda decibels: 100 * (1 - 10 ** (-decibels / 10)),
}


class Calibration(Struct, frozen=True):
    """For a hobby sensor, in the units that it sends."""

    zero: float | None = None
    scale: float | None = None
    top: float | None = None


def usable(sensor: Sensor | Meter, value: float, unit: str | None = None) -> float | None:
    """The value in °C, %/m or ppm, or None if it is too low to be one. An error code is left as it is.

    >>> usable("temperature", 212, "F"), usable("temperature", -127), usable("smoke", 120)
    (100.0, None, 100.0)
    """
    if unit in CONVERSIONS:
        if not value > -1000:
            return None
        value = round(CONVERSIONS[unit](min(value, 1e6)), 4)
    low, high = RANGES[sensor]
    if value <= high:
        return value if value >= low else None
    if value == inf:
        return max(ERROR_CODES[sensor])
    return value if value in ERROR_CODES[sensor] else high if value > high else None
