"""What a detector remembers of a node. Nothing in it depends on a model's weights, so those can change."""

from math import inf

from msgspec import Struct, field

from app.messages import Text
from ml.features.air import Air
from ml.models.circuit.signals import SIGNALS

CLEAN_FOR = 15.0
"""An alarm ends when its own sensor has read clean for this many seconds."""


class AlarmLatch(Struct, array_like=True, omit_defaults=True, gc=False):
    """Where one sensor stands. A sensor with nothing to show has none."""

    alarm: Text = ""
    """Why it is alarming. Only clean readings from this same sensor end that."""
    warning: Text = ""
    over_limit: bool = False
    unconfirmed: bool = False
    """Its last value showed danger, and nothing has backed that up yet."""
    since_past_limit: int = 2
    """How many of its readings, up to two, have come since one was past the limit."""
    clean_since: float | None = None
    buildup: float = 0.0
    """What its limit adds up over time, such as a dose."""
    lasted: float = 0.0
    """For how long what its limit times has gone on."""
    earlier: float = 0.0
    """An earlier value that its limit needs: a current's last but one, or the last heat with a fraction."""
    jumped: bool = False
    """Its last value jumped, though not to the limit, and nothing has backed that up yet."""
    stood_for: float = 0.0
    """For how long its last value has been judged again for want of a new one."""

    @property
    def is_idle(self) -> bool:
        return not (
            self.alarm or self.warning or self.unconfirmed or self.buildup or self.since_past_limit < 2
        )

    def compare(self, past_limit: bool) -> None:
        """Note a value. A limit is passed once the last value and one of the two before it are past it."""
        self.over_limit = past_limit and self.since_past_limit < 2
        self.unconfirmed = past_limit and not self.over_limit
        self.since_past_limit = 0 if past_limit else min(self.since_past_limit + 1, 2)

    def sound(self, reason: Text, over_limit: bool = False) -> None:
        self.alarm, self.clean_since, self.over_limit = reason, None, over_limit or self.over_limit
        if over_limit:
            self.unconfirmed = self.jumped = False

    def release(self, at: float, clean: bool) -> bool:
        """End the alarm if the air has been clean for long enough, and say whether it ended."""
        if not clean:
            self.clean_since = None
        elif self.clean_since is None:
            self.clean_since = at
        elif at - self.clean_since >= CLEAN_FOR:
            self.alarm, self.clean_since = "", None
        return not self.alarm


class Minutes(Struct, array_like=True, gc=False):
    """What the circuit model remembers, in the sensors' own units."""

    minute: int | None = None
    window: bytes = b""
    """The last 32 minutes, oldest first: four little-endian 16-bit floats each."""
    totals: list[float] = field(default_factory=lambda: [0.0] * len(SIGNALS))
    counts: list[int] = field(default_factory=lambda: [0] * len(SIGNALS))
    """Of the minute under way, as are `totals`."""
    cause: int | None = None
    """What the model is warning of, as a position in `CAUSES`."""
    risky_for: int = 0
    """How many times running P(fault) has been high."""


class DetectorState(Struct, array_like=True, omit_defaults=True, gc=False):
    air: Air = field(default_factory=Air)
    latches: dict[str, AlarmLatch] = {}
    probability: float = 0.0
    """The model's last P(fire), or P(fault) for a circuit."""
    alert_since: float | None = None
    """Since when the model has been undecided about enough smoke to count."""
    smoke_since: float | None = None
    """Since when there has been at least a trace of smoke."""
    memory_format: str = ""
    memory: list[float] = []
    """What a room's model remembers. It is dropped when a model with another format takes over."""
    test_since: float | None = None
    minutes: Minutes | None = None
    on_change: bool = False
    """The node reports on change, so its silence after a clean value means clean air."""
    doubted_since: float | None = None
    """Since when the model has been undecided about enough smoke to be worth a warning."""
    snoozed: bool = False
    failed: tuple[str, ...] = ()
    """The sensors that are known not to work."""

    def rearm(self) -> list[str]:
        """Drop the latched alarms, so that only new values can alarm again. Gives the latches' names.

        A danger that is still in doubt was no part of the alarm, so it goes on being judged.
        """
        alarming = [name for name, latch in self.latches.items() if latch.alarm]
        for name in alarming:
            latch = self.latches[name]
            self.latches[name] = AlarmLatch(
                since_past_limit=latch.since_past_limit,
                buildup=latch.buildup,
                earlier=latch.earlier,
                stood_for=inf,
            )
        self.probability, self.alert_since, self.doubted_since = 0.0, None, None
        if self.minutes:
            self.minutes.cause, self.minutes.risky_for = None, 0
        return alarming
