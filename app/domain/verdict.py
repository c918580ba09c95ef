"""What is made of a reading."""

from typing import Literal

from msgspec import Struct

from app.domain.hazards import Hazard
from app.messages import Text, render

State = Literal["clear", "unknown", "warning", "alarm"]
"""`unknown`: nothing shows danger, but something that the room relies on is missing or not understood."""


class Verdict(Struct, frozen=True, gc=False):
    """Where a room or a circuit stands, and why."""

    state: State
    message: Text
    """The reason, as a code and its parameters."""
    fire_probability: float = 0.0
    hazards: tuple[Hazard, ...] = ()
    """What the warning or alarm is about, gravest first. An alarm lists only what is alarming."""
    over_limit: bool = False
    """A fixed limit is passed, so the alarm cannot be hushed."""
    unconfirmed: bool = False
    """Danger was seen once. The next reading settles it, and so does silence."""
    severity: dict[str, int] = {}
    """How far each sign of danger has gone. A new sign or a higher number is a worse turn."""

    @property
    def reason(self) -> str:
        """The reason as an English sentence."""
        return render(self.message)
