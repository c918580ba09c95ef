"""Places a node's readings in time, trusting its clock for spacing and for nothing else."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from app.ingest.report import NO_METERS, Report

USUAL_SPACING_S = 5.0
LONGEST_SPACING_S = 300.0
"""A longer step is believed only if that much time really passed, or if a batch repeats it."""
FORGET_NEWEST_S = 600.0
LONGEST_PERIOD_S = 900.0
STUCK_AFTER_TIES, STUCK_AFTER_S = 2, 3.0
EARLY_WITHIN_S = 45.0
YEAR_2020 = 1_577_836_800


class NodeClock(Struct, array_like=True, gc=False):
    at: float = 0.0
    """Where the last reading stands on the node's timeline."""
    spacing: float = 0.0
    heard_at: float | None = None
    """When the last request came, in the server's monotonic time."""
    period: float = 0.0
    """The longest recent wait between requests."""
    stamp: float | None = None
    stamped_at: float = 0.0
    sensors: int = 0
    stuck: bool = False
    """The same sensors keep giving different values under the current stamp."""
    newest: float | None = None
    """The latest stamp of late. A reading at or before it may have been sent before."""
    newest_heard_at: float = 0.0
    echoes: int = 0
    echo_stamp: float | None = None
    """That of the last request, if it was one reading that is stored already."""
    ties: int = 0
    slow_requests: int = 0
    """How many in a row have come too far apart for an early alarm."""

    def has_seen(self, stamp: float) -> bool:
        return self.newest is not None and stamp <= self.newest


def in_order(reports: list[Report]) -> list[Report]:
    """Turn a buffer that was sent newest first. Any other disorder may be a stepping clock, so it stays."""
    if reports[0].stamp != reports[-1].stamp and all(
        a.stamp is not None and b.stamp is not None and a.stamp >= b.stamp for a, b in pairwise(reports)
    ):
        return reports[::-1]
    return reports


def span_of(stamps: list[float | None]) -> tuple[float, float] | None:
    """The earliest and the latest."""
    known = [stamp for stamp in stamps if stamp is not None]
    return (min(known), max(known)) if known else None


def without_resends(
    timeline: NodeClock, reports: list[Report], stored: Iterable[tuple[float | None, ...]]
) -> list[Report]:
    """Drop readings whose stamp and values are stored already, unless the node's clock is stuck."""
    if timeline.stuck and all(report.stamp == timeline.stamp for report in reports):
        return reports
    known = Counter(stored)
    sharing = Counter(report.stamp for report in reports)
    kept, seen = [], set()
    for report in reports:
        identity = report.identity
        # A pair is a reading queued twice; a longer run under one stamp is a clock that stopped.
        twice = identity in seen and sharing[report.stamp] == 2
        seen.add(identity)
        if report.stamp is None:
            kept.append(report)
        elif known[identity]:
            known[identity] -= 1
        elif not twice:
            kept.append(report)
    return kept


def place(timeline: NodeClock, reports: list[Report], now: float) -> list[float]:
    """Advance the timeline over a request's readings, and give the place of each."""
    count = len(reports)
    first, last = reports[0].stamp, reports[-1].stamp
    if timeline.heard_at is None:
        elapsed, share = 0.0, USUAL_SPACING_S
    else:
        elapsed = max(0.0, now - timeline.heard_at)
        share = elapsed / count
    if first is not None and last is not None and first != last:
        share = min(share, abs(last - first) / count)

    places = []
    at, previous_step = timeline.at, 0.0
    for report in reports:
        stamp, before = report.stamp, at
        sensors = 0 if stamp is None else _missing(report)
        if stamp is None or stamp == timeline.stamp:
            at += share
            if stamp is not None and sensors == timeline.sensors:
                timeline.ties += 1
                timeline.stuck = (
                    timeline.ties >= STUCK_AFTER_TIES or at - timeline.stamped_at >= STUCK_AFTER_S
                )
        else:
            step = 0.0 if timeline.stamp is None else stamp - timeline.stamp
            repeated = stamp > YEAR_2020 and 0 < previous_step / 2 < step < previous_step * 2
            crawling = step < 1 and step < share / 2
            if step > 0 and not crawling and (step <= LONGEST_SPACING_S + elapsed or repeated):
                at = max(at, timeline.stamped_at + step)
            else:
                at += share if count == 1 else max(share, min(timeline.spacing, LONGEST_SPACING_S))
            timeline.stamp, timeline.stamped_at, previous_step = stamp, at, step
            timeline.stuck, timeline.ties = False, 0
        timeline.sensors = sensors
        if at > before:
            timeline.spacing = at - before
        places.append(at)

    if last is not None and (not timeline.has_seen(last) or now - timeline.newest_heard_at > FORGET_NEWEST_S):
        timeline.newest, timeline.newest_heard_at = last, now
    timeline.at, timeline.heard_at = at, now
    # Requests in a burst, such as one for each sensor, say little about how often the node reports.
    timeline.period = max(min(elapsed, LONGEST_PERIOD_S), timeline.period * (0.9 if elapsed >= 1 else 0.99))
    if elapsed >= 1:
        timeline.slow_requests = timeline.slow_requests + 1 if elapsed > EARLY_WITHIN_S else 0
    return places


def _missing(report: Report) -> int:
    """A number for the set of sensors that a reading leaves out."""
    room = (report.temperature is None) + 2 * (report.smoke is None) + 4 * (report.co is None)
    if report.meters is NO_METERS:
        return room
    return sum(8 << index for index, value in enumerate(report.meters) if value is None)
