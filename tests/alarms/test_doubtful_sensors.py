"""A broken or odd sensor is neither a fire nor a clear room."""

import pytest


@pytest.mark.parametrize(
    ("options", "sensor", "clean", "code"),
    [
        ({"units": {"temperature": "F"}}, "temperature", 70, 65535),
        ({"units": {"temperature": "F"}}, "temperature", 70, "inf"),
        ({"units": {"temperature": "K"}}, "temperature", 294, 6553.5),
        ({"calibration": {"co": {"zero": 2}}}, "co", 2, 65535),
        ({"units": {"smoke": "ug/m3"}}, "smoke", 5, 65535),
    ],
)
def test_an_error_code_is_known_in_any_unit(home, options, sensor, clean, code):
    den = home.add_node("Den", **options)
    den.repeats({sensor: clean}, 3)
    den.repeats({sensor: code}, 9)

    assert home.incidents == [] and den.state == "unknown"


@pytest.mark.parametrize(
    ("steady", "code"),
    [
        ({"temperature": 41}, {"co": 65535}),
        ({"smoke": 1.6}, {"temperature": 255}),
        ({"co": 10}, {"temperature": 255}),
    ],
)
def test_an_error_code_beside_a_steady_background_is_no_alarm(home, steady, code):
    assert home.hall.reports(for_seconds=1200, every=40, **steady)["state"] == "clear"
    home.hall.reports(for_seconds=15, **steady, **code)

    assert home.incidents == []


@pytest.mark.parametrize(
    "course", [(21, 21, 21, 85), (25, 33, 40, 51)], ids=["power-on value", "sunny attic"]
)
def test_a_node_that_reports_every_half_hour_raises_no_false_alarm(home, course):
    for temperature in course:
        home.hall.sends({"temperature": temperature})
        home.server.wait(1800, step=300)

    assert home.incidents == []


@pytest.mark.parametrize("puff", [{"smoke": 5}, {"smoke": 7}], ids=str)
def test_one_puff_at_a_node_that_reports_every_ten_minutes_is_no_alarm(home, puff):
    for values in {}, {}, {}, puff, {}:
        home.hall.sends({"temperature": 21, "smoke": 0, "co": 0} | values)
        home.server.wait(600, step=100)

    assert home.incidents == []


def test_a_digital_pin_that_is_sent_as_co_is_not_clear(home):
    assert home.hall.states_after(*({"co": pin} for pin in (0, 0, 1, 1, 1)))[-1] != "clear"


def test_a_steady_heat_just_under_the_limit_is_not_clear(home):
    home.hall.reports(for_seconds=20)

    assert home.hall.repeats({"temperature": 56, "smoke": 0}, 2)[-1] != "clear"


def test_a_detectors_no_does_not_mend_a_smoke_figure_that_never_worked(home):
    sent = {"smoke": "nan", "co": 0}, {"smoke_detected": False, "co": 0}

    assert home.hall.states_after(*sent) == ["unknown", "unknown"]


@pytest.mark.parametrize("body", [{"smoke": 0, "Smoke": 90}, {"Smoke": 90, "smoke": 0}], ids=str)
def test_the_higher_of_two_spellings_counts(home, body):
    assert home.hall.repeats(body, 2) == ["warning", "alarm"]


def test_a_field_that_was_unreadable_once_and_never_worked_is_forgotten_in_a_day(home):
    home.hall.sends({"temperature": 21, "smoke": 0, "carbon_monoxide": "n/a"})
    day = ({"temperature": 21 + i / 10, "smoke": 0} for i in range(13))

    assert home.hall.states_after(*day, every=7200)[-1] == "clear"


def test_a_sensor_that_is_taken_out_of_the_set_up_is_no_longer_missed(home):
    den = home.add_node("Den", units={"smoke": "ug/m3"})
    den.repeats({"temperature": 21}, 8, every=30)
    home.api.call("PATCH", den.path, json={"units": {"smoke": "%/m"}})

    assert den.states_after({"temperature": 21}) == ["clear"]
