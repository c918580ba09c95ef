import json

import pytest

from app.admin.client import Client
from app.admin.offers import add_to_plan, make_offers
from app.admin.plan import Part, Plan, store
from app.demo.server import free_port
from app.demo.standin import wait_for
from app.devices.discovery import by_device
from app.devices.found import FoundDevice
from tests.support.home_assistant import TOKEN, StandInHomeAssistant
from tests.support.mosquitto import PASSWORD, Mosquitto
from tests.support.zigbee_home import DEVICES


@pytest.fixture
def broker(mosquitto, monkeypatch):
    """Ask for it before the server, which takes the same setting."""
    monkeypatch.setenv("HEARTHWATCH_MQTT_URL", mosquitto.url)
    monkeypatch.setattr("app.devices.discovery.LISTEN_S", 0.4)
    mosquitto.publish("zigbee2mqtt/bridge/devices", DEVICES, retain=True)
    return mosquitto


def names(server, kind):
    return [item["name"] for item in server.api.items(f"/v1/homes/1/{kind}")]


def test_with_nowhere_to_look_it_says_what_to_set(hearthwatch):
    result = hearthwatch("discover")
    assert result.exit_code == 1
    assert "HEARTHWATCH_MQTT_URL" in result.output
    assert "HEARTHWATCH_HOME_ASSISTANT_TOKEN" in result.output


def test_yes_adds_all_once_and_joins_an_alarm_to_its_own_siren(broker, running, hearthwatch):
    assert json.loads(hearthwatch("discover", "--json").stdout)["added"] == []
    assert hearthwatch("discover", "--yes").exit_code == 0
    again = hearthwatch("discover", "--yes")

    assert "Already watched, as Hall." in again.output
    assert "Nothing was added." in again.output
    assert names(running, "nodes") == ["Hall", "Kitchen"]
    assert [(s["name"], s["node_id"]) for s in running.api.items("/v1/homes/1/sirens")] == [("Hall alarm", 1)]


def test_only_the_ticked_are_added_and_doctor_names_the_rest(broker, running, hearthwatch):
    result = hearthwatch("discover", answers=["7", "2", "Rose Cottage"])
    assert "numbers from 1 to 2" in result.output
    assert names(running, "nodes") == ["Kitchen"]

    def is_heard():
        broker.publish("zigbee2mqtt/Kitchen gas", '{"gas":\nfalse}')
        return running.api.call("GET", "/v1/nodes/1")["state"]

    wait_for(is_heard)
    report = hearthwatch("doctor").output
    assert 'Last sent: {"gas": false}' in report
    assert "Understood: gas no." in report
    assert "warn  Device Hall alarm: Nothing watches this alarm (smoke)" in report
    assert "Device Kitchen gas" not in report


def test_a_node_typed_by_hand_gains_only_its_siren(broker, running, hearthwatch):
    hearthwatch(
        "setup", "--home", "H", "--node", "Hall", "--mqtt-format", "zigbee2mqtt", "--mqtt-topic", "Hall alarm"
    )
    hearthwatch("discover", answers=["1"])
    assert names(running, "nodes") == ["Hall"]
    assert running.api.call("GET", "/v1/sirens/1")["node_id"] == 1


def test_a_siren_that_was_there_first_is_joined_to_its_node(broker, running, hearthwatch):
    siren = json.loads(hearthwatch("discover", "--json").stdout)["devices"][0]["siren"]
    hearthwatch("setup", "--home", "Home")
    running.api.call("POST", "/v1/homes/1/sirens", json=siren | {"name": "Old"})
    hearthwatch("discover", "--yes")
    assert [(s["name"], s["node_id"]) for s in running.api.items("/v1/homes/1/sirens")] == [("Old", 1)]


def test_a_home_assistant_that_is_down_hides_nothing_on_the_broker(broker, running, hearthwatch, monkeypatch):
    monkeypatch.setenv("HEARTHWATCH_HOME_ASSISTANT_URL", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("HEARTHWATCH_HOME_ASSISTANT_TOKEN", "a-secret-token")
    result = hearthwatch("discover", "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, len(found["devices"]), len(found["problems"])) == (1, 2, 1)
    assert "a-secret-token" not in result.output


def test_a_broker_that_is_down_is_not_an_empty_home(running, hearthwatch, monkeypatch):
    monkeypatch.setenv("HEARTHWATCH_MQTT_URL", Mosquitto.url_at(free_port()))
    result = hearthwatch("discover")
    assert result.exit_code == 1
    assert "cannot be reached" in result.output
    assert "No device was found" not in result.output
    assert PASSWORD not in result.output


def test_it_adds_from_home_assistant_once_and_never_prints_its_token(running, hearthwatch, monkeypatch):
    with StandInHomeAssistant() as hass:
        hass.areas = [{"area_id": "attic", "name": "Attic"}]
        hass.devices = [{"id": "d", "name": "Alarm\x1b[2J", "area_id": "attic"}]
        hass.entries = [{"entity_id": name, "device_id": "d"} for name in ("binary_sensor.a", "siren.a")]
        hass.set("binary_sensor.a", "off", device_class="smoke")
        hass.set("siren.a", "off")
        for name, value in hass.settings.items():
            monkeypatch.setenv(f"HEARTHWATCH_{name.upper()}", value)
        output = hearthwatch("discover", "--yes").output + hearthwatch("discover", "--yes", "--json").output

    assert TOKEN not in output
    assert "Attic\n  1 [x] Alarm [2J" in output
    assert names(running, "nodes") == ["Attic"]
    assert names(running, "sirens") == ["Attic: Alarm [2J"]
    assert running.api.call("GET", "/v1/sirens/1")["node_id"] == 1


DIRECT = FoundDevice(
    "0xab", "Zigbee2MQTT", None, "", ["smoke_detected"], {"mqtt": {"topic": "z/0xab"}}, None, "0xAB"
)
ENTITIES = {"home_assistant": {"entities": ["binary_sensor.smoke", "sensor.warmth"]}}
SIREN = {"preset": "home_assistant", "url": "http://127.0.0.1", "token": "a-secret", "entity": "siren.a"}
INDIRECT = FoundDevice("Smoke", "Home Assistant", "Attic", "", ["smoke_detected"], ENTITIES, SIREN, "0xab")


def test_a_device_that_is_reached_in_two_ways_is_offered_once():
    [offer] = make_offers(by_device([DIRECT, INDIRECT]), [], [])
    add_to_plan(plan := Plan(Part("home")), [offer])
    node, siren = plan.parts
    assert node.body == DIRECT.node | {"name": "Attic: 0xab"}
    assert siren.node is node
    assert "a-secret" not in json.dumps(offer.as_json())


@pytest.mark.parametrize(("entity", "watched"), [("binary_sensor.smoke", True), ("sensor.warmth", False)])
def test_it_is_watched_if_its_alarm_is_followed_in_either_way(entity, watched):
    node = {"id": 1, "name": "Attic", "home_assistant": {"entities": [entity]}}
    [offer] = make_offers(by_device([DIRECT, INDIRECT]), [node], [])
    assert bool(offer.stored_node) == watched


@pytest.mark.parametrize(
    ("sms_url", "fault"),
    [("", "no incoming webhook"), ("https://demo.twilio.com/welcome/sms/reply", "sample text")],
)
def test_doctor_checks_that_the_number_takes_replies(running, hearthwatch, twilio, sms_url, fault):
    twilio.sms_url = sms_url
    [line] = [line for line in hearthwatch("doctor").output.splitlines() if "Twilio:" in line]
    assert line.startswith("FAIL")
    assert fault in line


def test_alarms_behind_one_gateway_are_told_apart():
    def announced(name):
        mqtt = {"format": "entities", "topic": "gateway/status", "fields": {"smoke_detected": name}}
        return FoundDevice(name, "MQTT", senses=["smoke_detected"], node={"mqtt": mqtt})

    unreadable = [FoundDevice(name, "MQTT", senses=["gas"]) for name in "cd"]
    offers = make_offers(by_device([announced("a"), announced("b"), *unreadable]), [announced("a").node], [])
    assert [bool(offer.stored_node) for offer in offers] == [True, False, False, False]
    assert [bool(offer.obstacle) for offer in offers] == [False, False, True, True]


def test_a_node_is_named_for_its_room_unless_another_has_that_name(running, hearthwatch):
    hearthwatch("setup", "--home", "Home", "--node", "Loft")
    rooms = [("Hall", "smoke_detected"), ("Kitchen", "smoke_detected"), ("Kitchen", "gas"), ("Loft", "co")]
    devices = [
        FoundDevice(f"d{n}", "MQTT", room, senses=[sense], node={"mqtt": {"topic": f"t{n}"}})
        for n, (room, sense) in enumerate([*rooms, ("Shed", "gas"), ("Shed", "gas")])
    ]
    add_to_plan(plan := Plan(Part("home"), 1), make_offers(by_device(devices), [], []))
    store(plan, Client(running.url, running.api.admin_token))
    named = ["Hall", "Kitchen (smoke)", "Kitchen (gas)", "Loft (CO)", "Shed: d4", "Shed: d5"]
    assert names(running, "nodes") == ["Loft", *named]
