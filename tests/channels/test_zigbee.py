"""Zigbee sirens."""

import json

import pytest

from app.channels.zigbee import zigbee_siren
from app.demo.standin import wait_for
from app.incidents.echoes import GRACE_S
from tests.channels.relays import HomeAssistant, ShellyGen1
from tests.support.household import Household
from tests.support.public_data import public_data
from tests.support.radio import Radio


def definitions(name):
    lines = (public_data("zigbee") / f"{name}.jsonl").read_text().splitlines()
    return {each["model"]: each for each in (json.loads(line)["definition"] for line in lines)}


def expose(name, kind, **rest):
    return {"type": kind, "name": name, "property": name, "access": 3, **rest}


def assert_allowed(payload, exposes):
    known = {e["property"]: e for top in exposes for e in ([top] if "property" in top else top["features"])}
    for name, value in payload.items():
        if (name, value) == ("mode", "stop") and name not in known:
            continue  # MultIR's converter takes it, though its definition leaves it out.
        each = known[name]
        assert each["access"] & 2
        if each["type"] == "composite":
            assert_allowed(value, each["features"])
        elif each["type"] == "numeric":
            assert each.get("value_min", 0) <= value <= each.get("value_max", 65535)
        else:
            assert value in each.get("values", (each.get("value_on"), each.get("value_off")))


def test_each_siren_is_sent_only_what_its_definition_allows():
    sirens = definitions("sirens")
    assert zigbee_siren(sirens.pop("AV2010/37"), "z/a") is None, "nothing of it can be set"
    for definition in sirens.values():
        siren = zigbee_siren(definition, "z/a")
        assert_allowed(json.loads(siren["on_payload"]), definition["exposes"])
        assert_allowed(json.loads(siren["off_payload"]), definition["exposes"])


@pytest.mark.parametrize(
    ("model", "on", "off"),
    [
        (
            "LDSENK06",
            {"warning": {"duration": 300, "mode": "emergency", "level": "very_high", "strobe": True}},
            {"warning": {"mode": "stop", "duration": 0, "level": "low", "strobe": False}},
        ),
        ("YXZBSL", {"type": "sound+light", "volume": "high", "duration": 5, "alarm": "ON"}, {"alarm": "OFF"}),
        ("MG-BJQ002", {"volume": "high", "duration": 300, "alarm": "sound_light"}, {"alarm": "off"}),
        (
            "8720169277243",
            {"state": "ON", "trigger_siren": {"duration": 300}},
            {"trigger_siren": {"duration": 0}},
        ),
    ],
)
def test_a_siren_sounds_loud_and_long(model, on, off):
    siren = zigbee_siren(definitions("sirens")[model], "z/a")
    assert (siren["on_payload"], siren["off_payload"]) == (json.dumps(on), json.dumps(off))


def test_a_switch_that_may_disarm_a_detector_or_cut_a_plug_is_left_alone():
    alarm = expose("alarm", "binary", value_on=True, value_off=False)
    smoke = expose("smoke", "binary", access=1)
    plug = [{"type": "switch", "features": [expose("state", "binary", value_on="ON", value_off="OFF")]}]
    assert zigbee_siren({"description": "Smoke alarm with siren", "exposes": [smoke, alarm]}, "z/a") is None
    assert zigbee_siren({"description": "Plug", "exposes": plug}, "z/a") is None
    assert zigbee_siren({"description": "Siren", "exposes": plug}, "z/a")["off_payload"] == '{"state": "OFF"}'


def test_a_siren_with_a_short_maximum_is_repeated_sooner(home):
    exposes = [
        expose("alarm", "binary", value_on=True, value_off=False),
        expose("duration", "numeric", value_max=20),
    ]
    repeat_s = zigbee_siren({"description": "Siren", "exposes": exposes}, "z/a")["repeat_s"]
    home.api.call("PATCH", home.siren.path, json={"repeat_s": repeat_s})
    home.kitchen.burns()
    before = len(home.siren.orders)
    home.kitchen.reports(smoke=20, for_seconds=30)
    assert home.siren.orders[before:] == ["on"] * 3


def test_gas_cannot_be_hushed_and_keeps_its_advice_beside_a_fire(home):
    home.hall.sends({"gas": True})
    assert home.owner.told("GAS LEAK in Hall") and home.owner.told("Touch no switch and light no flame")
    home.hall.repeats({"gas": True}, 3, every=60)
    assert "no switch" in str(home.owner.calls[0])
    assert home.admin("hush").status_code == 409 and home.siren.is_on
    home.hall.sends({"gas": True, "carbon_monoxide": True})
    assert "Touch no switch" in home.owner.told("GAS LEAK AND CARBON MONOXIDE")[0]
    home.kitchen.burns()
    what = "FIRE in Kitchen AND GAS LEAK AND CARBON MONOXIDE in Hall"
    assert "no flame. Get everyone out, then call the fire service." in home.owner.told(what)[0]
    home.admin("close")
    assert home.owner.told("The fire, gas and carbon monoxide alarm")
    assert what in home.api.request("GET", f"{home.path}/logbook").text


@pytest.mark.slow
def test_each_siren_gets_its_orders_through_a_broker(mosquitto, start_server, sirens):
    home = Household(start_server(mqtt_url=mosquitto.url), sirens)
    Radio(home, mosquitto).subscribed()
    found = [zigbee_siren(each, f"z/{n}") for n, each in enumerate(definitions("sirens").values())]
    found = [siren for siren in found if siren]
    for siren in found:
        home.api.post(f"{home.path}/sirens", name=siren["topic"], **siren)
    home.kitchen.burns()
    home.admin("close")
    wait_for(
        lambda: all(mosquitto.payloads(s["topic"]) == [s["on_payload"], s["off_payload"]] for s in found)
    )


def test_a_test_of_a_zigbee_smoke_alarm_opens_no_incident(mosquitto, start_server, sirens):
    home = Household(start_server(mqtt_url=mosquitto.url), sirens)
    radio = Radio(home, mosquitto)
    radio.add("Bedroom", "zigbee2mqtt", "z/bedroom")
    settings = zigbee_siren(definitions("alarms")["SMSZB-120"], "z/bedroom")
    siren = home.api.post(f"{home.path}/sirens", name="Bedroom", **settings)
    home.api.post(f"/v1/sirens/{siren['id']}/test")
    radio.sends("z/bedroom", {"smoke": True})
    home.kitchen.reports()
    wait_for(lambda: mosquitto.payloads("z/bedroom/set")[-1] == settings["off_payload"])
    radio.sends("z/bedroom", {"smoke": False})
    home.kitchen.reports(for_seconds=3 * GRACE_S)
    assert not home.incidents
    radio.sends("z/bedroom", {"smoke": True})
    assert home.incident["kind"] == "fire"


def test_home_assistant_is_asked_for_a_duration(home):
    with HomeAssistant() as relay:
        home.api.post(f"{home.path}/sirens", name="Hall", url=relay.url, **dict(relay.settings))
        home.kitchen.burns()
        assert relay.requests[0].json == {"entity_id": "siren.hall", "duration": 300, "volume_level": 1.0}


def test_removing_one_of_two_addresses_of_a_relay_leaves_it_on_in_an_alarm(home):
    with ShellyGen1() as relay:
        path, settings = f"{home.path}/sirens", dict(relay.settings)
        home.api.post(path, name="By number", url=relay.url, **settings)
        twin = home.api.post(
            path, name="By name", url=relay.url.replace("127.0.0.1", "localhost"), **settings
        )
        home.kitchen.burns()
        home.api.call("PATCH", f"/v1/sirens/{twin['id']}", json={"url": relay.url})
        home.server.settle()
        wait_for(lambda: False in relay.history and relay.is_on)
