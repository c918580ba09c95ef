import msgspec
import numpy as np
import pytest

from app.detect.circuit import Circuit, load_circuit_detector
from app.detect.state import DetectorState
from app.domain.node import Node as Setup
from app.domain.reading import Reading
from app.recordings.playback import stamped
from ml.models.files import SHIPPED, load_model, shipped_models
from ml.models.protocol import ModelError

HEALTHY = {"leakage": 5, "voltage": 230, "current": 3, "cable_temperature": 24}


class Node:
    """Its state is stored and read back with every reading, as on a server."""

    def __init__(self, circuit=None, every=60, **usual):
        self.detector = load_circuit_detector(circuit or Circuit(16))
        self.state, self.at, self.every, self.usual = DetectorState(), 0.0, every, usual or HEALTHY

    def reports(self, seconds=0, **values):
        """The states that it went through."""
        states = []
        for _ in range(max(seconds // self.every, 1)):
            self.at += self.every
            reading = stamped(Setup(kind="circuit"), self.at, self.usual | values)
            reading.at = self.at
            [self.verdict] = self.detector.judge(self.state, [reading])
            self.state = msgspec.msgpack.decode(msgspec.msgpack.encode(self.state), type=DetectorState)
            assert self.verdict.reason.isascii()
            states.append(self.verdict.state)
        return states


@pytest.mark.parametrize("danger", [{"leakage": 300}, {"cable_temperature": 70}])
def test_a_limit_alarms_on_the_second_reading_and_clears_once_safe(danger):
    node = Node(every=5)
    assert node.reports(10, **danger) == ["warning", "alarm"]
    assert node.verdict.over_limit and node.verdict.hazards == ("electrical",)
    assert node.reports(30, leakage=0, current=0)[-1] == "clear"


@pytest.mark.parametrize("every", [1, 60, 300])
@pytest.mark.parametrize("glitch", [{"leakage": 900}, {"cable_temperature": 85}, {"current": 1e9}])
def test_one_glitch_is_no_alarm(glitch, every):
    node = Node(every=every)
    states = node.reports(1200) + node.reports(**glitch) + node.reports(1200)
    assert "alarm" not in states and states[-1] == "clear"


def test_a_motor_start_and_a_kettle_are_not_even_a_warning():
    node = Node(every=1, voltage=230, current=8)
    states = (
        node.reports(600) + node.reports(4, current=96) + node.reports(600) + node.reports(180, current=20)
    )
    assert set(states + node.reports(120)) == {"clear"}


def test_danger_and_then_silence_is_an_alarm():
    node = Node()
    node.reports(cable_temperature=120)
    assert node.verdict.unconfirmed
    nothing = Reading(1e6)
    nothing.overdue = True
    assert node.detector.judge(node.state, [nothing])[0].state == "alarm"


@pytest.mark.parametrize("failed", [None, -127, float("nan")])
def test_a_failed_sensor_keeps_its_alarm_until_rearmed(failed):
    node = Node()
    node.reports(120, cable_temperature=90)
    assert set(node.reports(3600, cable_temperature=failed)) == {"alarm"}
    node.state.rearm()
    assert node.reports(cable_temperature=failed) == ["clear"]


@pytest.mark.parametrize("every", [5, 60, 300])
@pytest.mark.parametrize("circuit", [Circuit(16), Circuit(15, 120), Circuit(63)])
def test_a_plain_meter_warns_of_an_overload_then_alarms_then_clears(circuit, every):
    rating = circuit.rated_current
    node = Node(circuit, every, voltage=circuit.nominal_voltage, current=0.2 * rating)
    assert set(node.reports(3600) + node.reports(7200, current=rating)) == {"clear"}
    node.reports(3600)
    states = node.reports(2400, current=1.25 * rating)
    assert states.index("warning") < states.index("alarm")
    assert 20 <= states.index("alarm") * every / 60 <= 30
    assert node.reports(600, current=0)[-1] == "clear"


def test_an_overload_that_pulses_is_still_one():
    node = Node(current=0)
    assert "alarm" in [state for _ in range(30) for state in node.reports(current=32) + node.reports()]


def test_signals_that_arrive_in_separate_readings_add_up():
    node = Node(every=30, voltage=None)
    states = [state for _ in range(30) for state in node.reports(voltage=230) + node.reports(current=21)]
    assert states.index("warning") < states.index("alarm")


@pytest.mark.parametrize(
    ("signal", "course", "cause"),
    [
        ("leakage", 10 * 2 ** (np.arange(200) / 30), "insulation"),
        ("cable_temperature", 24 + 5 * 2 ** (np.arange(200) / 40), "loose joint"),
    ],
)
def test_a_growing_fault_is_named_ten_minutes_before_its_limit(signal, course, cause):
    node = Node(**HEALTHY | {"current": 8})
    heard = [(node.reports(**{signal: float(value)})[0], node.verdict.reason) for value in course]
    states = [state for state, _ in heard]
    assert states.index("alarm") - states.index("warning") > 10
    assert cause in heard[states.index("warning")][1]
    assert node.reports(120, leakage=0, current=0)[-1] == "clear"


def erratic_readings():
    random = np.random.default_rng(0)
    times = random.choice([0, 1, 20, 60, 300, 5000], 400, p=[0.1, 0.2, 0.3, 0.3, 0.09, 0.01]).cumsum()
    return [
        Reading(
            float(at),
            **{
                name: random.uniform(0, top)
                for name, top in zip(HEALTHY, (330, 250, 30, 75), strict=True)
                if random.random() >= 0.2
            },
        )
        for at in times
    ]


def test_a_backlog_is_judged_as_the_same_readings_one_by_one():
    readings = erratic_readings()
    detector, state = load_circuit_detector(Circuit(16)), DetectorState()
    singly = [detector.judge(state, [reading])[0] for reading in readings]
    assert [each.reason for each in detector.judge(DetectorState(), readings)] == [
        each.reason for each in singly
    ]


def test_a_circuits_stored_state_is_small():
    detector, state = load_circuit_detector(Circuit(16)), DetectorState()
    detector.judge(state, erratic_readings())
    assert len(msgspec.msgpack.encode(state)) < 1000


def test_predictions_follow_a_steady_meter_and_use_only_the_past():
    detector = load_circuit_detector(Circuit(20, 120))
    readings = [Reading(1000 + 10 * step, voltage=121, current=5) for step in range(300)]
    *_, last = predicted = list(detector.predicted(readings))
    assert len(predicted) == 50 and last.at == 3960
    assert last.values == pytest.approx({"voltage": 121, "current": 5}, abs=0.4)
    surged = detector.predicted([*readings[:296], Reading(3960, current=50)])
    assert [(each.at, each.values) for each in surged] == [(each.at, each.values) for each in predicted]
    assert list(detector.predicted([])) == []


def test_room_and_circuit_models_are_not_mistaken_for_each_other():
    assert "circuit" not in shipped_models()
    with pytest.raises(ModelError, match="circuits, not rooms"):
        load_model(SHIPPED / "circuits" / "circuit.json")
    with pytest.raises(ModelError, match="rooms, not circuits"):
        load_circuit_detector(Circuit(16), SHIPPED / "bp.json")
    assert load_circuit_detector(Circuit(16)).model is load_circuit_detector(Circuit(32)).model


@pytest.mark.parametrize("risks", [lambda *_: 1 / 0, lambda _, windows: np.full((len(windows), 3), np.nan)])
def test_a_model_that_fails_leaves_the_limits_standing(monkeypatch, caplog, risks):
    node = Node()
    monkeypatch.setattr(type(node.detector.model), "risks", risks)

    assert set(node.reports(3600)) == {"clear"} and node.verdict.fire_probability == 0
    assert node.reports(120, leakage=300) == ["warning", "alarm"]
    assert caplog.text.count("model failed") == 1
