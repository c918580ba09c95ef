"""The shipped model as a node meets it. It was trained on the room tests, so these are no measure of it."""

import json
from copy import deepcopy

import msgspec
import pytest

from app.detect.room import load_detector
from app.detect.state import DetectorState
from app.domain.reading import Reading
from app.recordings.scores import judge, score
from app.studies.ordinary_air import score_ordinary_air
from ml.models.files import SHIPPED, decode_model
from ml.models.protocol import ModelError
from tests.support.readings import readings_of


def states(detector, state, start, seconds, smoke, co=0.0):
    readings = [Reading(start + at, temperature=22.0, smoke=smoke, co=co) for at in range(0, seconds, 2)]
    return [verdict.state for verdict in detector.judge(state, readings)]


def test_it_tells_the_room_tests_apart_without_the_fixed_limits(recordings):
    alone = load_detector("fusion", limits=False)
    result = score([judge(alone, each) for each in recordings])
    assert (result.caught, result.false_alarms) == (18, [])
    assert result.most_smoke < 8.4


def test_a_node_is_judged_the_same_when_it_is_stored_after_every_reading(detector, recordings):
    readings = readings_of(next(each for each in recordings if each.is_fire))
    state = DetectorState()
    for reading, verdict in zip(readings, detector.judge(DetectorState(), readings), strict=True):
        assert detector.judge(state, [reading]) == [verdict]
        state = msgspec.msgpack.decode(msgspec.msgpack.encode(state), type=DetectorState)
        assert len(msgspec.msgpack.encode(state.memory)) < 250


def test_a_second_fire_is_not_taken_for_the_first_ones_decline(detector):
    state = DetectorState()
    states(detector, state, 0, 300, smoke=0)
    assert states(detector, state, 300, 300, smoke=90, co=250)[-1] == "alarm"
    assert states(detector, state, 600, 22, smoke=0)[-1] == "clear"
    assert max(state.memory[2::3]) < 1
    assert states(detector, state, 622, 20, smoke=8, co=12)[-1] == "alarm"


def test_taking_over_from_another_model_in_steady_smoke_is_no_sudden_rise(detector):
    state = DetectorState()
    states(load_detector("bp"), state, 0, 300, smoke=0)
    states(load_detector("bp"), state, 300, 600, smoke=4)
    assert set(states(detector, state, 900, 120, smoke=4)) == {"clear"}


@pytest.mark.parametrize("glitch", [{"smoke": 90}, {"smoke": 0}, {"temperature": 85}, {"co": 999}], ids=str)
def test_a_glitch_as_a_pan_starts_to_smoke_never_alarms(detector, recordings, glitch):
    for each in recordings:
        if each.name.startswith(("fried", "stir")):
            readings = readings_of(each)
            onset = next(number for number, reading in enumerate(readings) if reading.values["smoke"] > 1.5)
            state = DetectorState()
            detector.judge(state, readings[:onset])
            for number in range(onset, onset + 8):
                disturbed = [
                    Reading(readings[number].at, **readings[number].values | glitch),
                    *readings[number + 1 :][:7],
                ]
                verdicts = detector.judge(deepcopy(state), disturbed)
                assert "alarm" not in [verdict.state for verdict in verdicts], (each.name, number)
                detector.judge(state, [readings[number]])


@pytest.mark.slow
def test_simulated_weeks_are_quiet_and_a_slow_fire_still_alarms_without_the_limits():
    air = score_ordinary_air(load_detector("fusion", limits=False), seed=0)
    assert (air.alarms, air.warnings) == (0, 0)
    assert air.slow_fire_smoke < 8.4
    assert air.slow_fire_smoke_without_co < 12.5


@pytest.mark.parametrize(
    "damage",
    [
        lambda stored: stored["lstm"].pop("bias1"),
        lambda stored: stored["lstm"].clear(),
        lambda stored: stored["classifier"].pop("hidden1"),
        lambda stored: stored["classifier"]["centres"].update(shape=[7, 7]),
        lambda stored: stored["lstm"]["output_bias"].update(float32="/" * 16),
        lambda stored: stored["inputs"].pop(),
    ],
)
def test_a_damaged_file_is_refused_when_it_is_loaded(damage):
    stored = json.loads((SHIPPED / "fusion.json").read_text())
    damage(stored)
    with pytest.raises(ModelError, match="not a usable Hearthwatch model"):
        decode_model(json.dumps(stored).encode())
