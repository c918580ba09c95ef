from itertools import count

import pytest

from hearthwatch import ModelError, Reading, RecordingError, load_detector, replay
from ml.datasets.recording import ROOM_TESTS
from ml.models.files import SHIPPED

FIRE = ROOM_TESTS / "flaming-foam-g3t1.csv"


def first_alarm(steps):
    return next(step for step in steps if step.verdict.state == "alarm")


def test_a_verdict_has_its_hazard_and_a_sentence():
    warning, alarm = (step.verdict for step in replay([Reading(0, smoke=20), Reading(5, smoke=20)]))

    assert (warning.state, alarm.state) == ("warning", "alarm")
    assert alarm.hazards == ("fire",) and alarm.over_limit and "20.0 %/m" in alarm.reason


def test_a_generator_is_read_no_further_than_it_is_judged():
    seconds = count()

    assert first_alarm(replay(Reading(at, smoke=20) for at in seconds)).at == 1
    assert next(seconds) == 2


def test_an_alarm_that_silence_brought_has_no_values():
    readings = [Reading(0, smoke=0), Reading(5, smoke=20), Reading(600, smoke=0)]

    assert first_alarm(replay(readings)).values is None


def test_a_failed_sensor_is_not_clear():
    assert next(replay([Reading(0, temperature=-127, smoke=0)])).verdict.state == "unknown"


def test_a_model_is_given_by_name_or_path_and_a_kitchen_alarms_later():
    named, filed, kitchen = (
        first_alarm(replay(str(FIRE), detector)).at
        for detector in (
            load_detector("enn"),
            load_detector(SHIPPED / "enn.json"),
            load_detector("enn", kitchen=True),
        )
    )
    assert named == filed < kitchen


def test_a_rated_current_makes_it_judge_a_circuit():
    overload = [Reading(60 * minute, current=24) for minute in range(60)]

    assert first_alarm(replay(overload, load_detector(rated_current=16))).verdict.hazards == ("electrical",)
    assert {step.verdict.state for step in replay(overload, load_detector(rated_current=32))} == {"clear"}


@pytest.mark.parametrize(
    ("source", "error", "cause"),
    [
        ([Reading(0, smok=20)], ValueError, "no sensor 'smok'"),
        ([Reading(5, smoke=0), Reading(0, smoke=0)], ValueError, "earlier than"),
        ("gone.csv", RecordingError, "no such file"),
    ],
)
def test_bad_input_is_refused_with_its_cause(source, error, cause):
    with pytest.raises(error, match=cause):
        list(replay(source))


@pytest.mark.parametrize(("model", "cause"), [("nonesuch", "nonesuch"), ("circuit", "rated_current")])
def test_a_model_that_cannot_be_loaded_is_refused_with_its_cause(model, cause):
    with pytest.raises(ModelError, match=cause):
        load_detector(model)
