import pytest


def says(node, **fields):
    return node.sends(fields, after=1)["state"]


@pytest.mark.on_both_databases
@pytest.mark.parametrize(
    ("yes", "kind"),
    [
        ({"smoke": True}, "fire"),
        ({"smoke_detected": "ON", "smoke": 0.1}, "fire"),
        ({"carbon_monoxide": True}, "co"),
    ],
)
def test_a_detectors_yes_alarms_at_once(home, yes, kind):
    assert says(home.hall, **yes) == "alarm"
    assert home.siren.is_on and home.incident["kind"] == kind
    assert home.hall.readings[0]["smoke_detected" if kind == "fire" else "co_detected"] is True


def test_a_yes_holds_until_the_detector_says_no_and_then_two_minutes_end_it(home):
    says(home.hall, smoke=True)
    says(home.hall, temperature=21)
    home.server.wait(3600, step=600)
    assert home.siren.is_on

    says(home.hall, smoke=False)
    home.server.wait(105)
    assert home.siren.is_on
    home.server.wait(30)
    assert home.siren.is_off and home.owner.told("All clear")


def test_a_yes_is_not_mistaken_for_a_resent_no(home):
    says(home.hall, time=0, smoke=False)

    assert says(home.hall, time=0, smoke=True) == "alarm"


def test_a_smoke_detector_can_be_hushed_and_a_co_detector_cannot(home):
    says(home.hall, smoke=True)
    assert home.admin("hush").ok

    says(home.hall, carbon_monoxide=True)
    assert home.siren.is_on and home.admin("hush").status_code == 409


def test_a_self_test_is_no_alarm_but_a_flag_that_sticks_hides_no_later_fire(home):
    assert says(home.hall, smoke=True, test=True) == says(home.hall, smoke=False, test=True) == "clear"
    assert home.incidents == []

    home.server.wait(600, step=300)
    assert says(home.hall, smoke=True, test=True) == "alarm"


def test_pressing_test_does_not_end_a_real_alarm(home):
    says(home.hall, smoke=True)

    assert says(home.hall, smoke=False, test=True) == "alarm"


def test_a_detector_may_be_silent_for_a_day_but_not_for_two(home):
    says(home.hall, smoke=False, temperature=21, battery_low=False)
    home.server.wait(25 * 3600, step=5 * 3600)
    assert home.owner.texts == []

    home.server.wait(2 * 3600, step=3600)
    assert home.owner.told("the Hall node is offline")
    says(home.hall, smoke=False, battery_low=True)
    assert home.owner.told("the Hall battery is low")


def test_a_node_that_reports_often_is_watched_closely_though_it_has_a_detector(home):
    home.hall.posts([{"smoke": 0, "smoke_detected": False, "time": 5 * i} for i in range(120)])
    home.server.wait(360, step=60)

    assert home.owner.told("the Hall node is offline")


@pytest.fixture
def mq2(home):
    return home.add_node("Den", units={"smoke": "raw"}, calibration={"smoke": {"top": 4095}})


def test_raw_counts_are_zeroed_on_clean_air_and_then_alarm(home, mq2):
    assert mq2.reports(smoke=900, for_seconds=60)["state"] == "clear"
    assert "The Den smoke sensor has not been shown clean air, so it alarms late." in home.problems

    assert home.api.post(f"{mq2.path}/clean-air")["calibration"]["smoke"] == {
        "zero": 900,
        "scale": None,
        "top": 4095,
    }
    assert mq2.reports(smoke=910, for_seconds=60)["state"] == "clear" and home.problems == []
    assert mq2.reports(smoke=2600, for_seconds=10)["state"] == "alarm"
    assert home.api.request("POST", f"{mq2.path}/clean-air").status_code == 409


def test_a_raw_sensor_that_was_never_zeroed_can_still_alarm(home, mq2):
    assert mq2.reports(smoke=3500, for_seconds=10)["state"] == "alarm"


def test_a_raw_sensor_that_drops_to_nothing_has_failed(home, mq2):
    home.api.call("PATCH", mq2.path, json={"calibration": {"smoke": {"zero": 900, "top": 4095}}})

    assert mq2.reports(smoke=0)["faults"] == ["smoke"]


def test_raw_counts_without_a_range_are_refused(home):
    created = home.api.request("POST", f"{home.path}/nodes", json={"name": "Den", "units": {"co": "raw"}})
    changed = home.api.request("PATCH", home.hall.path, json={"units": {"co": "raw"}})

    assert all(
        r.status_code == 422 and "calibration.co.top" in r.json()["detail"] for r in (created, changed)
    )


@pytest.mark.parametrize(
    ("options", "top", "kind"),
    [
        (
            {"units": {"smoke": "raw"}, "calibration": {"smoke": {"zero": 0, "scale": 1e-4, "top": 1023}}},
            {"smoke": 1023},
            "fire",
        ),
        ({"calibration": {"co": {"top": 25}}}, {"co": 25}, "co"),
        ({"calibration": {"temperature": {"top": 22}}}, {"temperature": 22}, "fire"),
    ],
)
def test_a_sensor_whose_range_ends_below_every_limit_alarms_when_it_stays_at_its_top(
    home, options, top, kind
):
    node = home.add_node("Den", **options)
    node.reports(for_seconds=30)
    assert node.reports(for_seconds=20, **top)["state"] == "warning"
    assert node.reports(for_seconds=10)["state"] == "clear"

    node.reports(for_seconds=35, **top)
    assert home.incident["kind"] == kind and "above what the sensor can measure" in home.incident["reason"]


def test_a_particle_sensor_that_tops_out_and_falls_silent_alarms(home):
    node = home.add_node("Den", units={"smoke": "ug/m3"})
    node.reports(for_seconds=10)
    node.reports(smoke=1400)
    home.server.wait(35)

    assert home.siren.is_on
    assert node.readings[-1]["pm25"] == 1400


def test_a_sensor_that_dies_at_its_top_alarms_though_its_node_carries_on(home):
    node = home.add_node("Den", units={"smoke": "ug/m3"})
    node.reports(smoke=1000, for_seconds=10)

    assert node.reports(smoke=None, for_seconds=31, every=1)["state"] == "alarm"


def test_a_yes_in_a_self_test_counts_if_no_no_follows(home):
    says(home.hall, smoke=True, test=True)
    home.server.wait(105)
    assert home.incidents == []

    home.server.wait(30)
    assert home.siren.is_on


def test_a_detector_that_repeated_its_yes_ends_its_incident_with_one_no(home):
    home.hall.sends([{"smoke": True}] * 105)
    says(home.hall, smoke=False)
    home.server.wait(600, step=150)

    assert home.siren.is_off and home.problems == []


def test_a_detectors_no_does_not_turn_silence_after_a_measured_alarm_into_an_all_clear(home):
    home.hall.reports(smoke_detected=False, co=400, for_seconds=15)
    home.hall.reports(smoke_detected=False, for_seconds=25)
    home.server.wait(150, step=50)

    assert home.siren.is_on


@pytest.mark.parametrize(
    "battery", [{"battery_low": True}, {"smoke": False, "battery": 0, "battery_low": False}]
)
def test_either_sign_of_a_low_battery_counts(home, battery):
    says(home.hall, **battery)

    assert home.problems == ["The Hall battery is low."]


def test_a_detectors_answer_mends_its_failures(home):
    for said in (None, False) * 3:
        says(home.hall, smoke=said)

    assert home.problems == []
