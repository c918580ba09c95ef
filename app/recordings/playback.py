"""Plays readings through the pipeline as a live node would send them, silences included."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from app import pipeline
from app.clock import Moment
from app.detect.detector import Detector
from app.detect.rules import SHORTEST_WAIT, overdue_after
from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.verdict import Verdict
from app.ingest.node_clock import next_period
from app.ingest.parsing import parse_reading
from app.ingest.state import NodeState
from ml.datasets.recording import Log, rows_of

CHUNK_ROWS = 500


class Step(NamedTuple):
    """A reading and its verdict, or a change of verdict during a silence."""

    at: float
    """Seconds, on the clock of the readings."""
    values: dict[str, float] | None
    """In the usual units. None during a silence."""
    verdict: Verdict


def play(
    node: Node, readings: Iterable[Reading], detector: Detector, chunk_rows: int = CHUNK_ROWS
) -> Iterator[Step]:
    """Judge readings whose stamps never decrease. Up to `chunk_rows` are judged together, for speed."""
    state, chunk, period, previous = NodeState(), list[Reading](), 0.0, None
    for reading in readings:
        stamp = reading.stamp or 0.0
        gap = 0.0 if previous is None else stamp - previous
        if gap > SHORTEST_WAIT and (node.reports_on_change or gap > overdue_after(period)):
            yield from _judge(node, state, chunk, detector)
            state.clock.period = period
            yield from _wait(node, state, detector, stamp)
        if gap != period:
            period = next_period(period, gap)
        chunk.append(reading)
        previous = stamp
        if len(chunk) >= chunk_rows:
            yield from _judge(node, state, chunk, detector)
    yield from _judge(node, state, chunk, detector)


def play_log(
    log: Log, detector: Detector, chunk_rows: int = CHUNK_ROWS, node: Node | None = None
) -> Iterator[Step]:
    """Judge a log that is in the node's units, or else in the usual ones."""
    node = node or Node(kind=detector.kind)
    return play(node, (stamped(node, *row) for row in rows_of(log)), detector, chunk_rows)


def stamped(node: Node, at: float, values: dict[str, float]) -> Reading:
    reading = parse_reading(values, node, may_be_empty=True)
    reading.stamp = at
    return reading


def _judge(node: Node, state: NodeState, chunk: list[Reading], detector: Detector) -> list[Step]:
    """Judge the chunk as one message, and empty it."""
    if not chunk:
        return []
    now = chunk[-1].stamp or 0.0
    rows = pipeline.judge(node, state, chunk, detector, Moment(now, now)).rows
    chunk.clear()
    return [Step(row.node_time or 0.0, row.values, row.verdict) for row in rows]


def _wait(node: Node, state: NodeState, detector: Detector, until: float) -> Iterator[Step]:
    heard_at = state.clock.heard_at or 0.0
    at = heard_at + pipeline.patience(node, state)
    while state.silence_due is not None and at < until:
        before = state.state
        verdict = pipeline.judge_silence(node, state, detector, Moment(at, at), heard_at)[-1]
        if verdict.state == "alarm" or state.state != before:
            yield Step(at, None, verdict)
        at += pipeline.SILENCE_STEP_S
