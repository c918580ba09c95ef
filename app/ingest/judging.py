"""Takes a run of readings through a node's timeline, its health and the detector."""

from typing import Any

from msgspec.structs import replace

from app.clock import Moment
from app.detect import coarse
from app.detect.circuit import CircuitDetector, CircuitReading, CircuitState
from app.detect.coarse import CoarseState, Signs
from app.detect.detector import Detector
from app.detect.limits import POWER_ON_C
from app.detect.state import SHORTEST_WAIT, SLOWEST_PERIOD, confirm_within
from app.domain.node import Node
from app.domain.verdict import Reading, Verdict
from app.ingest import health
from app.ingest.health import BOOT_GAP_S, believed, is_warming, note
from app.ingest.node_clock import place
from app.ingest.report import Report
from app.ingest.state import NodeState

SILENCE_STEP_S = 10.0
LOWEST_ERROR_CODE = 127
LONGEST_CLEAR_STEP_S = 60.0
"""Silence is never an all-clear, so a longer gap between clear readings counts for only this much."""

AnyDetector = Detector | CircuitDetector


def judge(
    node: Node, state: NodeState, reports: list[Report], late: bool, detector: AnyDetector, now: Moment
) -> tuple[list[float], list[Verdict]]:
    """Gives the place of each reading on the timeline, and its verdict."""
    timeline = state.timeline
    start, spacing, heard_at = timeline.at, timeline.spacing, timeline.heard_at

    places = place(timeline, reports, now.monotonic)
    if state.silence:
        # A buffered upload may cover the very time that was judged as silence. Time cannot run back.
        lead, state.silence = max(start + state.silence[0] - places[0], 0.0), None
        places = [at + lead for at in places]
        timeline.at, timeline.stamped_at = timeline.at + lead, timeline.stamped_at + lead
    if isinstance(detector, Detector):
        verdicts = _judge_room(node, state, reports, places, start, spacing, detector)
    else:
        verdicts = _judge_circuit(state, reports, places, detector)

    clear_for, was_clear, previous = state.clear_for, state.is_calm, start
    for index, at in enumerate(places):
        verdict = verdicts[index]
        if verdict.state != "clear":
            clear_for = 0.0
        elif was_clear and clean_air_stands(node, state):
            clear_for += at - previous  # Its "no" stands until it says otherwise.
        elif was_clear and reports[index].has_a_value:
            clear_for += min(at - previous, LONGEST_CLEAR_STEP_S)
        was_clear, previous = verdict.state == "clear", at
    if late and heard_at is not None:
        # A backlog from before the fire says nothing about the air now: only real seconds count.
        clear_for = min(clear_for, state.clear_for + min(now.monotonic - heard_at, LONGEST_CLEAR_STEP_S))
    state.clear_for = clear_for

    _conclude(node, state, verdicts[-1], now)
    if state.doubts or len(reports) > 1:
        for index, report in enumerate(reports):
            if verdicts[index].state == "clear" and (state.doubts or report.faults):
                verdicts[index] = replace(verdicts[index], state="unknown")
    waits = verdicts[-1].unconfirmed or detector.awaits_time(_own(state, detector), node.reports_on_change)
    state.confirm_by = now.monotonic + overdue_after(node, state) if waits else None
    return places, verdicts


def overdue_after(node: Node, state: NodeState) -> float:
    """How long to wait for the node's next report before its silence is judged."""
    if state.coarse and state.coarse.doubted:
        return coarse.LONGEST_SELF_TEST_S
    if node.reports_on_change:
        return SHORTEST_WAIT
    period = state.timeline.period
    if state.health.temperature.value == POWER_ON_C and not state.detector.smoke.warning:
        return max(confirm_within(period), 1.1 * period or SLOWEST_PERIOD)
    return confirm_within(period)


def clean_air_stands(node: Node, state: NodeState) -> bool:
    """Whether the node says nothing while the air stays clean, so that its silence counts as clean air."""
    return node.reports_on_change or (state.coarse is not None and state.coarse.its_no_stands)


def judge_silence(
    node: Node, state: NodeState, detector: AnyDetector, listening_since: float, now: Moment
) -> list[Verdict]:
    """Let the last values stand until now. Time in which nobody listened is left out."""
    own, on_change = _own(state, detector), node.reports_on_change
    judged, judged_at = state.silence or (0.0, state.timeline.heard_at or now.monotonic)
    until = judged + now.monotonic - max(judged_at, listening_since)
    verdicts: list[Verdict] = []
    while not verdicts or (judged < until and detector.awaits_time(own, on_change)):
        judged = min(judged + SILENCE_STEP_S, until)
        verdict = detector.judge_silence(own, state.timeline.at + judged, on_change)
        verdicts.append(coarse.judge_silence(state.coarse, verdict) if state.coarse else verdict)
    state.silence = judged, now.monotonic
    state.confirm_by = now.monotonic + SILENCE_STEP_S if detector.awaits_time(own, on_change) else None
    _conclude(node, state, verdicts[-1], now)
    return verdicts


def rearm(node: Node, state: NodeState, detector: AnyDetector, now: Moment) -> None:
    """Drop the latched alarms. The room is unknown until the sensors that raised them report again."""
    own = _own(state, detector)
    for name in (*detector.alarming(own), *(coarse.alarming(state.coarse) if state.coarse else ())):
        state.health.of(name.removesuffix(" top")).awaited = True
    detector.rearm(own)
    if state.coarse:
        coarse.rearm(state.coarse)
    state.behind = state.confirm_by = None
    _conclude(
        node, state, Verdict("unknown", "Its alarm was closed, and it has not reported since.", 0.0), now
    )


def note_unusable(node: Node, state: NodeState, unreadable: tuple[str, ...], now: Moment) -> None:
    """Take in a message that could not be judged at all."""
    health.note_unreadable(state.health, unreadable)
    _conclude(node, state, Verdict(state.state, state.reason, state.fire_probability), now)


def _own(state: NodeState, detector: AnyDetector) -> Any:
    if isinstance(detector, Detector):
        return state.detector
    state.circuit = state.circuit or CircuitState()
    return state.circuit


def _judge_room(
    node: Node,
    state: NodeState,
    reports: list[Report],
    places: list[float],
    previous: float,
    spacing: float,
    detector: Detector,
) -> list[Verdict]:
    health, readings = state.health, []
    signs_at: dict[int, Signs] = {}
    for index, at in enumerate(places):
        report = reports[index]
        smoke, co = report.smoke, report.co
        if max(report.temperature or 0, smoke or 0, co or 0) > LOWEST_ERROR_CODE:
            report = _screened(state, report)
            smoke, co = report.smoke, report.co
        if node.warmup_s:
            after_gap = at - previous > max(BOOT_GAP_S, 3 * spacing)
            co = None if is_warming(health, report, at, after_gap, node.warmup_s) else co
            spacing, previous = at - previous, at
        note(health, report, at)
        if report.extras:
            state.coarse = state.coarse or CoarseState()
            signs = report.extras.signs
            ranges = {name: share for name, share in signs.ranges.items() if name != "co" or co is not None}
            testing = coarse.in_self_test(state.coarse, at, signs)
            signs_at[index] = Signs(signs.smoke, signs.co, testing, ranges)
            if testing and (signs.smoke or signs.co):
                smoke = co = None  # A detector that tests itself makes up its figures too.
        readings.append(Reading(at, report.temperature, smoke, co))
    verdicts = detector.judge(state.detector, readings)
    if state.coarse:
        verdicts = [
            coarse.judge(state.coarse, readings[i].at, signs_at.get(i), v) for i, v in enumerate(verdicts)
        ]
    return verdicts


def _judge_circuit(
    state: NodeState, reports: list[Report], places: list[float], detector: CircuitDetector
) -> list[Verdict]:
    readings = []
    for report, at in zip(reports, places, strict=True):
        report = _screened(state, report)
        note(state.health, report, at)
        readings.append(CircuitReading(at, *report.meters))
    return detector.judge(_own(state, detector), readings)


def _screened(state: NodeState, report: Report) -> Report:
    """The report to judge. The one to store keeps its error codes, and learns which were faults."""
    screened = believed(state.health, report, not state.is_calm)
    report.faults = screened.faults
    return screened


def _conclude(node: Node, state: NodeState, verdict: Verdict, now: Moment) -> None:
    state.state, state.reason = verdict.state, verdict.reason
    state.fire_probability, state.unconfirmed = verdict.fire_probability, verdict.unconfirmed
    has_detector = state.coarse is not None and (state.coarse.smoke, state.coarse.co) != (None, None)
    rarely = state.reports_rarely or node.reports_on_change
    state.doubts = health.doubts(node, state.health, state.timeline.at, rarely, has_detector)
    state.unknown_since = (state.unknown_since or now.monotonic) if state.doubts else None
    if state.doubts and state.is_calm:
        state.state, state.reason = "unknown", " ".join(f"The {doubt}." for doubt in state.doubts.values())
