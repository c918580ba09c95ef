import json
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.detect.state import DetectorState
from app.domain.reading import Reading
from app.ingest.state import unpack
from app.recordings.loading import load_recordings
from ml.datasets.recording import ROOM_TESTS
from tests.support.readings import air, readings_of

FIRES = [
    {"smoke": 8, "co": 12},
    {"smoke": 90, "co": 250, "temperature": 120},
    {"temperature": 70},
    {"co": 500},
]


@pytest.mark.parametrize("every", [1, 5, 10])
@pytest.mark.parametrize("quiet_for", [0, 10, 600])
def test_smoke_with_co_alarms_below_the_limits(new_node, every, quiet_for):
    if quiet_for:
        new_node.reports(for_seconds=quiet_for, every=every)
    verdict = new_node.reports(smoke=8, co=12, for_seconds=20, every=every)
    assert (verdict.state, verdict.hazards, verdict.over_limit) == ("alarm", ("fire",), False)


@pytest.mark.parametrize("smoke", [1, 2, 3, 4, 5.5])
@pytest.mark.parametrize("every", [1, 30])
def test_light_smoke_with_heat_and_co_flat_is_at_most_a_warning(node, smoke, every):
    node.reports(smoke=smoke, for_seconds=1200, every=every)
    assert "alarm" not in node.states


@pytest.mark.parametrize("others", [{}, {"temperature": None, "co": None}])
def test_smoke_that_settles_just_below_the_limit_alarms(node, others):
    assert node.reports(smoke=11, for_seconds=60, **others).state == "alarm"


@pytest.mark.parametrize("seconds", [30, 120, 600, 3600])
@pytest.mark.parametrize("signs", ["co", "heat", "both"])
def test_a_fire_with_plain_heat_or_co_alarms_before_cookings_thickest_smoke(node, seconds, signs):
    node.reports(
        smoke=lambda t: 8.4 * t / seconds,
        temperature=lambda t: 22 + (signs != "co") * 25 * t / max(seconds, 300),
        co=lambda t: (signs != "heat") * 25 * t / seconds,
        for_seconds=seconds,
        every=2,
    )
    # An hour of smoke with slow warming and no CO is what a broiler gives.
    assert "alarm" in node.states or (signs, seconds) == ("heat", 3600)


def test_a_node_that_starts_in_smoke_does_not_take_it_for_its_zero(new_node):
    new_node.reports(smoke=8, co=12, for_seconds=600)
    assert set(new_node.states[20:]) == {"alarm"}
    assert new_node.state.air.smoke.zero < 1.1


def test_an_outage_does_not_let_the_zero_swallow_a_fire(node):
    node.reports(smoke=8, co=12, every=24 * 3600)
    assert node.reports(smoke=8, co=12, for_seconds=20).state == "alarm"


@pytest.mark.parametrize("fire", FIRES)
def test_an_alarm_outlasts_its_sensors(node, fire):
    node.reports(for_seconds=60, **fire)
    node.reports(for_seconds=7200, every=60, **dict.fromkeys(fire))
    assert set(node.states) == {"alarm"}


def test_an_alarm_outlasts_rows_of_zeros(node):
    node.reports(smoke=30, for_seconds=10)
    assert node.reports(temperature=0, smoke=0, co=0, for_seconds=120).state == "alarm"


@pytest.mark.parametrize("fire", FIRES)
@pytest.mark.parametrize("every", [1, 10])
def test_clean_air_ends_an_alarm_promptly_and_a_second_fire_sounds_again(node, fire, every):
    node.reports(for_seconds=600, every=every, **fire)
    assert not node.reports(every=every).over_limit
    assert node.reports(for_seconds=20, every=every).state == "clear"
    assert node.reports(smoke=8, co=12, for_seconds=20, every=every).state == "alarm"


@pytest.mark.parametrize("fire", FIRES)
def test_after_rearming_only_present_danger_alarms(node, fire):
    node.reports(for_seconds=120, **fire)
    node.is_rearmed()
    assert node.reports(**fire).state == "alarm"
    node.is_rearmed()
    assert node.reports(**dict.fromkeys(fire)).state != "alarm"
    node.reports(for_seconds=60)
    assert set(node.states) == {"clear"}


@pytest.mark.parametrize(
    "glitch",
    [
        {"smoke": 90},
        {"smoke": 11},
        {"smoke": 0},
        {"temperature": 85.0},
        {"temperature": 40},
        {"co": 999},
        {"co": 20},
        {"temperature": 0, "smoke": 0, "co": 0},
    ],
    ids=str,
)
def test_a_glitch_in_the_middle_of_cooking_never_alarms(detector, cooking, glitch):
    for name, readings in cooking.items():
        if (name, glitch) == ("stir-fry-g1t2.csv", {"smoke": 11}):
            continue  # Its puff would read 4, 8, 11, which is a climb and no glitch.
        state = DetectorState()
        for number, reading in enumerate(readings):
            if number % 2 == 0 and reading.values["smoke"] > 2:
                disturbed = [
                    Reading(reading.at, **reading.values | glitch),
                    *readings[number + 1 : number + 8],
                ]
                states = [verdict.state for verdict in detector.judge(deepcopy(state), disturbed)]
                assert "alarm" not in states, (name, reading)
            detector.judge(state, [reading])


@pytest.fixture(scope="module")
def cooking():
    return {each.name: readings_of(each) for each in load_recordings(ROOM_TESTS) if not each.is_fire}


def sensor(low, high):
    return st.none() | st.floats(low, high) | st.floats(0, 15)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([0, 1e-9, 0.001, 1, 5, 300, 1e7]),
            sensor(-60, 1500),
            sensor(-20, 100),
            sensor(-50, 50_000),
        ),
        max_size=40,
    )
)
def test_any_readings_give_sound_verdicts_however_they_are_split_and_stored(detector, steps):
    now, readings = 0.0, []
    for elapsed, *values in steps:
        now += elapsed
        readings.append(Reading(now, **air(*values)))
    together = detector.judge(DetectorState(), readings)

    state = DetectorState()
    for reading, verdict in zip(readings, together, strict=True):
        assert detector.judge(state, [reading]) == [verdict]
        state = msgspec.msgpack.decode(msgspec.msgpack.encode(state), type=DetectorState)
        assert 0 <= verdict.fire_probability <= 1
        assert verdict.reason.isascii() and verdict.reason.endswith(".")
        assert bool(verdict.hazards) == (verdict.state != "clear")
        assert verdict.state == "alarm" or not verdict.over_limit
        assert verdict.state != "clear" or not verdict.unconfirmed


def test_state_stored_by_the_first_release_still_opens(detector):
    stored = json.loads((Path(__file__).parents[1] / "fixtures/5d47350/node-state.json").read_text())
    state = unpack(msgspec.msgpack.encode(stored)).detector
    assert (state.air.smoke.zero, state.air.smoke.noise, state.latches["co"].buildup) == (0.5, 0.1, 0.25)
    [verdict] = detector.judge(state, [Reading(15.0)])
    assert (verdict.reason, verdict.over_limit) == ("Thick smoke.", True)


def test_serving_imports_no_training_library():
    code = "import sys, app.detect.room; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"deap", "matplotlib", "rich", "pydantic", "ml.models.bp.training"} & set(modules.split())


def seconds_to_alarm(node, **sensors):
    offset = sensors.pop("smoke", 0)
    node.reports(for_seconds=120, every=5, smoke=offset, **sensors)
    node.reports(for_seconds=300, every=5, smoke=lambda t: offset + t / 10, **sensors)
    return 5 * node.states.index("alarm")


@pytest.mark.parametrize(
    ("degraded", "sound"),
    [({"smoke": -10}, {}), ({"co": 0}, {"co": None}), ({"temperature": 22}, {"temperature": None})],
)
def test_a_degraded_sensor_is_never_worse_than_a_missing_one(new_node, degraded, sound):
    other = type(new_node)(new_node.detector)
    assert seconds_to_alarm(new_node, **degraded) <= seconds_to_alarm(other, **sound)


def test_a_smoke_sensor_that_sinks_and_comes_right_is_no_fire(node):
    node.reports(smoke=-10, for_seconds=300)
    node.reports(for_seconds=300)
    assert set(node.states) == {"clear"}
