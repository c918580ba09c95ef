"""What a detector remembers of a node.

It is stored as arrays, so fields are only ever added at the end, with defaults. Nothing in it depends
on a model's weights or scaling, so the model can be swapped under it.
"""

from math import inf

from msgspec import Struct, field

from ml.features.air import Air
from ml.features.signals import LONGEST_INTERVAL

SHORTEST_WAIT, FIRST_WAIT, ON_CHANGE_WAIT = 30.0, 75.0, 150.0
SLOWEST_PERIOD = 1.1 * LONGEST_INTERVAL
"""What reports less often than this is taken to report on change, so its next report is not waited for."""
CLEAN_FOR = 15.0
"""An alarm ends when its own sensor has read clean for this many seconds."""


def confirm_within(period: float) -> float:
    """Seconds until the next report of a node or sensor is overdue. `period` is 0 until it is known.

    >>> [confirm_within(period) for period in (0, 5, 60, 300, 3600)]
    [75.0, 30.0, 120, 360, 150.0]
    """
    if period > SLOWEST_PERIOD:
        return ON_CHANGE_WAIT
    return max(SHORTEST_WAIT, period + min(period, 60)) if period else FIRST_WAIT


class Watch(Struct, array_like=True, gc=False):
    """Where one sensor stands."""

    alarm: str = ""
    """Why it is alarming. Only clean readings from this same sensor end that."""
    warning: str = ""
    over_limit: bool = False
    unconfirmed: bool = False
    """Its last value was past the limit, and nothing has backed that up yet."""
    since_past_limit: int = 2
    """How many of its readings, up to two, have come since one was past the limit."""
    clean_since: float | None = None
    jumped: bool = False
    """Its last value jumped, though not to the limit, and nothing has backed that up yet."""
    stood_for: float = 0.0
    """For how long its last value has been judged again for want of a new one."""

    def compare(self, past_limit: bool) -> None:
        """A limit is passed once the last reading and one of the two before it are past it."""
        if past_limit:
            self.over_limit = self.since_past_limit < 2
            self.unconfirmed = not self.over_limit
            self.since_past_limit = 0
        elif self.since_past_limit < 2 or self.over_limit or self.unconfirmed:
            self.over_limit = self.unconfirmed = False
            self.since_past_limit = min(self.since_past_limit + 1, 2)

    def sound(self, reason: str) -> None:
        self.alarm, self.clean_since = reason, None

    def assume_the_worst(self, reason: str) -> None:
        self.unconfirmed, self.jumped, self.over_limit, self.warning = False, False, True, ""
        self.sound(self.alarm or reason)

    def is_overdue(self, missing_for: float, interval: float) -> bool:
        return self.stood_for > 0 or missing_for > confirm_within(interval)

    def release(self, at: float, clean: bool) -> bool:
        """End the alarm if the air has been clean for long enough, and say whether it ended."""
        if not clean:
            self.clean_since = None
        elif self.clean_since is None:
            self.clean_since = at
        elif at - self.clean_since >= CLEAN_FOR:
            self.alarm, self.clean_since = "", None
        return not self.alarm

    def rearm(self) -> None:
        self.alarm = self.warning = ""
        self.over_limit = self.unconfirmed = self.jumped = False
        self.clean_since, self.stood_for = None, inf


class DetectorState(Struct, array_like=True, gc=False):
    air: Air = field(default_factory=Air)
    heat: Watch = field(default_factory=Watch)
    smoke: Watch = field(default_factory=Watch)
    co: Watch = field(default_factory=Watch)
    fire_probability: float = 0.0
    alert_since: float | None = None
    """Since when the model has been undecided about enough smoke to count."""
    heat_lead: float = 0.0
    """By how many °C the temperature is ahead of a climb at the limiting rate."""
    heating_for: float = 0.0
    co_dose: float = 0.0
    """The share of the allowed exposure that is used up."""
    smoke_since: float | None = None
    """Since when there has been at least a trace of smoke."""
    memory_format: str = ""
    memory: list[float] = []
    """What a model remembers of the node. It is dropped when a model with another format takes over."""
    standing: bool = False
    """Some sensor's `stood_for` is set."""
    on_change: bool = False
