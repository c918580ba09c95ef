"""The baseline that every model must beat."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.detect.state import DetectorState
from app.domain.reading import Reading
from app.domain.sensors import NodeKind
from app.domain.verdict import Verdict
from ml.datasets.recording import Recording
from ml.features.air import NEAR_TOP

_ALARM, _CLEAR = Verdict("alarm", "Smoke.", 1.0, ("fire",)), Verdict("clear", "No smoke.")


class Threshold(NamedTuple):
    """Alarms on any one reading with more smoke than this, or with a particle sensor at its top."""

    smoke: float
    name: str = "threshold"
    kind: NodeKind = "room"

    def judge(self, state: DetectorState, readings: Sequence[Reading]) -> list[Verdict]:
        return [_ALARM if self._is_passed(reading.values) else _CLEAR for reading in readings]

    def _is_passed(self, values: dict[str, float]) -> bool:
        return values["smoke"] > self.smoke if "smoke" in values else values.get("pm25", 0.0) >= NEAR_TOP

    def awaits_time(self, state: DetectorState) -> bool:
        return False


def best_threshold(recordings: Sequence[Recording]) -> Threshold:
    """Find the lowest that never sounds for cooking, with hindsight."""
    return Threshold(max(float(np.nanmax(each.log["smoke"])) for each in recordings if not each.is_fire))
