"""Hobby sensors: from their counts to the service's units."""

from app.domain.node import Node
from app.ingest.sensors import LABELS, RANGES, Calibration, Sensor, usable

PARTICLES_TOP = 1000.0
FULL_SCALE = {"smoke": 25.0, "co": 500.0}
"""What the top of a raw sensor's range stands for, unless it is given a scale. Twice the limit, or near."""
UNPLUGGED_BELOW = 0.1
"""A raw sensor under this share of its own clean-air value has lost a wire or its heater."""


def calibrate(
    sensor: Sensor, sent: float, unit: str | None, own: Calibration | None
) -> tuple[float | None, float | None]:
    """The value in the service's units or None for a fault, and how far up its range the sensor is.

    >>> calibrate("smoke", 700, "raw", Calibration(zero=200, top=1200))
    (12.5, 0.5)
    """
    own = own or Calibration()
    top = own.top or (PARTICLES_TOP if unit == "ug/m3" else None)
    zero, scale = own.zero or 0.0, own.scale or 1.0
    if not sent > -1e9:
        return None, None
    sent = min(sent, 1e9)
    if unit == "raw" and top:
        if sent < UNPLUGGED_BELOW * zero:
            return None, None
        # Until clean air has been shown to it, only the upper half of its range counts.
        zero = top / 2 if own.zero is None else zero
        scale = own.scale or FULL_SCALE[sensor] / (top - zero)
        value: float | None = min(max(min(sent, top) - zero, 0) * scale, RANGES[sensor][1])
    else:
        value = usable(sensor, (min(sent, top or sent) - zero) * scale, unit)
    if value is None:
        return None, None
    return round(value, 4), (sent - zero) / (top - zero) if top else None


def problems(node: Node) -> list[str]:
    """Say which of the node's sensors still have to be shown clean air."""
    return [
        f"The {node.name} {LABELS[sensor]} has not been shown clean air, so it alarms late."
        for sensor, unit in node.units.items()
        if unit == "raw" and node.calibration.get(sensor, Calibration()).zero is None
    ]
