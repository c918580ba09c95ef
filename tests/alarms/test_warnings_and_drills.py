import pytest


def test_a_warning_goes_once_to_those_who_asked_and_never_delays_the_alarm(home):
    keen = home.add_contact("Cook", "+12025550143", warnings=True)
    home.kitchen.reports(for_seconds=30)
    assert home.kitchen.reports(co=120, for_seconds=420, every=15)["state"] == "warning"

    assert len(keen.texts) == len(keen.told("Heads-up, not an alarm: carbon monoxide")) == 1
    assert (home.owner.texts, home.siren.requests, home.incidents) == ([], [], [])

    home.kitchen.burns()
    assert keen.told("FIRE") and home.siren.is_on


def test_light_smoke_with_heat_and_co_flat_is_at_most_a_warning(home):
    home.kitchen.reports(for_seconds=120, every=15)
    for step in range(60):
        home.kitchen.reports(smoke=min(step * 0.08, 3), for_seconds=15, every=15)

    assert (home.incidents, home.siren.requests) == ([], [])


@pytest.mark.real_time
def test_a_home_test_goes_through_every_real_channel_marked_as_a_test(home):
    results = home.api.post(f"{home.path}/test?call=true")["items"]

    assert {(d["channel"], d["purpose"]) for d in results} == {
        ("siren", "test"),
        ("sms", "test"),
        ("call", "test"),
    }
    assert {d["status"] for d in results} <= {"sent", "delivered"}
    assert home.siren.is_on and home.siren.requests[0].json["test"] is True
    assert home.owner.texts[0].startswith("TEST") and "only a test" in home.owner.calls[0].twiml

    home.server.wait(5)
    assert home.siren.is_off and home.incidents == []


@pytest.mark.real_time
def test_one_siren_or_one_contact_can_be_tested_alone(home):
    bedroom = home.add_siren("Bedroom")
    neighbour = home.add_contact("Neighbour", "+12025550143")

    home.api.post(f"{bedroom.path}/test")
    home.api.post(f"{neighbour.path}/test")

    assert bedroom.is_on and len(neighbour.texts) == 1
    assert home.siren.requests == home.owner.texts == []


def test_a_test_that_fails_says_why(home, sirens):
    sirens.answer(404)

    [result] = home.api.post(f"{home.siren.path}/test")["items"]
    assert result["status"] == "failed" and "Check its URL" in result["detail"]


def test_the_end_of_a_test_does_not_silence_a_real_fire(home):
    home.api.post(f"{home.siren.path}/test")
    home.kitchen.posts([{"smoke": 20}, {"smoke": 21}])
    home.server.wait(10, step=1)

    assert "off" not in home.siren.orders
    assert home.api.request("POST", f"{home.path}/test").status_code == 409
