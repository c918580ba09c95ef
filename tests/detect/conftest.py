import pytest

from app.detect.room import load_detector
from app.detect.state import DetectorState
from app.domain.reading import Reading

CLEAN_AIR = {"temperature": 22.0, "smoke": 0.0, "co": 0.0}


class Node:
    """A node in front of the shipped detector. What a report does not mention is clean air."""

    def __init__(self, detector):
        self.detector, self.state, self.now = detector, DetectorState(), 0.0

    def reports(self, for_seconds=0, every=1.0, **values):
        """A value may be a function of the seconds since this call began."""
        readings = []
        for number in range(max(round(for_seconds / every), 1)):
            self.now += every
            sensed = {
                name: value(number * every) if callable(value) else value for name, value in values.items()
            }
            readings.append(
                Reading(self.now, **{k: v for k, v in (CLEAN_AIR | sensed).items() if v is not None})
            )
        self.verdicts = self.detector.judge(self.state, readings)
        self.states = [verdict.state for verdict in self.verdicts]
        return self.verdicts[-1]

    def falls_silent(self):
        nothing = Reading(self.now + 30)
        nothing.overdue = True
        return self.detector.judge(self.state, [nothing])[0]

    def is_rearmed(self):
        self.state.rearm()


@pytest.fixture(scope="session")
def detector():
    return load_detector("bp")


@pytest.fixture
def new_node(detector):
    return Node(detector)


@pytest.fixture
def node(new_node):
    new_node.reports(for_seconds=300, every=5)
    return new_node
