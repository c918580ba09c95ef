"""Tells new readings from those that are stored already, and a resend from a clock that repeats itself."""

from collections import Counter
from collections.abc import Iterable

from app.clock import Moment
from app.domain.reading import Identity, Reading
from app.domain.sensors import DETECTORS
from app.ingest.node_clock import YEAR_2020, NodeClock
from app.ingest.state import NodeState

DAY_S = 86_400.0


def may_repeat(clock: NodeClock, readings: list[Reading]) -> bool:
    """Whether some of the readings are stamped no later than one that came before them."""
    newest = clock.newest
    for reading in readings:
        if (stamp := reading.stamp) is not None:
            if newest is not None and stamp <= newest:
                return True
            newest = stamp
    return False


def split(
    state: NodeState, readings: list[Reading], stored: Iterable[Identity], now: Moment
) -> tuple[list[Reading], list[Reading]]:
    """Give the duplicates that must be judged all the same, and the readings to judge and store."""
    clock = state.clock
    new = _without_duplicates(clock, readings, stored)
    stamp = None if new or len(readings) > 1 else readings[0].stamp
    new = readings if _keeps_time(clock, stamp, now) else new
    clock.duplicates, clock.duplicate_stamp = 0 if new else clock.duplicates + 1, stamp
    last = readings[-1]
    stamp = last.stamp or 0.0
    # A clock that restarts with its node, from nothing or from a fixed date, gives old stamps to new events.
    on_time, from_boot = abs(now.wall - stamp) < DAY_S, stamp <= YEAR_2020
    if new:
        hidden = len(new) < len(readings) and from_boot and not any(map(says_yes, new))
        return list(filter(says_yes, readings)) if hidden else [], new
    readings = readings if from_boot else [last]
    any_yes = any(map(says_yes, readings))
    if stamp == clock.stamp:
        # The first repeat of the latest figures is a resend, which must not confirm a glitch.
        changed_answer = from_boot and any(
            state.health.differs(name, last.values[name]) for name in DETECTORS.keys() & last.values
        )
        is_news = clock.duplicates > 1 or state.state == "unknown" or any_yes or changed_answer
    elif from_boot:
        is_news = any_yes or state.is_calm or state.reports_rarely
    else:
        is_news = not on_time and (any_yes or (state.reports_rarely and stamp > (clock.stamp or 0)))
    return readings if is_news else [], []


def says_yes(reading: Reading) -> bool:
    return any(value for name, value in reading.values.items() if name in DETECTORS)


def _without_duplicates(
    clock: NodeClock, readings: list[Reading], stored: Iterable[Identity]
) -> list[Reading]:
    if clock.stuck and all(reading.stamp == clock.stamp for reading in readings):
        return readings
    known, sharing = Counter(stored), Counter(reading.stamp for reading in readings)
    kept, seen = [], set()
    for reading in readings:
        identity = reading.identity
        # A pair is a reading queued twice; a longer run under one stamp is a clock that stopped.
        twice = identity in seen and sharing[reading.stamp] == 2
        seen.add(identity)
        if reading.stamp is None:
            kept.append(reading)
        elif known[identity]:
            known[identity] -= 1
        elif not twice:
            kept.append(reading)
    return kept


def _keeps_time(clock: NodeClock, stamp: float | None, now: Moment) -> bool:
    """Whether duplicates' stamps advance with real time, as when the clock was set back in steady air."""
    if stamp is None or clock.duplicate_stamp is None or clock.heard_at is None:
        return False
    elapsed = now.monotonic - clock.heard_at
    return elapsed >= 0.5 and elapsed / 2 <= stamp - clock.duplicate_stamp <= elapsed * 2
