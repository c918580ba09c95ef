"""What goes into a detector and what comes out."""

from typing import Literal

from msgspec import Struct

from app.domain.hazards import Hazard

State = Literal["clear", "unknown", "warning", "alarm"]
"""`unknown`: nothing shows danger, but something that the room relies on is missing or not understood."""


class Reading(Struct, gc=False):
    """One report, in °C, %/m and ppm. A sensor that is absent or has failed is None."""

    at: float
    """Seconds on the node's own timeline. It never runs backwards, and its zero means nothing."""
    temperature: float | None = None
    smoke: float | None = None
    co: float | None = None


class Verdict(Struct, frozen=True, gc=False):
    """What a detector makes of a room."""

    state: State
    reason: str
    """A sentence for the homeowner."""
    fire_probability: float
    hazards: tuple[Hazard, ...] = ()
    """What the warning or alarm is about, worst first. An alarm lists only what is alarming."""
    over_limit: bool = False
    """A fixed limit is passed, so the alarm cannot be hushed."""
    unconfirmed: bool = False
    """Danger was seen once. The next reading settles it, and so does silence."""
    severity: dict[str, int] = {}
    """In an alarm, how far each sign of danger has gone. A new sign or a higher number is a worse turn."""
