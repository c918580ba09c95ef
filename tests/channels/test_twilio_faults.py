"""Whatever keeps a text or a call from a phone is reported, for as long as it is so."""

import pytest

from app.runtime import self_checks


def healthy(home):
    return home.api.request("GET", "/healthz").ok


def reported(home, words):
    return any(words in problem for problem in home.problems)


def probe(home):
    service = home.server.service
    home.server.run(self_checks.probe_twilio(service.commit_loop, service.delivery_worker.twilio))
    home.server.settle()


def test_a_wrong_token_is_found_at_the_start_and_ends_when_mended(home, twilio):
    right, twilio.auth_token = twilio.auth_token, "another"
    home.server.restart()
    home.server.run(home.server.service.delivery_worker.prepare())
    assert not healthy(home) and reported(home, "auth token")

    twilio.auth_token = right
    probe(home)
    assert healthy(home) and home.problems == [] and twilio.texts == []


def test_a_suspended_account_is_found(home, twilio):
    twilio.account["status"] = "suspended"
    probe(home)

    assert not healthy(home) and reported(home, "Reactivate it")


def test_an_alarm_text_outlives_refused_credentials(home, twilio):
    twilio.answer(401)
    home.kitchen.burns()
    assert not healthy(home) and reported(home, "auth token")

    twilio.mend()
    home.server.wait(10, step=5)
    assert len(home.owner.told("FIRE")) == 1 and healthy(home)


@pytest.mark.real_time
def test_a_test_text_that_the_carrier_drops_has_failed_and_is_reported(home, twilio):
    twilio.undeliver(home.owner.phone, 30034)
    [result] = home.api.post(f"{home.owner.path}/test")["items"]
    assert result["status"] == "failed" and "30034" in result["detail"]
    assert not healthy(home) and reported(home, "Register it")

    twilio.restore(home.owner.phone)
    [result] = home.api.post(f"{home.owner.path}/test")["items"]
    assert result["status"] == "delivered" and healthy(home) and home.problems == []


@pytest.mark.parametrize(
    "change", [{"phone": "+12025550144"}, {"phone": None, "apprise_url": "json://127.0.0.1"}]
)
def test_a_trouble_does_not_outlive_its_phone(home, twilio, change):
    twilio.reject(home.owner.phone, 21211)
    home.api.post(f"{home.owner.path}/test?call=true")
    home.api.call("PATCH", home.owner.path, json={"name": "Owner", "troubles": False})
    assert reported(home, "do not reach the phone") and reported(home, "cannot be called")

    home.api.call("PATCH", home.owner.path, json=change)
    assert home.problems == []


def test_stop_is_a_trouble_until_start(home, twilio):
    neighbour = home.add_contact("Neighbour", "+12025550143")
    twilio.reply(neighbour.phone, "Stop")
    probe(home)
    probe(home)
    assert len(home.owner.told("Neighbour, who opted out")) == 1

    twilio.reply(neighbour.phone, "START")
    probe(home)
    assert home.problems == []


def test_calls_that_geo_permissions_block_are_a_trouble_with_advice(home, twilio):
    twilio.reject(home.owner.phone, 21215)
    home.api.post(f"{home.owner.path}/test?call=true")

    assert reported(home, "Owner cannot be called. Calls to this number are off")
