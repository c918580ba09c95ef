"""Turns what a sensor sent into the unit that is stored."""

from math import inf

from app.domain.node import Calibration, Node
from app.domain.sensors import ALL_ONES, Sensor
from app.domain.units import CONVERSIONS, RAW

UNPLUGGED_BELOW = 0.1
"""A raw sensor under this share of its own clean-air value has lost a wire or its heater."""
_NONE = Calibration()


def convert(node: Node, sensor: Sensor, sent: float) -> tuple[float | None, float | None]:
    """Give the value, or None for a fault, and how far up its range the sensor is if it has a top.

    >>> from app.domain.sensors import SENSORS
    >>> node = Node(units={"smoke": "raw"}, calibration={"smoke": Calibration(zero=200, top=1200)})
    >>> convert(node, SENSORS["smoke"], 700), convert(node, SENSORS["temperature"], -127)
    ((12.5, 0.5), (None, None))
    """
    unit, own = node.unit_of(sensor), node.calibration_of(sensor.name) or _NONE
    zero, scale, top = own.zero or 0.0, own.scale or 1.0, own.top
    sent = abs(sent) if sensor.signless else sent
    if (sent == inf or sent in ALL_ONES) and not (top and sent <= top):
        return min(sent, max(ALL_ONES)), None
    if not sent > -1000 or (unit == RAW and sent < UNPLUGGED_BELOW * zero):
        return None, None
    if unit == RAW and top:
        # Until clean air has been shown to it, only the upper half of its range counts.
        zero = top / 2 if own.zero is None else zero
        scale = own.scale or sensor.full_scale / (top - zero)
    value = (min(sent, top or sent) - zero) * scale
    if unit == RAW:
        value = max(value, 0.0)
    elif unit != sensor.unit:
        value = CONVERSIONS[unit, sensor.unit](max(min(value, 1e9), -1000))
    value = round(value, 4)
    if value < sensor.low:
        return None, None
    share = min((sent - zero) / (top - zero), 2.0) if top else None
    return value if value in sensor.error_codes else min(value, float(sensor.high)), share


def unzeroed(node: Node) -> list[str]:
    """The sensors that send raw counts and have not been shown clean air."""
    raw = (name for name, unit in node.units.items() if unit == RAW)
    return [name for name in raw if node.calibration.get(name, _NONE).zero is None]
