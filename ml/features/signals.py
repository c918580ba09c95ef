"""Follows one sensor: sets glitches aside, and keeps its averages and its zero."""

from math import expm1, inf

from msgspec import Struct

LONGEST_INTERVAL = 300.0
"""The slowest a node reports, in seconds. A longer gap is an outage, and counts for no more than this."""
STALE_AFTER = 2.5 * LONGEST_INTERVAL
SETTLING_TIME = 60.0
"""A new sensor's zero is the mean of its readings over this many seconds."""
FAST, MEDIUM, SLOW = 8.0, 40.0, 200.0
"""The averages' time constants, in seconds."""


class SensorProfile(Struct, frozen=True):
    """What a healthy sensor of one kind does, in its own unit."""

    step: float = inf
    """A larger change between readings waits for a second reading."""
    first_offset: float = inf
    """The most that a new sensor's zero can be off."""
    offset: float = inf
    """The most that its zero can be too high. A sensor that is lower than this by more has sunk."""
    drift: float = 0.0
    """The fastest that its zero can climb, per second."""


class Signal(Struct, array_like=True, gc=False):
    """One sensor's recent past. It is stored: add fields only at the end, with defaults."""

    at: float | None = None
    """When it last reported."""
    interval: float = 0.0
    age: float = 0.0
    raw: float = 0.0
    previous: float = 0.0
    """The raw value before the last."""
    value: float = 0.0
    """The last value, or a stand-in if that may be a glitch."""
    zero: float = 0.0
    fast: float = 0.0
    medium: float = 0.0
    slow: float = 0.0
    noise: float = 0.0
    """How far its values typically stray from a straight line."""

    def is_live(self, now: float) -> bool:
        return self.at is not None and now - self.at <= STALE_AFTER

    def forget(self) -> None:
        """Let the averages start afresh from the present value."""
        self.fast = self.medium = self.slow = self.value

    def follow(self, at: float, raw: float, profile: SensorProfile) -> None:
        """Take in one reading. This runs for every sensor of every reading, so a calm one makes few calls.

        Its constants are floats, since Python is quicker when both sides of an operator are.
        """
        step, offset, drift = profile.step, profile.offset, profile.drift
        if self.at is None:
            self.value = self.zero = self.previous = min(max(raw, -offset), profile.first_offset)
            self.at, self.raw = at, raw
            self.forget()
            return

        last, value, elapsed = self.value, raw, at - self.at
        allowed = step if last == self.raw else 2.0 * step  # A stand-in is two readings old by now.
        if not -allowed <= raw - last <= allowed:
            value = self._doubt(raw, elapsed)
        bend = abs(raw - 2.0 * self.raw + self.previous)
        self.at, self.interval = at, elapsed
        self.previous, self.raw, self.value = self.raw, raw, value
        if elapsed <= 0.0:
            return

        # Exponential averages of the straight line between the two readings, so that they come out
        # the same however often the node reports.
        slope = (value - last) / elapsed
        lag = last - self.fast
        self.fast = value - lag - (lag - slope * FAST) * expm1(-elapsed / FAST)
        lag = last - self.medium
        self.medium = value - lag - (lag - slope * MEDIUM) * expm1(-elapsed / MEDIUM)
        lag = last - self.slow
        fading = expm1(-elapsed / SLOW)
        self.slow = value - lag - (lag - slope * SLOW) * fading
        self.noise += (self.noise - (bend if bend < 4.0 * step else 4.0 * step)) * fading

        if not drift:
            return
        if elapsed > LONGEST_INTERVAL:
            elapsed = LONGEST_INTERVAL
        zero = self.zero
        if self.age < SETTLING_TIME:
            self.age += elapsed
            first_offset = profile.first_offset
            if abs(value - zero) <= first_offset:
                zero = min(zero + (value - zero) * elapsed / (self.age + elapsed), first_offset)
        else:
            # A zero that is too high hides smoke, so it may fall ten times as fast as it climbs.
            change, most = (self.slow - zero) * elapsed / LONGEST_INTERVAL, drift * elapsed
            zero += most if change > most else -10.0 * most if change < -10.0 * most else change
        if -offset <= zero <= offset and raw >= -offset:
            self.zero = zero
        else:
            self.zero = min(self._sunken_zero(zero, profile), offset)

    def _sunken_zero(self, zero: float, profile: SensorProfile) -> float:
        """Follow a sensor far below nothing at once, since air cannot be cleaner than clean."""
        if abs(self.raw) < profile.step and abs(self.previous - zero) < profile.first_offset:
            self.value = self.previous = self.raw  # It has come right at a stroke.
            self.forget()
            return self.raw
        sunken = max(self.raw, self.previous, self.fast)
        if sunken < zero:
            self.medium = self.slow = self.fast  # Or the fall would mask a rise for minutes.
        return min(zero, sunken)

    def _doubt(self, raw: float, elapsed: float) -> float:
        """How much of a jump to believe.

        A climb that is already under way is believed as far as it goes at the same pace. Any other
        jump needs the reading before it to agree.
        """
        pace = (self.raw - self.previous) * (min(elapsed / self.interval, 2) if self.interval else 1)
        if 0 < raw - self.raw <= 4 * pace:
            return min(raw, self.raw + pace)
        return sorted((self.value, self.raw, raw))[1]
