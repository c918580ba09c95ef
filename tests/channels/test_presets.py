import json

import pytest

from app.channels.exchange import MOST_REPLY_BYTES
from app.demo.standin import wait_for
from app.runtime import self_checks
from tests.channels import relays
from tests.channels.relays import PASSWORD, Inbox
from tests.support.household import Household

MAKES = [
    relays.ShellyGen1,
    relays.ShellyGen2,
    relays.Tasmota,
    relays.ESPHome,
    relays.OlderESPHome,
    relays.HomeAssistant,
]
ANYWHERE = "http://siren.example"


@pytest.fixture(params=MAKES)
def relay(request):
    with request.param() as running:
        yield running


@pytest.fixture
def inbox():
    with Inbox() as running:
        yield running


def add(home, relay=None, /, **settings):
    usual = {"url": relay.url, **dict(relay.settings)} if relay else {}
    return home.api.post(f"{home.path}/sirens", name="Relay", **usual | settings)


def check(home, siren):
    service = home.server.service
    stored = service.commit_loop.homes[home.id].sirens[siren["id"]]
    return home.server.run(service.delivery_worker.sirens.check(stored))


def probe(home):
    service = home.server.service
    home.server.run(self_checks.probe_sirens(service.commit_loop, service.delivery_worker.sirens, pause_s=0))
    home.server.settle()


def order(home):
    return next(d for d in home.deliveries("siren") if d["target_name"] == "Relay")


def try_once(home, siren):
    """A test is tried only once."""
    return home.api.post(f"/v1/sirens/{siren['id']}/test")["items"][0]


def wrong_password(relay):
    return {"token" if "token" in dict(relay.settings) else "password": "hunter2 but wrong"}


def test_it_is_checked_in_silence_then_sounds_for_a_fire_and_stops(home, relay):
    assert check(home, add(home, relay)) is None
    assert relay.history == []

    home.kitchen.burns()
    assert relay.is_on and order(home)["status"] == "delivered"
    home.server.wait(35)
    assert wait_for(lambda: len(relay.history) > 1) and relay.is_on

    home.admin("close")
    assert not relay.is_on


def test_a_wrong_password_is_named_and_never_shown(home, relay, caplog):
    siren = add(home, relay, **wrong_password(relay))
    assert "refused the password" in check(home, siren)

    home.kitchen.burns()
    assert order(home)["status"] == "failed" and home.owner.told("Relay cannot be switched")
    shown = [siren, list(home.api.items(f"{home.path}/sirens")), home.deliveries("siren"), home.timeline]
    assert "hunter2" not in json.dumps(shown) + caplog.text


def test_a_wrong_relay_is_named(home, relay):
    setting, value = ("entity", "siren.attic") if "entity" in dict(relay.settings) else ("relay", 3)
    siren = add(home, relay, **{setting: value})

    assert f"`{setting}`" in check(home, siren)
    assert try_once(home, siren)["status"] == "failed"


def test_a_relay_that_says_200_but_stays_off_is_not_called_switched(home, relay):
    relay.stuck = True
    result = try_once(home, add(home, relay))

    assert result["status"] == "failed" and "still off" in result["detail"]


def test_another_web_server_is_not_mistaken_for_it_nor_a_redirect_followed(home, relay, inbox):
    inbox.reply = b"<html>Welcome to your router</html>"
    assert "is not that of" in check(home, add(home, relay, url=inbox.url))

    relay.answer(307)
    assert "not followed" in try_once(home, add(home, relay))["detail"]
    assert "/redirected" not in [request.path for request in relay.requests]


def test_a_password_is_never_sent_bare_to_a_device_that_offers_digest(home):
    with relays.ShellyGen2() as relay:
        check(home, add(home, relay, **wrong_password(relay)))
        assert {r.headers.get("Authorization", "None").split()[0] for r in relay.requests} == {
            "None",
            "Digest",
        }


def test_one_digest_nonce_serves_every_order_and_check(home):
    with relays.ShellyGen2() as relay:
        siren = add(home, relay)
        check(home, siren)
        home.kitchen.burns()
        probe(home)
        home.admin("close")

        assert relay.history == [True, False]
        assert sum("Authorization" not in request.headers for request in relay.requests) == 1


def test_a_wrong_relay_that_is_corrected_leaves_no_trouble(home, relay):
    setting, value = ("entity", "siren.attic") if "entity" in dict(relay.settings) else ("relay", 3)
    siren = add(home, relay, **{setting: value})
    try_once(home, siren)

    home.api.call("PATCH", f"/v1/sirens/{siren['id']}", json={setting: dict(relay.settings).get(setting)})
    home.server.wait(15, step=5)
    assert not any("former address" in problem for problem in home.problems)
    assert order(home)["status"] == home.deliveries("siren")[-1]["status"] == "failed"


def test_a_changed_password_is_found_before_a_fire(home):
    with relays.Tasmota() as relay:
        siren = add(home, relay, **wrong_password(relay))
        probe(home)
        probe(home)
        assert len(home.owner.told("refused the password")) == 1

        home.api.call("PATCH", f"/v1/sirens/{siren['id']}", json={"password": PASSWORD})
        probe(home)
        assert home.problems == [] and relay.history == []


def test_a_siren_that_home_assistant_has_lost_is_found(home):
    with relays.HomeAssistant() as relay:
        relay.available = False
        assert "unavailable" in check(home, add(home, relay))


def test_a_home_assistant_webhook_hides_its_id_and_claims_no_proof(home):
    with relays.HomeAssistant() as relay:
        siren = add(home, preset="home_assistant", url=f"{relay.url}/api/webhook/hunter2")
        assert siren["url"] == f"{relay.url}/api/webhook/***"
        assert check(home, siren) is None and relay.requests == []

        home.kitchen.burns()
        assert relay.is_on and "wrong webhook id" in order(home)["detail"]


def test_a_free_form_request_has_its_own_on_and_off(home, inbox):
    on = {"method": "PUT", "headers": {"X-Key": "hunter2"}, "body": "key=hunter2", "expect": "{}"}
    off = {"method": "GET", "url": f"{inbox.url}/stop?token=hunter2"}
    siren = add(home, preset="http", url=f"{inbox.url}/start", on=on, off=off)
    assert "hunter2" not in json.dumps(siren)

    home.kitchen.burns()
    home.admin("close")
    first, last = inbox.requests
    assert (first.method, first.path, first.headers["X-Key"]) == ("PUT", "/start", "hunter2")
    assert first.body == b"key=hunter2" and order(home)["status"] == "delivered"
    assert (last.method, last.path, last.query["token"]) == ("GET", "/stop", "hunter2")


@pytest.mark.parametrize(("padding", "status"), [(MOST_REPLY_BYTES - 2, "delivered"), (20_000_000, "failed")])
def test_only_the_start_of_a_reply_is_read(home, inbox, padding, status):
    inbox.reply = b" " * padding + b"OK"
    siren = add(home, preset="http", url=inbox.url, on={"expect": "OK"}, off={"body": "off"})

    assert try_once(home, siren)["status"] == status


def test_an_mqtt_siren_without_a_broker_says_so(home):
    siren = add(home, preset="mqtt", topic="hall/siren")
    assert "HEARTHWATCH_MQTT_URL" in check(home, siren)

    home.kitchen.burns()
    assert order(home)["status"] == "not_set_up" and "HEARTHWATCH_MQTT_URL" in order(home)["detail"]
    assert home.owner.told("Relay cannot be switched")


@pytest.mark.real_time
def test_an_mqtt_siren_gets_its_order_even_if_the_broker_was_away(mosquitto, start_server, sirens):
    home = Household(start_server(mqtt_url=mosquitto.url), sirens)
    siren = add(home, preset="mqtt", topic="hall/siren", on_payload='{"alarm": true}')
    assert check(home, siren) is None

    mosquitto.stop()
    home.kitchen.posts([{"smoke": 20}, {"smoke": 21}])
    wait_for(lambda: "did not take it" in order(home)["detail"], timeout=30)
    mosquitto.start()
    wait_for(lambda: order(home)["status"] == "delivered", timeout=30)
    assert wait_for(lambda: '{"alarm": true}' in mosquitto.payloads("hall/siren"))

    home.admin("close")
    assert wait_for(lambda: mosquitto.payloads("hall/siren")[-1] == "OFF")


def test_bad_settings_are_refused_by_name(home):
    cases = [
        ({}, "needs `url`"),
        ({"preset": "esphome", "url": ANYWHERE}, "needs `entity`"),
        ({"url": ANYWHERE, "relay": 1}, "takes no `relay`"),
        ({"preset": "tasmota", "url": ANYWHERE, "relay": 0}, "from 1"),
        ({"preset": "tasmota", "url": "http://admin:hunter2@siren.example"}, "not in the `url`"),
        ({"preset": "tasmota", "url": ANYWHERE, "password": "***"}, "in place of"),
        ({"preset": "home_assistant", "url": ANYWHERE, "token": "hunter2"}, "`entity`"),
        ({"preset": "mqtt", "topic": "hall/#"}, "topic"),
        ({"preset": "mqtt", "topic": "hall", "on_payload": "T", "off_payload": "T"}, "toggle"),
        ({"preset": "http", "url": ANYWHERE, "on": {}, "off": {}}, "toggle"),
        ({"preset": "http", "url": ANYWHERE, "on": {"url": "ftp://siren.example"}, "off": {}}, "on.url"),
        (
            {"preset": "http", "url": ANYWHERE, "on": {"headers": {"A": "hunter2\r\nB: c"}}, "off": {}},
            "headers",
        ),
    ]
    for settings, cause in cases:
        response = home.api.request("POST", f"{home.path}/sirens", json={"name": "Relay", **settings})
        assert response.status_code == 422 and cause in response.text and "hunter2" not in response.text


def test_a_change_keeps_what_it_leaves_out_and_must_still_make_sense(home):
    with relays.ShellyGen1() as relay:
        siren = add(home, relay)
        path = f"/v1/sirens/{siren['id']}"
        home.api.call("PATCH", path, json={"name": "Porch"})
        assert check(home, siren) is None

    assert "needs `topic`" in home.api.request("PATCH", path, json={"preset": "mqtt"}).text
    changed = home.api.call("PATCH", path, json={"preset": "mqtt", "topic": "porch"})
    assert changed["url"] is None and "password" not in changed
