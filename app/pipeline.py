"""The one path from a node's readings, or its silence, to its verdicts. It touches no clock or database.

The server, `replay`, `evaluate`, training and the Python API all come through `judge` and `judge_silence`.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from app.clock import Moment
from app.detect.detector import RANGE, Detector
from app.detect.limits import POWER_ON_C
from app.detect.room import ROOM_CLEAR
from app.detect.rules import LONGEST_SELF_TEST, SHORTEST_WAIT, SLOWEST_PERIOD, overdue_after
from app.detect.snooze import SMOKE_SIGNS
from app.detect.state import AlarmLatch
from app.domain.node import Node
from app.domain.reading import Identity, Reading
from app.domain.sensors import DETECTORS, SENSORS
from app.domain.verdict import Verdict
from app.ingest import backfill, duplicates, health, node_clock
from app.ingest.node_clock import YEAR_2020
from app.ingest.parsing import WHOLE_MESSAGE
from app.ingest.state import NodeState, ReadingRow
from app.messages import Text, message, sentences

AHEAD_S = 300.0
SILENCE_STEP_S = 10.0
REGULAR_GAP_S = 900.0
LONGEST_CLEAR_STEP_S = 60.0
"""Silence is never an all-clear, so a longer gap between clear readings counts for only this much."""


class Judged(NamedTuple):
    state: NodeState
    """The node's state from now on. It is the one that was passed in, unless a backfill took over."""
    verdicts: list[Verdict]
    """Those to act on."""
    rows: list[ReadingRow]
    """The readings to store."""


def judge(
    node: Node,
    state: NodeState,
    readings: list[Reading],
    detector: Detector,
    now: Moment,
    stored: Iterable[Identity] = (),
) -> Judged:
    """Judge one message's readings. `stored` has the earlier ones that they might repeat."""
    if node.smoke_is_particles and "smoke" in state.health.last:
        _rename_sensor(state, "smoke", "pm25")
    verdicts: list[Verdict] = []
    if repeats := duplicates.may_repeat(state.clock, readings):
        again, readings = duplicates.split(state, node_clock.in_order(readings), stored, now)
        if again:
            stuck = state.clock.stuck, state.clock.ties
            for latch in state.detector.latches.values() if again[-1].stamp != state.clock.stamp else ():
                latch.since_past_limit = 2  # If it is a resend after all, it must not confirm itself.
            verdicts = _run_stages(node, state, again, detector, now)
            state.clock.stuck, state.clock.ties = stuck
        if not readings:
            state.clock.heard_at = now.monotonic
            return Judged(state, verdicts, [])
    elif state.clock.duplicates:
        state.clock.duplicates, state.clock.duplicate_stamp = 0, None

    target = backfill.state_for(state, readings, now) if repeats or state.backfill else state
    latest = _run_stages(node, target, readings, detector, now)
    rows = _rows(target, readings, latest, now)
    if target is state or (state.backfill and backfill.takes_over(state, state.backfill, now)):
        return Judged(target, verdicts + latest if verdicts else latest, rows)
    alarms = [verdict for verdict in latest if verdict.state == "alarm"] if state.state != "alarm" else []
    state.clear_for = 0.0 if alarms else state.clear_for
    return Judged(state, verdicts + alarms, rows)


def _run_stages(
    node: Node, state: NodeState, readings: list[Reading], detector: Detector, now: Moment
) -> list[Verdict]:
    clock, start, heard_at = state.clock, state.clock.at, state.clock.heard_at
    late = (stamp := readings[-1].stamp) is not None and clock.has_seen(stamp)

    # 1. Place the readings in time.
    node_clock.place(clock, readings, now.monotonic, state.silence[0] if state.silence else 0.0)

    # 2. Check the sensors, and keep the values that can be believed.
    believed, doubts, baseline = [], {}, state.detector.air if state.is_calm else None
    rarely = node.reports_on_change or state.reports_rarely
    for reading in readings:
        believed.append(health.check(state.health, node, reading, baseline, rarely))
        if state.health.faults:
            doubts[len(believed) - 1] = _doubts(state)
            believed[-1].failed = state.health.failed(rarely)

    # 3. Detect.
    state.detector.on_change = node.reports_on_change
    verdicts = detector.judge(state.detector, believed)

    # 4. Count the time in clear air. A buffer from before a fire earns only the seconds that really passed.
    most = state.clear_for + min(now.monotonic - (heard_at or 0), LONGEST_CLEAR_STEP_S)
    _count_time(node, state, readings, verdicts, start)
    if late and state.clear_for > most:
        state.clear_for = most
    if doubts and not _can_end_alarm(state):
        state.clear_for = 0.0

    # 5. Conclude. A room is clear only if its node can vouch for it.
    for index, reason in doubts.items():
        if verdicts[index].state == "clear":
            verdicts[index] = replace(verdicts[index], state="unknown", message=reason)
    _conclude(state, verdicts[-1], now)
    waits = state.detector.latches and detector.awaits_time(state.detector)
    state.silence, state.silence_due = None, now.monotonic + patience(node, state) if waits else None
    return verdicts


def judge_silence(
    node: Node, state: NodeState, detector: Detector, now: Moment, listening_since: float = 0.0
) -> list[Verdict]:
    """Let the last values stand until now. Time in which nobody listened is left out."""
    judged, judged_at = state.silence or (0.0, state.clock.heard_at or 0.0)
    until = judged + now.monotonic - max(judged_at, listening_since)
    verdicts: list[Verdict] = []
    while not verdicts or (judged < until and state.silence_due):
        judged = min(judged + SILENCE_STEP_S, until)
        nothing = Reading(state.clock.at + judged)
        nothing.overdue = True
        verdicts += detector.judge(state.detector, [nothing])
        state.silence_due = now.monotonic + SILENCE_STEP_S if detector.awaits_time(state.detector) else None
    state.silence = judged, now.monotonic
    _conclude(state, verdicts[-1], now)
    return verdicts


def patience(node: Node, state: NodeState) -> float:
    """Give the seconds to wait for the node's next report before its silence is judged."""
    doubted = [name for name, latch in state.detector.latches.items() if latch.unconfirmed or latch.jumped]
    period = state.clock.period
    if doubted and not DETECTORS.keys().isdisjoint(doubted):
        return LONGEST_SELF_TEST
    if node.reports_on_change:
        return SHORTEST_WAIT
    if doubted == ["temperature"] and state.detector.air.temperature.raw == POWER_ON_C:
        return max(
            overdue_after(period), 1.1 * max(period, state.clock.spacing) if period else SLOWEST_PERIOD
        )
    return overdue_after(period)


def silence_means_clear(node: Node, state: NodeState) -> bool:
    """Whether the node says nothing while the air stays clean, as a battery alarm does after its "no"."""
    only_a_yes = state.reports_rarely and DETECTORS.keys() >= set(state.alarmed)
    return (node.reports_on_change or only_a_yes) and _can_end_alarm(state)


def note_unusable(state: NodeState, unreadable: Iterable[str], now: Moment) -> None:
    """Take in a message that could not be judged at all."""
    state.health.add_faults(unreadable, "unreadable", state.clock.at)
    state.clear_for = state.clear_for if _can_end_alarm(state) else 0.0
    _conclude(state, Verdict(state.state, state.reason, state.fire_probability), now)


def rearm(state: NodeState, now: Moment) -> None:
    """Drop the latched alarms. The room is unknown until the sensors that raised them report again."""
    state.health.add_faults(
        (name.removesuffix(RANGE) for name in state.detector.rearm()), "awaited", state.clock.at
    )
    state.backfill = None
    _conclude(state, Verdict("unknown", message("alarm-closed")), now)


def set_snoozed(state: NodeState, snoozed: bool, now: Moment) -> None:
    """Start or end a snooze, and have the smoke that stands judged again without waiting for a report."""
    state.detector.snoozed = snoozed
    if state.backfill:
        state.backfill.state.detector.snoozed = snoozed
    latches = state.detector.latches
    if any(latch.unconfirmed or latch.jumped for latch in latches.values()):
        return  # A doubted value must not confirm itself. Its own wait is already running.
    for name in latches.keys() & SMOKE_SIGNS:
        # A value that has stood is not taken for a sensor that fell silent.
        latches[name].stood_for, state.silence_due = 1.0, now.monotonic


def restore_alarm(state: NodeState, signs: Iterable[str], reason: Text) -> None:
    """Latch an incident's alarms again, in a state that was lost. Only their own sensors can end them."""
    state.detector.latches = {name: AlarmLatch(reason) for name in signs}


def _rename_sensor(state: NodeState, old: str, new: str) -> None:
    """Follow a change of unit that makes a field another sensor's. Its alarm carries over."""
    latches, signals = state.detector.latches, state.detector.air.signals
    for name in old, old + RANGE:
        signals.pop(name, None)
        if (latch := latches.pop(name, None)) and latch.alarm:
            latches[new] = AlarmLatch(latch.alarm)
    del state.health.last[old]
    state.health.faults.pop(old, None)


def _can_end_alarm(state: NodeState) -> bool:
    """Whether every sensor that raised the last alarm can still be believed."""
    doubted = {
        *state.health.faults,
        *(SENSORS[name].detector for name in state.health.faults if name in SENSORS),
    }
    return doubted.isdisjoint((*state.alarmed, WHOLE_MESSAGE))


def _count_time(
    node: Node, state: NodeState, readings: list[Reading], verdicts: list[Verdict], previous: float
) -> None:
    was_clear, has_detector = state.is_calm, state.health.has_detector
    for index, verdict in enumerate(verdicts):
        reading = readings[index]
        gap, previous = reading.at - previous, reading.at
        if verdict.state == "alarm":
            signs = (name.removesuffix(RANGE) for name in verdict.severity)
            state.alarmed = tuple(sorted({*signs, *(() if was_clear else state.alarmed)}))
        elif has_detector:  # Every detector is talkative while it sounds.
            state.regular_reports = state.regular_reports + 1 if gap <= REGULAR_GAP_S else 0
        if verdict.state != "clear":
            state.clear_for = 0.0
        elif was_clear and gap > LONGEST_CLEAR_STEP_S and not silence_means_clear(node, state):
            state.clear_for += LONGEST_CLEAR_STEP_S if reading.values else 0.0
        elif was_clear and (reading.values or silence_means_clear(node, state)):
            state.clear_for += gap
        was_clear = verdict.state == "clear"


def _conclude(state: NodeState, verdict: Verdict, now: Moment) -> None:
    state.state, state.reason = verdict.state, verdict.message
    state.fire_probability, state.unconfirmed = verdict.fire_probability, verdict.unconfirmed
    if not state.health.faults:
        state.unknown_since = None
        if verdict.message is ROOM_CLEAR:
            state.reason = _clear_of(tuple(state.health.last))
        return
    state.unknown_since = state.unknown_since or now.monotonic
    if state.is_calm:
        state.state, state.reason = "unknown", _doubts(state)


@cache
def _clear_of(sensors: tuple[str, ...]) -> Text:
    """Rule out only the hazards that these sensors could show."""
    hazards = {SENSORS[name].hazard for name in sensors}
    if "fire" not in hazards:
        return message("room-clear-otherwise")
    return ROOM_CLEAR if "co" in hazards else message("room-clear-of-fire")


def _doubts(state: NodeState) -> Text:
    return sentences(*(message("fault", fault=state.health.describe(name)) for name in state.health.faults))


def _rows(
    state: NodeState, readings: list[Reading], verdicts: list[Verdict], now: Moment
) -> list[ReadingRow]:
    """Date each reading by the node's clock if that can be believed, and otherwise by the server's."""
    rows, wall, clock = [], now.wall, state.clock
    for index, reading in enumerate(readings):
        stamp = reading.stamp
        dated = stamp and YEAR_2020 < stamp < wall + AHEAD_S and not clock.stuck
        time = stamp if stamp and dated else wall - (clock.at - reading.at)
        rows.append(ReadingRow(stamp, reading.values, time, wall, verdicts[index]))
    return rows
