"""Sorts a request into resends, readings from the past and readings of now, and has each judged as such."""

from collections.abc import Sequence

from app.clock import Moment
from app.domain.node import Node
from app.domain.verdict import Verdict
from app.ingest.judging import AnyDetector, judge
from app.ingest.node_clock import FORGET_NEWEST_S, YEAR_2020, NodeClock, without_resends
from app.ingest.report import Report
from app.ingest.state import Behind, NodeLog, NodeState, ReadingRow, pack, unpack

AHEAD_S, DAY_S = 300.0, 86_400.0
BEHIND_S = 30.0
"""Readings out of order by less than this are still about the present."""
STEPPED_AFTER_REQUESTS, STEPPED_AFTER_S = 3, 8.0


def take(
    node: Node,
    log: NodeLog,
    reports: list[Report],
    oldest: float | None,
    stored: Sequence[tuple[float | None, ...]],
    detector: AnyDetector,
    now: Moment,
) -> tuple[list[Verdict], int]:
    """Judge a request, given its `oldest` stamp and the `stored` readings it might repeat.

    Gives the verdicts to act on, and how many readings were new.
    """
    state = log.edit()
    timeline = state.timeline
    late = oldest is not None and timeline.has_seen(oldest)
    new = reports
    if late:
        new = without_resends(timeline, reports, [*stored, *(row.identity for row in log.unsaved)])
    elif len(reports) > 1 and len({report.stamp for report in reports}) < len(reports):
        new = without_resends(timeline, reports, ())
    echo_stamp = None if new or len(reports) > 1 else reports[0].stamp
    if not new and not _keeps_time(timeline, echo_stamp, now):
        timeline.echo_stamp = echo_stamp
        return _judge_duplicates(node, state, reports, detector, now), 0

    new = new or reports
    timeline.echoes, timeline.echo_stamp = 0, echo_stamp
    stamp = new[-1].stamp
    from_behind = stamp is not None and timeline.stamp is not None and stamp < timeline.stamp - BEHIND_S
    # A detector that counts seconds since waking starts again from nothing with each thing that it says.
    if from_behind and not (state.reports_rarely and len(new) == 1 and not _is_dated(new, now)):
        return _take_from_behind(node, log, new, detector, now), len(new)
    if state.behind:
        state.behind.requests = 0
        if now.monotonic - (state.behind.state.timeline.heard_at or 0) > FORGET_NEWEST_S:
            state.behind = None
    late = late and stamp is not None and timeline.has_seen(stamp)
    earlier: list[Verdict] = []
    if len(new) < len(reports) and not _is_dated(reports, now) and not any(each.says_yes for each in new):
        yeses = [report for report in reports if report.says_yes]
        earlier = judge(node, state, yeses, True, detector, now)[1] if yeses else []
    places, verdicts = judge(node, state, new, late, detector, now)
    _keep(log, timeline, new, places, verdicts, now)
    return earlier + verdicts if earlier else verdicts, len(new)


def _take_from_behind(
    node: Node, log: NodeLog, reports: list[Report], detector: AnyDetector, now: Moment
) -> list[Verdict]:
    """Judged on a copy of the node's state, so that the past can raise an alarm but never lower one.

    The copy takes over if it is the more alarming, or once it looks like a clock that has stepped back.
    """
    state = log.edit()
    behind = state.behind = state.behind or Behind(unpack(pack(state)))
    side = behind.state
    places, verdicts = judge(node, side, reports, True, detector, now)
    _keep(log, side.timeline, reports, places, verdicts, now)

    if not behind.requests:
        behind.since, behind.since_at = now.monotonic, side.timeline.at
    behind.requests += 1
    waited, advanced = now.monotonic - behind.since, side.timeline.at - behind.since_at
    in_real_time = waited >= STEPPED_AFTER_S and advanced <= 2 * waited
    stepped = behind.requests >= STEPPED_AFTER_REQUESTS and (in_real_time or state.is_calm)
    if stepped or _gravity(side) > _gravity(state):
        side.mqtt, side.timeline.echo_stamp = state.mqtt, state.timeline.echo_stamp
        log.opened = side
        return verdicts

    state.timeline.heard_at = now.monotonic
    alarms = [verdict for verdict in verdicts if verdict.state == "alarm"] if state.state != "alarm" else []
    if alarms:
        state.clear_for = 0.0
    return alarms


def _gravity(state: NodeState) -> tuple[bool, ...]:
    watches = (state.detector.smoke, state.detector.heat, state.detector.co)
    over_limit = any(watch.over_limit for watch in watches)
    return state.state == "alarm", over_limit, state.unconfirmed, state.state == "warning"


def _keeps_time(timeline: NodeClock, stamp: float | None, now: Moment) -> bool:
    """Repeats whose stamps advance with real time are no resends: the clock was set back in steady air."""
    if stamp is None or timeline.echo_stamp is None or timeline.heard_at is None:
        return False
    elapsed = now.monotonic - timeline.heard_at
    return elapsed >= 0.5 and elapsed / 2 <= stamp - timeline.echo_stamp <= elapsed * 2


def _is_dated(reports: list[Report], now: Moment) -> bool:
    """Whether the stamps come from a calendar, so that a duplicate can only be a resend.

    A clock that restarts with its node gives the same stamps to new events.
    """
    stamp = reports[-1].stamp or 0.0
    return stamp > YEAR_2020 and (len(reports) > 1 or abs(now.wall - stamp) < DAY_S)


def _judge_duplicates(
    node: Node, state: NodeState, reports: list[Report], detector: AnyDetector, now: Moment
) -> list[Verdict]:
    """Judge readings that are stored already, unless they are surely a resend. None is stored again.

    The first repeat of the latest figures is a resend, which must not confirm a glitch.
    """
    timeline, last = state.timeline, reports[-1]
    timeline.echoes += 1
    if last.stamp == timeline.stamp:
        reports = [last] if _is_dated(reports, now) else reports
        is_news = timeline.echoes > 1 or state.state == "unknown" or any(each.says_yes for each in reports)
    else:
        is_news = not _is_dated(reports, now) and (state.is_calm or state.reports_rarely or last.says_yes)
    if not is_news:
        timeline.heard_at = now.monotonic
        return []
    stuck, ties = timeline.stuck, timeline.ties
    _, verdicts = judge(node, state, reports, True, detector, now)
    timeline.stuck, timeline.ties = stuck, ties
    return verdicts


def _keep(
    log: NodeLog,
    timeline: NodeClock,
    reports: list[Report],
    places: list[float],
    verdicts: list[Verdict],
    now: Moment,
) -> None:
    for index, report in enumerate(reports):
        stamp, verdict = report.stamp, verdicts[index]
        believed = stamp is not None and YEAR_2020 < stamp < now.wall + AHEAD_S and not timeline.stuck
        time = stamp if believed and stamp else now.wall - (timeline.at - places[index])
        log.unsaved.append(
            ReadingRow(*report.identity, time, now.wall, verdict.state, verdict.fire_probability)
        )
