"""The units that sensors send, and how each is turned into the one that is stored."""

from collections.abc import Callable

FEET_PER_METRE = 3.28084
PARTICLE_MASS = "ug/m3"
"""`smoke` in this unit is the same as `pm25`."""
RAW = "raw"
"""Counts from an analogue input, which mean nothing without a calibration."""

CONVERSIONS: dict[tuple[str, str], Callable[[float], float]] = {
    ("F", "C"): lambda degrees: (degrees - 32) / 1.8,
    ("K", "C"): lambda kelvin: kelvin - 273.15,
    ("%/ft", "%/m"): lambda percent: 100 * (1 - max(1 - percent / 100, 0) ** FEET_PER_METRE),
    ("dB/m", "%/m"): lambda decibels: 100 * (1 - 10 ** (-decibels / 10)),
    ("mA", "A"): lambda milliamps: milliamps / 1000,
    ("A", "mA"): lambda amps: amps * 1000,
}
"""By the unit that is sent and the unit that is stored."""

SPELLINGS = {unit.lower(): unit for pair in CONVERSIONS for unit in pair} | {
    **dict.fromkeys(("°c", "degc", "celsius"), "C"),
    **dict.fromkeys(("°f", "degf", "fahrenheit"), "F"),
    **dict.fromkeys(("µg/m³", "µg/m3", "μg/m³", "μg/m3", "ug/m³"), PARTICLE_MASS),
    **dict.fromkeys(("%rh", "rh"), "%"),
    "kelvin": "K",
    "%obs/m": "%/m",
    "%obs/ft": "%/ft",
    "v": "V",
}


def standard_spelling(unit: str) -> str:
    """Spell a unit as the table of sensors does.

    >>> standard_spelling("°F"), standard_spelling("PPM")
    ('F', 'ppm')
    """
    return SPELLINGS.get(unit.lower(), unit.lower())
