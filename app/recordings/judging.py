"""Runs a log through a detector, in memory that does not grow with the log."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path
from typing import Any

from app.detect.circuit import CircuitDetector, CircuitReading
from app.detect.detector import Detector
from app.detect.state import SHORTEST_WAIT, confirm_within
from app.domain.verdict import Reading, State, Verdict
from app.ingest.judging import SILENCE_STEP_S
from app.ingest.sensors import SENSORS, usable
from ml.datasets.logs import read_rows

CHUNK_ROWS = 2000
MOST_CHANGES = 100

AnyReading = Reading | CircuitReading
Watcher = Callable[[Sequence[AnyReading], Sequence[Verdict]], None]


@dataclass(frozen=True)
class Moment:
    reading: AnyReading
    verdict: Verdict


@dataclass
class Replay:
    """What a detector made of one log."""

    path: Path
    last: Moment = field(init=False)
    rows: int = 0
    values: dict[str, int] = field(default_factory=lambda: dict.fromkeys(SENSORS, 0))
    """How many rows had a usable value from each sensor."""
    first: dict[State, Moment] = field(default_factory=dict)
    changes: list[Moment] = field(default_factory=list)
    """Each change of state or hazard. Past `MOST_CHANGES`, only the first warning and alarm are added."""
    changes_left_out: int = 0
    assumed: str = ""
    """What had to be guessed about the node."""

    def first_at(self, state: State) -> float | None:
        return self.first[state].reading.at if state in self.first else None

    @property
    def outcome(self) -> Moment:
        """The first alarm, or else the first warning, or else the last row."""
        return self.first.get("alarm") or self.first.get("warning") or self.last

    def note(self, readings: Sequence[AnyReading], verdicts: Sequence[Verdict]) -> None:
        before = self.last.verdict if self.rows else None
        for reading, verdict in zip(readings, verdicts, strict=True):
            if before is None or verdict.state != before.state or verdict.hazards != before.hazards:
                self._note_change(Moment(reading, verdict))
            before = verdict
        for sensor in self.values:
            self.values[sensor] += sum(getattr(reading, sensor) is not None for reading in readings)
        self.rows += len(readings)
        self.last = Moment(readings[-1], verdicts[-1])

    def note_silence(self, at: float, verdict: Verdict) -> None:
        self.last = Moment(type(self.last.reading)(at), verdict)
        self._note_change(self.last)

    def _note_change(self, moment: Moment) -> None:
        if self.first.setdefault(moment.verdict.state, moment) is moment or len(self.changes) < MOST_CHANGES:
            self.changes.append(moment)
        else:
            self.changes_left_out += 1


def replay_log(path: Path, detector: Detector, watcher: Watcher | None = None) -> Replay:
    """Judge a log from its first row to its last. Raises `RecordingError`."""
    replay = Replay(path)
    judge_readings(replay, starmap(Reading, read_rows(path, usable)), detector, watcher)
    return replay


def judge_readings(
    replay: Replay, readings: Iterable[Any], detector: Detector | CircuitDetector, watcher: Watcher | None
) -> None:
    """The readings must be of the detector's kind."""
    state: Any = detector.start()
    for chunk, (at, until) in _chunks(readings):
        verdicts = detector.judge(state, chunk)
        replay.note(chunk, verdicts)
        if watcher:
            watcher(chunk, verdicts)
        while at < until and detector.awaits_time(state):
            verdict = detector.judge_silence(state, at)
            if (verdict.state, verdict.hazards) != (replay.last.verdict.state, replay.last.verdict.hazards):
                replay.note_silence(at, verdict)
            at += SILENCE_STEP_S


def _chunks(readings: Iterable[Any]) -> Iterator[tuple[list[Any], tuple[float, float]]]:
    """Runs of readings. One that ends at a gap comes with the span that a server would judge as silence."""
    chunk: list[Any] = []
    previous = spacing = 0.0
    for reading in readings:
        gap = reading.at - previous
        if gap > SHORTEST_WAIT and gap > (wait := confirm_within(spacing)):
            yield chunk, (previous + wait, reading.at)
            chunk = []
        elif len(chunk) == CHUNK_ROWS:
            yield chunk, (0, 0)
            chunk = []
        chunk.append(reading)
        previous, spacing = reading.at, gap or spacing
    yield chunk, (0, 0)
