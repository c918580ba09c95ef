import pytest


@pytest.mark.on_both_databases
def test_two_minutes_of_clear_air_end_an_incident_and_new_danger_opens_another(home):
    home.kitchen.burns()
    home.kitchen.reports(for_seconds=110)
    assert home.siren.is_on

    home.kitchen.reports(for_seconds=60)
    assert home.siren.is_off
    assert home.incident["status"] == "closed"
    assert len(home.owner.told("All clear")) == 1

    home.kitchen.burns()
    assert [incident["status"] for incident in home.incidents] == ["closed", "open"]
    assert home.siren.is_on


def test_every_room_that_alarmed_must_be_clear(home):
    home.kitchen.burns()
    home.hall.burns()
    home.kitchen.reports(for_seconds=300, every=15)

    assert home.siren.is_on


def test_silence_is_never_an_all_clear(home):
    home.kitchen.burns()
    home.kitchen.reports(for_seconds=45)
    home.server.wait(3600, step=600)
    home.kitchen.reports()

    assert home.siren.is_on


def test_a_smoke_sensor_that_dies_in_the_fire_is_no_all_clear(home):
    home.kitchen.burns()
    home.kitchen.reports(smoke=None, for_seconds=600, every=30)
    assert home.siren.is_on

    home.admin("close")
    home.kitchen.reports(smoke=None, for_seconds=60, every=30)
    assert home.siren.is_off and len(home.incidents) == 1


def test_a_backlog_from_before_the_fire_is_no_all_clear(home):
    home.kitchen.posts([{"time": 1_800_000_000 + i, "smoke": 20} for i in range(3)])
    home.server.wait(15)
    home.kitchen.posts([{"time": 1_799_990_000 + 5 * i, "smoke": 0} for i in range(200)])
    home.server.wait(15)

    assert home.siren.is_on


def test_closing_while_the_danger_lasts_opens_a_new_incident(home):
    home.kitchen.burns()
    assert home.admin("close").json()["closed_by"] == "closed by an admin"
    assert home.siren.is_off and home.admin("ack").status_code == 409

    home.kitchen.burns()
    assert len(home.incidents) == 2 and home.siren.is_on


def test_values_that_hover_make_one_incident_and_one_text(home):
    for _ in range(6):
        home.kitchen.burns()
        home.kitchen.reports(for_seconds=60, every=10)

    assert len(home.incidents) == len(home.owner.texts) == 1


def test_a_worse_turn_is_told_even_after_an_acknowledgement(home):
    home.kitchen.burns()
    home.admin("ack")
    home.kitchen.reports(smoke=20, co=500, for_seconds=180, every=10)
    home.hall.burns()

    assert [text.split(" at ")[0] for text in home.owner.texts] == [
        "FIRE in Kitchen",
        "WORSE: FIRE AND CARBON MONOXIDE in Kitchen",
        "WORSE: FIRE in Kitchen and Hall AND CARBON MONOXIDE in Kitchen",
    ]
    assert len(home.incidents) == 1


def test_the_timeline_has_verdicts_attempts_and_who_did_what(home, sirens):
    sirens.answer(503, times=1)
    home.kitchen.burns()
    home.server.wait(4, step=2)
    home.owner.replies("ACK")
    home.admin("close")

    assert home.timeline[0].startswith("Kitchen: ")
    assert {
        '"on" to Landing: It answered HTTP 503.',
        '"on" to Landing: Delivered (HTTP 200).',
        "Text to Owner: Delivered to the phone.",
        "Acknowledged by Owner (by text).",
        "Ended: closed by an admin.",
        '"off" to Landing: Delivered (HTTP 200).',
    } <= set(home.timeline)


def test_what_is_sounding_cannot_be_removed(home):
    home.kitchen.burns()

    assert home.api.request("DELETE", home.siren.path).status_code == 409
    assert home.api.request("DELETE", home.path).status_code == 409


def test_a_node_in_alarm_cannot_be_removed(home):
    home.kitchen.burns()

    assert home.api.request("DELETE", home.kitchen.path).status_code == 409
    assert home.api.request("DELETE", home.hall.path).ok and home.siren.is_on


def test_a_smoke_sensor_that_sinks_far_below_zero_is_no_all_clear(home):
    home.hall.reports(for_seconds=20)
    home.hall.reports(smoke=40, for_seconds=20)
    home.hall.reports(smoke=-15, for_seconds=180, every=10)

    assert home.siren.is_on and not home.owner.told("All clear")


def test_a_detector_that_turns_unreadable_after_its_no_is_no_all_clear(home):
    home.hall.states_after({"smoke_detected": True}, {"smoke_detected": False})
    home.hall.repeats({"temperature": 21, "smoke_detected": 255}, 6, every=30)

    assert home.incident["status"] == "open" and not home.owner.told("All clear")


def test_a_smoke_sensor_that_dies_after_a_little_clean_air_is_no_all_clear(home):
    home.hall.reports(smoke=40, for_seconds=20)
    home.hall.reports(for_seconds=25)
    home.hall.reports(smoke=None, for_seconds=150, every=10)

    assert home.incident["status"] == "open" and not home.owner.told("All clear")


def test_a_backlog_does_not_vouch_for_a_room_that_was_closed_by_hand(home):
    now = home.server.time.wall()
    home.hall.states_after({"time": now, "smoke": 31.5}, {"time": now + 1, "smoke": 31.5}, every=1)
    home.admin("close")
    home.hall.states_after(*({"time": now - 600 + 5 * i, "smoke": 0} for i in range(4)), every=0.2)

    assert home.hall.state == "unknown"


def test_a_room_that_is_closed_by_hand_and_still_hot_is_not_clear(home):
    home.hall.reports()
    home.hall.reports(temperature=90, for_seconds=15)
    home.admin("close")

    assert home.hall.reports(temperature=56, for_seconds=10)["state"] != "clear"
