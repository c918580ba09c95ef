import json

import msgspec
import pytest

from app.devices.formats import FORMATS, templates, topics, translate
from app.devices.source import Source
from app.domain.node import Node

KITCHEN = {"ids": "a0b1c2", "name": "Kitchen", "sa": "Kitchen", "mdl": "esp32dev"}
ANNOUNCED = {
    "homeassistant/binary_sensor/kitchen/smoke/config": {
        "~": "kitchen",
        "dev_cla": "smoke",
        "stat_t": "~/binary_sensor/smoke_1/state",
        "avty_t": "~/status",
        "dev": KITCHEN,
    },
    "homeassistant/sensor/kitchen/air/config": {
        "dev_cla": "temperature",
        "unit_of_meas": "°F",
        "stat_t": "kitchen/sensor/air/state",
        "avty_t": "kitchen/status",
        "dev": KITCHEN,
    },
    "homeassistant/sensor/kitchen/a_chip/config": {
        "dev_cla": "temperature",
        "ent_cat": "diagnostic",
        "stat_t": "kitchen/sensor/chip/state",
        "dev": KITCHEN,
    },
    "homeassistant/binary_sensor/hearthwatch_1/fire/config": {
        "device_class": "smoke",
        "state_topic": "hearthwatch/1/state",
        "device": {"identifiers": ["hearthwatch_1"]},
    },
    "homeassistant/binary_sensor/0x1/smoke/config": {
        "device_class": "smoke",
        "state_topic": "zigbee2mqtt/Hall",
        "device": {"identifiers": ["zigbee2mqtt_0x1"]},
    },
    "homeassistant/device/boiler/config": {
        "dev": {"ids": ["b"], "name": "Boiler"},
        "stat_t": "boiler/state",
        "cmps": {
            "gas": {
                "p": "binary_sensor",
                "dev_cla": "gas",
                "val_tpl": "{{ value_json.g }}",
                "pl_on": 1,
                "pl_off": 0,
            },
            "co": {
                "p": "sensor",
                "name": "CO",
                "dev_cla": "carbon_monoxide",
                "val_tpl": "{{ value_json.c ** 2 }}",
            },
        },
    },
    "homeassistant/sensor/broken/config": [],
}


def discover(messages):
    messages = {topic: json.dumps(payload).encode() for topic, payload in messages.items()}
    return {found.name: found for each in FORMATS.values() for found in each.discover(messages)}


def read(setup, topic, payload):
    source = Source(**setup["mqtt"])
    assert topics(source)[topic] == "readings"
    payload = payload if type(payload) is bytes else json.dumps(payload).encode()
    [reading] = translate(msgspec.convert(setup, Node), source, topic, payload)
    return {**reading.values, **reading.status, **dict.fromkeys(reading.unreadable, "?")}


def mqtt(format, topic, **fields):
    return {"mqtt": {"format": format, "topic": topic, "fields": fields}}


def test_announced_devices_are_read_as_they_describe_themselves():
    found = discover(ANNOUNCED)
    kitchen = found["Kitchen"]

    assert sorted(found) == ["Boiler", "Boiler CO", "Kitchen"]
    assert (kitchen.room, kitchen.senses) == ("Kitchen", ["temperature", "smoke_detected"])
    assert topics(Source(**kitchen.node["mqtt"]))["kitchen/status"] == "will"
    assert read(kitchen.node, "kitchen/sensor/air/state", b"71.6") == {"temperature": 22}
    assert read(kitchen.node, "kitchen/binary_sensor/smoke_1/state", b"ON") == {"smoke_detected": 1}
    assert read(found["Boiler"].node, "boiler/state", {"g": 1}) == {"gas": 1}
    assert (found["Boiler CO"].senses, found["Boiler CO"].node) == (["co"], None)


@pytest.mark.parametrize(
    ("template", "yes", "no"),
    [
        ("{{ value_json.a['b c'][0] | upper }}", {"a": {"b c": ["on"]}}, {"a": {"b c": ["off"]}}),
        ("{{ 'ON' if value_json.a else 'OFF' }}", {"a": True}, {"a": 0}),
        ("{{ 'OFF' if value_json.a else 'ON' }}", {"a": False}, {"a": 1}),
        ("{{ 'ON' if value_json.get('a') | int != 0 else 'OFF' }}", {"a": 7}, {"a": 0}),
        ("{% if value in ['mild', 'heavy'] %}ON{% else %}OFF{% endif %}", b"heavy", b"none"),
    ],
)
def test_common_templates(template, yes, no):
    setup = mqtt("entities", "a", gas="a") | {"mapping": {"gas": templates.yes_or_no(template, "ON", "OFF")}}
    assert (read(setup, "a", yes), read(setup, "a", no)) == ({"gas": 1}, {"gas": 0})


@pytest.mark.parametrize(
    "template",
    [
        "{{ states('x') }}",
        "{{ 'ON' if value_json.a > 3 else 'OFF' }}",
        "{{ 'ON' if not value else 'OFF' }}",
        "ON",
    ],
)
def test_other_templates_are_not_guessed_at(template):
    assert templates.yes_or_no(template, "ON", "OFF") is None


@pytest.mark.parametrize(
    ("path", "payload", "meaning"),
    [
        ("113/0/Smoke_Alarm/Sensor_status", {"time": 1, "value": 2}, {"smoke_detected": 1}),
        ("113/0/Smoke_Alarm/Sensor_status", {"value": 254}, {"smoke_detected": "?"}),
        ("113/0/Smoke_Alarm/Alarm_status", {"value": 3}, {"test": 1}),
        ("113/0/Smoke_Alarm/Maintenance_status", {"time": 1}, {}),
        ("113/0/CO_Alarm/Maintenance_status", 5, {"fault": 0, "end_of_life": 1}),
        ("113/0/CO_Alarm/Test_status", 2, {"test": 0, "fault": 1}),
        ("notification/endpoint_0/CO_Alarm/Sensor_status", 2, {"carbon_monoxide": 1}),
        ("113/0/Heat_Alarm/Heat_sensor_status", 2, {"heat": 1}),
        ("113/0/Heat_Alarm/Heat_sensor_status", 6, {"heat": 0}),
        ("113/0/Gas_Alarm/Combustible_gas_status", 2, {"gas": 1}),
        ("128/0/level", {"value": 9}, {"battery": 9}),
        ("status", {"value": False, "status": "Dead"}, {"fault": 1}),
    ],
)
def test_zwave(path, payload, meaning):
    found = discover({"zwave/Utility/Alarm/113/0/Smoke_Alarm/Sensor_status": {"value": 0}})["Alarm"]
    assert (found.room, read(found.node, f"zwave/Utility/Alarm/{path}", payload)) == ("Utility", meaning)


def test_a_shelly_smoke_alarm_may_sleep_and_a_gas_alarm_may_not(radio):
    found = discover({"shellyplussmoke-a1/online": False, "shellies/shellygas-b2/sensor/gas": "none"})
    smoke, gas = (
        radio.add(name, **found[name].node["mqtt"]) for name in ("shellyplussmoke-a1", "shellygas-b2")
    )
    radio.sends("shellyplussmoke-a1/events/rpc", {"params": {"smoke:0": {"alarm": False}}})
    radio.sends("shellies/shellygas-b2/sensor/gas", "test")
    radio.sends("shellyplussmoke-a1/online", "false")
    radio.sends("shellies/shellygas-b2/online", "false")
    assert [bool(status(radio, node)["problems"]) for node in (smoke, gas)] == [False, True]

    radio.sends("shellyplussmoke-a1/status/smoke:0", {"id": 0, "alarm": True, "mute": False})
    radio.sends("shellies/shellygas-b2/sensor/gas", "mild")
    assert [status(radio, node)["state"] for node in (smoke, gas)] == ["alarm", "alarm"]


def status(radio, node):
    return radio.home.api.call("GET", node.path)


def test_tasmota_is_found_with_its_particles_and_humidity():
    sent = {"PMS5003": {"CF2.5": 9, "PM2.5": 8}, "AM2301": {"Temperature": 20, "Humidity": 40}}
    config = {"dn": "Den", "ft": "%topic%/%prefix%/", "t": "den", "tp": ["cmnd", "stat", "tele"]}
    found = discover({"tasmota/discovery/A1/config": config, "tasmota/discovery/A1/sensors": {"sn": sent}})
    assert read(found["Den"].node, "den/tele/SENSOR", sent) == {"temperature": 20, "humidity": 40, "pm25": 8}


def test_tasmota_spells_an_sps30s_particles_differently():
    sent = {"SPS30": {"PM1_0": 5.5, "PM2_5": 8.5, "NCPM2_5": 40}}
    assert read(mqtt("tasmota", "den"), "tele/den/SENSOR", sent) == {"pm25": 8.5}


def test_the_worst_of_tasmotas_channels_is_judged():
    setup = mqtt("tasmota", "two") | {"kind": "circuit"}
    assert read(setup, "tele/two/SENSOR", {"ENERGY": {"Current": [0.2, 40]}}) == {"current": 40}


def test_esphome_is_heard_by_the_slug_of_a_name():
    setup = mqtt("esphome", "hall", smoke_detected="Smoke Detector")
    assert read(setup, "hall/binary_sensor/smoke_detector/state", b"ON") == {"smoke_detected": 1}


def test_airgradient_needs_no_mapping():
    topic, sent = "airgradient/readings/ecda3b", {"pm02": 7, "atmp": 25.5, "rhum": 43, "rco2": 447}
    node = discover({topic: sent})["AirGradient ecda3b"].node
    assert read(node, topic, sent) == {"pm25": 7, "temperature": 25.5, "humidity": 43}


def test_a_mapping_adds_to_what_a_zigbee_device_says():
    setup = mqtt("zigbee2mqtt", "z/a") | {"mapping": {"heat": {"path": "odd", "yes": [7]}}}
    assert read(setup, "z/a", {"smoke": True, "odd": 7}) == {"smoke_detected": 1, "heat": 1}
