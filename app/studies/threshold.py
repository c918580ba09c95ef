"""The baseline that every model must beat."""

from collections.abc import Sequence
from typing import NamedTuple

from app.detect.state import DetectorState
from app.domain.verdict import Reading, Verdict
from ml.datasets.recording import Recording

_ALARM, _CLEAR = Verdict("alarm", "Smoke.", 1.0, ("fire",)), Verdict("clear", "No smoke.", 0.0)


class Threshold(NamedTuple):
    """Alarms on any one reading with more smoke than this."""

    smoke: float

    def start(self) -> DetectorState:
        return DetectorState()

    def judge(self, state: DetectorState, readings: Sequence[Reading]) -> list[Verdict]:
        return [_ALARM if (reading.smoke or 0.0) > self.smoke else _CLEAR for reading in readings]


def best_threshold(recordings: Sequence[Recording]) -> Threshold:
    """The lowest that never sounds for cooking, chosen with hindsight."""
    return Threshold(max(row[2] or 0.0 for each in recordings if not each.is_fire for row in each.rows))
