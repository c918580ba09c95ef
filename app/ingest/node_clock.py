"""Places a node's readings in time, trusting its clock for spacing and for nothing else."""

from itertools import pairwise

from msgspec import Struct

from app.domain.reading import Reading

USUAL_SPACING_S = 5.0
LONGEST_SPACING_S = 300.0
"""A longer step is believed only if that much time really passed, or if a batch repeats it."""
FORGET_NEWEST_S = 600.0
LONGEST_PERIOD_S = 900.0
STUCK_AFTER_TIES, STUCK_AFTER_S = 2, 3.0
EARLY_WITHIN_S = 45.0
GAP_S = 30.0
YEAR_2020 = 1_577_836_800


class NodeClock(Struct, array_like=True, omit_defaults=True, gc=False):
    """A node's timeline, and what is known of its pace and its own clock."""

    at: float = 0.0
    """Where the last reading stands on the node's timeline."""
    spacing: float = 0.0
    heard_at: float | None = None
    """When the last request came, in the server's monotonic time."""
    period: float = 0.0
    """The longest recent wait between requests."""
    stamp: float | None = None
    stamped_at: float = 0.0
    sensors: tuple[str, ...] = ()
    """Those in the last reading, if it had a stamp."""
    stuck: bool = False
    """The same sensors keep giving different values under the current stamp."""
    newest: float | None = None
    """The latest stamp of late. A reading at or before it may have been sent before."""
    newest_heard_at: float = 0.0
    duplicates: int = 0
    """How many requests in a row held nothing new."""
    duplicate_stamp: float | None = None
    """That of the last request, if it was one reading that is stored already."""
    ties: int = 0
    slow_requests: int = 0
    """How many in a row have come too far apart for an early alarm."""

    def has_seen(self, stamp: float) -> bool:
        return self.newest is not None and stamp <= self.newest


def in_order(readings: list[Reading]) -> list[Reading]:
    """Turn a buffer that was sent newest first. Any other disorder may be a stepping clock, so it stays."""
    if readings[0].stamp != readings[-1].stamp and all(
        a.stamp is not None and b.stamp is not None and a.stamp >= b.stamp for a, b in pairwise(readings)
    ):
        return readings[::-1]
    return readings


def span_of(stamps: list[float | None]) -> tuple[float, float] | None:
    """The earliest and the latest."""
    known = [stamp for stamp in stamps if stamp is not None]
    return (min(known), max(known)) if known else None


def place(clock: NodeClock, readings: list[Reading], now: float, silence: float = 0.0) -> None:
    """Give each reading of a request its `at`. None goes into the `silence` that is judged already."""
    count, first, last = len(readings), readings[0].stamp, readings[-1].stamp
    elapsed = 0.0 if clock.heard_at is None else max(0.0, now - clock.heard_at)
    share = USUAL_SPACING_S if clock.heard_at is None else elapsed / count
    if first is not None and last is not None and first != last:
        share = min(share, abs(last - first) / count)

    at, earliest, previous_step = clock.at, clock.at + silence, 0.0
    previous: Reading | None = None
    if clock.heard_at is None:
        at -= share  # The first reading stands at zero.
    for reading in readings:
        stamp, before = reading.stamp, at
        if stamp is None:
            at += share
        elif stamp == clock.stamp:
            at += share
            if reading.values.keys() == (set(clock.sensors) if previous is None else previous.values.keys()):
                clock.ties += 1
                clock.stuck = clock.ties >= STUCK_AFTER_TIES or at - clock.stamped_at >= STUCK_AFTER_S
        else:
            step = 0.0 if clock.stamp is None else stamp - clock.stamp
            repeated = stamp > YEAR_2020 and 0 < previous_step / 2 < step < previous_step * 2
            crawling = step < 1 and step < share / 2
            if step > 0 and not crawling and (step <= LONGEST_SPACING_S + elapsed or repeated):
                at = max(at, clock.stamped_at + step)
            else:
                at += share if count == 1 else max(share, min(clock.spacing, LONGEST_SPACING_S))
            at = earliest if at < earliest else at
            clock.stamp, clock.stamped_at, previous_step = stamp, at, step
            clock.stuck, clock.ties = False, 0
        reading.at = at = earliest if at < earliest else at
        if at > before:
            if at - before > GAP_S and at - before > 3 * clock.spacing:
                reading.after_gap = True
            clock.spacing = at - before
        previous = reading

    clock.sensors = () if last is None else tuple(readings[-1].values)
    if last is not None and (not clock.has_seen(last) or now - clock.newest_heard_at > FORGET_NEWEST_S):
        clock.newest, clock.newest_heard_at = last, now
    clock.at, clock.heard_at, clock.period = at, now, next_period(clock.period, elapsed)
    if elapsed >= 1:
        clock.slow_requests = clock.slow_requests + 1 if elapsed > EARLY_WITHIN_S else 0


def next_period(period: float, elapsed: float) -> float:
    """Update a node's period. Requests in a burst, such as one for each sensor, say little about it."""
    return max(min(elapsed, LONGEST_PERIOD_S), period * (0.9 if elapsed >= 1 else 0.99))
