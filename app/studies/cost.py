"""What judging one reading costs, apart from the server around it."""

from collections.abc import Callable, Mapping
from time import thread_time

from msgspec import Struct

from app.detect.detector import Detector
from app.detect.state import DetectorState
from app.domain.reading import Reading

READINGS, ROUNDS = 300, 7


class Cost(Struct):
    quiet_microseconds: float
    smoky_microseconds: float


def measure_costs(detectors: Mapping[str, Detector]) -> dict[str, Cost]:
    """The best of several rounds. The detectors take turns, so that a busy spell hits them alike."""
    rounds = [
        {
            name: (_time(detector, lambda share: 0.0), _time(detector, lambda share: 2 + 4 * share))
            for name, detector in detectors.items()
        }
        for _ in range(ROUNDS)
    ]
    return {name: Cost(*map(min, zip(*(each[name] for each in rounds), strict=True))) for name in detectors}


def _time(detector: Detector, smoke: Callable[[float], float]) -> float:
    state = DetectorState()
    readings = [
        Reading(float(at), temperature=22.0, smoke=smoke(at / READINGS), co=0.0) for at in range(READINGS)
    ]
    started = thread_time()
    for reading in readings:
        detector.judge(state, [reading])
    return 1e6 * (thread_time() - started) / READINGS
