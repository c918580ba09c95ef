"""Checks a meter's current against its own power."""

from app.domain.node import Node
from app.domain.reading import Reading

MOST_VOLT_AMPS_PER_WATT = 500
"""No load has so poor a power factor, while milliamps sent as amps give 1,000 or more."""


def check_against_power(reading: Reading, node: Node, watts: float) -> None:
    """Make a fault of a current that the power in the same message contradicts."""
    volts = reading.values.get("voltage", node.circuit.nominal_voltage)
    if reading.values.get("current", 0) * volts > MOST_VOLT_AMPS_PER_WATT * max(abs(watts), 1):
        del reading.values["current"]
        reading.faults += ("current",)
        reading.contradicted = ("current",)
