"""Keeps readings from the past apart, on a copy of the node's state. They may raise an alarm, not end one."""

from app.clock import Moment
from app.domain.reading import Reading
from app.domain.sensors import DETECTORS
from app.ingest.node_clock import FORGET_NEWEST_S, YEAR_2020
from app.ingest.state import Backfill, NodeState, pack, unpack

BEHIND_S = 30.0
"""Readings out of order by less than this are still about the present."""
STEPPED_AFTER_REQUESTS, STEPPED_AFTER_S = 3, 8.0


def state_for(state: NodeState, readings: list[Reading], now: Moment) -> NodeState:
    """Give the state to judge these readings on: the node's own, or the copy if they are from the past."""
    stamp, latest = readings[-1].stamp, state.clock.stamp
    if (
        stamp is not None
        and latest is not None
        and stamp < latest
        and _is_past(state, readings, latest - stamp)
    ):
        state.backfill = state.backfill or Backfill(unpack(pack(state)))
        return state.backfill.state
    if state.backfill:
        state.backfill.requests = 0
        if now.monotonic - (state.backfill.state.clock.heard_at or 0) > FORGET_NEWEST_S:
            state.backfill = None
    return state


def takes_over(state: NodeState, backfill: Backfill, now: Moment) -> bool:
    """Whether the copy is the more alarming, or its readings look like a clock that has stepped back."""
    side = backfill.state
    if not backfill.requests:
        backfill.since, backfill.since_at = now.monotonic, side.clock.at
    backfill.requests += 1
    waited, advanced = now.monotonic - backfill.since, side.clock.at - backfill.since_at
    in_real_time = waited >= STEPPED_AFTER_S and advanced <= 2 * waited
    stepped = backfill.requests >= STEPPED_AFTER_REQUESTS and (in_real_time or state.state == "clear")
    side.mqtt, side.clock.duplicate_stamp = state.mqtt, state.clock.duplicate_stamp
    state.clock.heard_at = now.monotonic
    return stepped or _gravity(side) > _gravity(state)


def _is_past(state: NodeState, readings: list[Reading], behind_s: float) -> bool:
    last = readings[-1]
    if len(readings) > 1 or DETECTORS.keys().isdisjoint(last.values):
        return behind_s > BEHIND_S
    # One late "no" would end an alarm. But a detector that counts from waking starts afresh each time.
    return (last.stamp or 0) > YEAR_2020 or (behind_s > BEHIND_S and not state.reports_rarely)


def _gravity(state: NodeState) -> tuple[bool, ...]:
    over_limit = any(latch.over_limit for latch in state.detector.latches.values())
    return state.state == "alarm", over_limit, state.unconfirmed, state.state == "warning"
