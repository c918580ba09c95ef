"""What a node sensed at one moment."""

from collections.abc import Mapping
from types import MappingProxyType

Identity = tuple[float | None, frozenset[tuple[str, float]]]
"""A reading's stamp and values, by which a duplicate is known."""


class Reading:
    """The values of a room's or a circuit's sensors, by their names in the table of sensors.

    >>> Reading(5, temperature=21.4, smoke_detected=False)
    Reading(5, temperature=21.4, smoke_detected=False)
    """

    stamp: float | None = None
    """The time by the node's own clock, if it sent one."""
    faults: tuple[str, ...] = ()
    """The sensors whose value could not be used."""
    unreadable: tuple[str, ...] = ()
    """What was not understood, where the other `faults` said that they have failed."""
    contradicted: tuple[str, ...] = ()
    """Those of the `faults` that the node's other values showed to be wrong."""
    failed: tuple[str, ...] = ()
    """The sensors that are known by now not to work, from this reading and those before it."""
    answered: tuple[str, ...] = ()
    """The fields for a figure that held a detector's yes or no instead."""
    status: Mapping[str, float] = MappingProxyType({})
    shares: Mapping[str, float] = MappingProxyType({})
    """How far up its range each sensor with a known top is, where 1 is the top."""
    counts: Mapping[str, float] = MappingProxyType({})
    """What each sensor that sends raw counts sent."""
    after_gap = False
    """True if the node was silent for much longer than usual before it."""
    overdue = False
    """True if this stands for a report that failed to come."""

    def __init__(self, at: float = 0.0, **values: float) -> None:
        self.at = at
        """Seconds on the node's own timeline, which never runs backwards."""
        self.values = values

    @property
    def identity(self) -> Identity:
        return self.stamp, frozenset(self.values.items())

    def __repr__(self) -> str:
        return f"Reading({self.at}{''.join(f', {name}={value}' for name, value in self.values.items())})"
