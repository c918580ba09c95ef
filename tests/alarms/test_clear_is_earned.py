"""What is too high, missing or not understood is danger or a trouble, and never a clear room."""

import pytest

CIRCUIT = {"kind": "circuit", "rated_current": 16, "nominal_voltage": 230}


def states(node, *readings, every=5):
    return [node.sends(reading, after=every)["state"] for reading in readings]


def status(node):
    return node.server.api.call("GET", node.path)


@pytest.mark.parametrize(
    ("options", "sensor", "values", "kind"),
    [
        ({}, "smoke", [0, 8, 120, 120], "fire"),
        ({}, "smoke", [0, 0, 1e12, 1e12], "fire"),
        ({}, "smoke", [0, 8, "inf", "inf"], "fire"),
        ({"units": {"smoke": "%/ft"}}, "smoke", [0, 0, 2e6, 2e6], "fire"),
        ({}, "co", [20, 150, 65535, 65535], "co"),
        ({}, "temperature", [21, 45, 2000, 2000], "fire"),
        ({"calibration": {"smoke": {"scale": 0.1, "top": 4095}}}, "smoke", [0, 0, 4095, 4095], "fire"),
        (CIRCUIT, "cable_temperature", [30, 60, 1023.75, 1023.75], "electrical"),
    ],
)
def test_too_high_means_at_least_this_much(home, options, sensor, values, kind):
    node = home.add_node("Den", **options)

    assert states(node, *({sensor: value} for value in values))[-2:] in (["warning", "alarm"], ["alarm"] * 2)
    assert home.incident["kind"] == kind


@pytest.mark.parametrize(
    ("options", "sensor", "clean", "code"),
    [({}, "co", 0, 65535), ({}, "temperature", 21, "inf"), (CIRCUIT, "cable_temperature", 25, 1023.75)],
)
def test_an_error_code_out_of_clean_air_is_a_fault_and_the_room_is_not_clear(
    home, options, sensor, clean, code
):
    node = home.add_node("Den", **options)

    assert states(node, {sensor: clean}, *[{sensor: code}] * 3) == ["clear"] + ["unknown"] * 3
    assert home.incidents == [] and home.owner.told("has failed")
    assert node.sends({sensor: code})["faults"] == [sensor]
    assert states(node, {sensor: clean}) == ["clear"]


def test_an_error_code_beside_smoke_is_danger_unless_its_sensor_had_failed_before(home):
    home.hall.reports(co=65535, for_seconds=20)
    assert home.hall.reports(co=65535, smoke=3, for_seconds=20)["state"] != "alarm"

    home.kitchen.reports()
    assert home.kitchen.reports(co=65535, smoke=3, for_seconds=10)["state"] == "alarm"


@pytest.mark.parametrize("word", ["detected", "Alarm", " TRIGGERED ", "y", 1])
def test_common_words_for_yes_are_understood(home, word):
    assert states(home.hall, {"temperature": 21, "Smoke_Detected": word}) == ["alarm"]


@pytest.mark.parametrize("value", [255, "Rauch", [True], {"state": "on"}])
def test_a_value_that_is_not_understood_is_a_trouble_whatever_stands_beside_it(home, value):
    answer = home.hall.sends({"temperature": 21, "smoke_detected": value})

    assert (answer["state"], answer["faults"]) == ("unknown", ["smoke_detected"])
    assert home.owner.told("the Hall smoke detector sends something that is not understood")
    assert states(home.hall, {"temperature": 21}, {"smoke_detected": "clear"}) == ["unknown", "clear"]


@pytest.mark.parametrize("body", [{"smoke_detected": "Rauch"}, b'{"smoke": tru', [{"smoke": "Rauch"}]])
def test_a_message_that_is_refused_leaves_the_room_unknown(home, body):
    states(home.hall, {"smoke": False})
    assert home.hall.posts(body).status_code == 422
    home.server.settle()

    assert status(home.hall)["state"] == "unknown" and home.owner.told("not understood")
    assert states(home.hall, {"smoke": False}) == ["clear"]


@pytest.mark.parametrize(
    ("options", "reading", "doubt"),
    [
        ({"units": {"smoke": "ug/m3"}}, {"temperature": 21}, "particle sensor has never reported"),
        ({}, {"battery_low": False}, "sends nothing that could raise an alarm"),
        (CIRCUIT, {"voltage": 230}, "sends nothing that could raise an alarm"),
        ({}, {"smoke": 1}, "send true and false"),
        ({}, {"smoke": -10}, "reads far below zero"),
    ],
)
def test_a_node_that_cannot_vouch_for_its_room_says_why_and_the_household_is_told(
    home, options, reading, doubt
):
    node = home.add_node("Den", **options)
    answer = node.sends(reading)
    assert answer["state"] == "unknown" and doubt in answer["reason"]

    states(node, *[reading] * 7, every=30)
    assert home.owner.told(doubt)


def test_a_node_that_is_never_heard_is_a_trouble_after_a_day(home):
    home.server.settle()
    home.server.wait(27 * 3600, step=9 * 3600)

    assert "The Hall node has never reported." in home.problems


def test_an_offline_node_is_not_clear(home):
    home.hall.reports(for_seconds=10)
    home.server.wait(200, step=100)

    assert status(home.hall)["state"] == "unknown"


@pytest.mark.parametrize(
    "reading", [{"temperature": 56, "smoke": 12.4, "co": 290}, {"temperature": 300, "smoke": 90, "co": 2000}]
)
def test_sensors_that_jump_together_confirm_each_other_at_once(home, reading):
    home.hall.reports(every=60, for_seconds=180)

    assert states(home.hall, reading, every=60) == ["alarm"] and home.siren.is_on


@pytest.mark.parametrize(
    ("last", "seconds"), [({"temperature": 56}, 45), ({"smoke": 12.4}, 90), ({"co": 290}, 180)]
)
def test_a_jump_to_just_under_a_limit_and_then_silence_is_an_alarm(home, last, seconds):
    home.hall.reports(for_seconds=20)
    assert home.hall.reports(**last)["state"] == "warning"
    home.server.wait(seconds)

    assert home.siren.is_on


@pytest.mark.parametrize("reports_before", [0, 3])
def test_one_power_on_value_of_a_five_minute_node_is_no_fire_unless_the_next_report_stays_away(
    home, reports_before
):
    states(home.hall, *[{"temperature": 21}] * reports_before, {"temperature": 85}, every=300)
    home.server.wait(300, step=60)
    states(home.hall, {"temperature": 21}, {"temperature": 21.1}, every=0)
    assert home.incidents == []

    states(home.hall, {"temperature": 21}, {"temperature": 85}, every=300)
    home.server.wait(390, step=130)
    assert home.siren.is_on


@pytest.mark.parametrize(
    ("options", "reading", "not_before", "by"),
    [({}, {"co": 110}, 600, 1200), (CIRCUIT, {"current": 26}, 480, 720)],
)
@pytest.mark.parametrize("chatter", [False, True])
def test_a_value_stands_until_the_next(home, options, reading, not_before, by, chatter):
    node = home.add_node("Den", **options)
    node.sends(reading)
    for seconds in range(120, by + 1, 120):
        home.server.wait(120, step=120)
        if chatter:
            node.sends({"voltage": 230} if options else {"temperature": 21})
        assert seconds > not_before or home.incidents == []

    assert home.siren.is_on


def test_a_value_does_not_stand_while_nobody_listens(home):
    home.hall.reports(co=60, for_seconds=15)
    home.server.stop()
    home.server.time.skipped += 5 * 3600
    home.server.start()
    home.server.wait(60, step=30)

    assert home.incidents == []


@pytest.mark.parametrize(("yes_at", "no_at"), [(2, 3), (100, 2), (1_704_067_202, 1_704_067_203)])
def test_a_sleeping_detectors_second_yes_is_not_a_resend(home, yes_at, no_at):
    for _ in range(2):
        assert states(home.hall, {"time": yes_at, "smoke": True}) == ["alarm"] and home.siren.is_on
        assert states(home.hall, {"time": no_at, "smoke": False}) == ["clear"]
        home.server.wait(150, step=75)
        assert home.siren.is_off

    assert len(home.incidents) == 2 and len(home.hall.readings) == 2


@pytest.mark.parametrize(
    ("danger", "other", "clean"),
    [({"smoke": 31.5}, {"temperature": 21}, {"smoke": 0}), ({"smoke": True}, {"co": 0}, {"smoke": False})],
)
def test_a_room_closed_by_hand_is_unknown_until_the_sensor_that_alarmed_reads_clean(
    home, danger, other, clean
):
    states(home.hall, danger, danger)
    home.admin("close")
    home.server.wait(60)
    assert status(home.hall)["state"] == "unknown" and len(home.incidents) == 1

    assert states(home.hall, other, clean) == ["unknown", "clear"]


def test_a_failed_thermometer_does_not_keep_the_sirens_on_after_the_smoke_has_gone(home):
    home.hall.reports(temperature=None, smoke=20, for_seconds=10)
    home.hall.reports(temperature=None, for_seconds=180, every=15)

    assert home.siren.is_off


def test_a_node_that_reports_too_slowly_to_be_early_says_so(home):
    home.hall.reports(every=60, for_seconds=180)
    assert home.problems == ["The Hall node reports less often than every 45 seconds, so it alarms late."]

    home.hall.reports()
    assert home.problems == []


def test_a_circuit_has_a_battery_and_stores_a_resend_once(home):
    meter = home.add_node("Sockets", **CIRCUIT)
    apart = [{"time": 1_790_000_000, name: 20, "battery": 5} for name in ("voltage", "current", "leakage")]

    assert [meter.sends(reading, after=1)["stored"] for reading in apart * 2] == [1, 1, 1, 0, 0, 0]
    assert home.problems == ["The Sockets battery is low."]


def test_closing_by_hand_drops_no_danger_that_was_still_in_doubt(home):
    home.kitchen.sends({"smoke_detected": True})
    home.kitchen.sends({"temperature": 70}, after=5)
    home.admin("close")
    assert home.kitchen.sends({"smoke_detected": False}, after=1)["state"] == "warning"
    home.server.wait(200, step=20)
    assert home.siren.is_on


def test_a_warning_of_heat_does_not_use_up_the_warning_of_co(home):
    lodger = home.add_contact("Lodger", "+12025550177", warnings=True)
    home.kitchen.reports(temperature=51, for_seconds=20)
    assert len(lodger.texts) == 1
    home.kitchen.reports(co=40, for_seconds=60)
    assert len(lodger.texts) == 2 and "arbon monoxide" in str(lodger.texts[1])


@pytest.mark.parametrize(
    "field",
    [
        {"smok": 40},
        {"smokeLevel": 0},
        {"PM2.5": 900},
        {"co_ppm": 400},
        {"smoke_detectd": True},
        {"flame": "detected"},
        {"isFire": True},
        {"gas_leak": 1},
        {"fire_status": "FIRE"},
        {"alarm": "fire detected"},
        {"smoke": 0, "smoke_alarm": True},
    ],
)
def test_a_field_that_was_meant_to_tell_of_danger_is_named_and_the_room_is_not_clear(home, field):
    answer = home.add_node("Den").sends({"temperature": 21} | field)

    assert answer["state"] == "unknown" and repr([*field][-1]) in answer["problems"][0]
    assert home.owner.told("not understood")


@pytest.mark.parametrize("mended", [{"temperature": 21}, {}], ids=["renamed", "left out"])
def test_a_mended_field_makes_the_room_clear(home, mended):
    den = home.add_node("Den")

    assert states(den, {"smoke": False, "temp": 21}, {"smoke": False} | mended) == ["unknown", "clear"]


def test_a_misspelt_field_counts_anywhere_in_an_array(home):
    assert states(home.add_node("Den"), [{"smok": 40}, {"temperature": 21}]) == ["unknown"]


def test_a_stray_field_does_not_keep_an_alarm_from_ending(home):
    den = home.add_node("Den")
    states(den, *({"smoke": smoke, "flame": 1} for smoke in [0, 20, 20] + [0] * 20), every=15)
    home.server.wait(15)

    assert home.incident["status"] == "closed" and status(den)["state"] == "unknown"


def test_a_message_of_nothing_but_a_misspelt_field_takes_clear_away(home):
    home.kitchen.reports()

    assert home.kitchen.posts({"smok": 40}).status_code == 422 and status(home.kitchen)["state"] == "unknown"


def test_innocent_fields_are_ignored(home):
    others = {
        "CO2ppm": 900,
        "carbon_dioxide": 900,
        "pm10": 9,
        "heat_index": 22,
        "cpu_temp": 60,
        "gas_resistance": 5e4,
        "rssi": -70,
    }
    own = {
        "smoke_raw": 412,
        "temp_f": 70,
        "alarm": False,
        "heater": "on",
        "detector": 1,
        "smoke_sensor_ok": True,
    }

    assert states(home.add_node("Den"), {"temperature": 21, "smoke": 0} | others | own) == ["clear"]


@pytest.mark.parametrize(("sensor", "quiet"), [("temperature", 21), ("co", 0.5)])
@pytest.mark.parametrize("says_so", [True, False], ids=["null", "left out"])
def test_a_sensor_that_has_just_died_is_no_worse_than_none(home, sensor, quiet, says_so):
    def first_alarm(name, before, after):
        node = home.add_node(name)
        states(node, *({"pm25": 10} | before(count) for count in range(20)), every=15)
        return states(node, *({"pm25": pm25} | after for pm25 in [10] * 4 + [1000] * 20), every=15).index(
            "alarm"
        )

    without = first_alarm("Shed", lambda _: {}, {})
    dead = first_alarm(
        "Den", lambda count: {sensor: quiet + count % 2 / 4}, {sensor: None} if says_so else {}
    )
    assert dead <= without
