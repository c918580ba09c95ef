import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.node import Node
from app.domain.sensors import SENSORS
from app.ingest.parsing import UnusableError, parse_body


def one(body):
    [reading], _ = parse_body(body.encode(), Node())
    return reading


@pytest.mark.parametrize("smoke", ["12", "12.0", "1.2e1", '"12.000000"', '" 12 "'])
def test_numbers_in_any_spelling(smoke):
    assert one(f'{{"smoke": {smoke}}}').values == {"smoke": 12}


@pytest.mark.parametrize(
    "bad",
    [
        "null",
        "nan",
        "-nan",
        "NaN",
        "-Infinity",
        '"nan"',
        '""',
        '"ERR"',
        "-127",
        "true",
        "[1]",
    ],
)
def test_one_bad_value_is_a_fault_of_that_sensor_only(bad):
    reading = one(f'{{"temperature": {bad}, "co": 400}}')

    assert (reading.values, reading.faults) == ({"co": 400}, ("temperature",))


def test_a_sensor_name_in_capitals_is_not_lost():
    assert one('{"Temperature": 20, "SMOKE": 1, "CO": 400}').values == {
        "temperature": 20,
        "smoke": 1,
        "co": 400,
    }


@pytest.mark.parametrize(
    "time",
    ["1772331300", '"1772331300"', "1772331300000", '"2026-03-01T02:15:00"', '"2026-03-01 03:15:00+01:00"'],
)
def test_times_in_any_spelling(time):
    assert one(f'{{"smoke": 0, "time": {time}}}').stamp == 1772331300


anything = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["smoke", "co", "temperature", "time"]), inner)
    ),
)


@given(anything, st.sampled_from(["%/m", "%/ft", "dB/m"]))
def test_any_json_is_read_or_refused_with_a_reason(body, unit):
    try:
        readings, _ = parse_body(json.dumps(body).encode(), Node(units={"smoke": unit, "temperature": "F"}))
    except UnusableError as error:
        assert str(error)
    else:
        smokes = [reading.values["smoke"] for reading in readings if "smoke" in reading.values]
        assert readings and all(
            -20 <= smoke <= 100 or smoke in SENSORS["smoke"].error_codes for smoke in smokes
        )
