import json

import pytest

from app.channels.zigbee import zigbee_siren
from app.devices.formats import FORMATS
from app.devices.source import Source
from app.domain.node import Node
from tests.support.public_data import public_data

ZIGBEE = FORMATS["zigbee2mqtt"]
LIST, HALL = "zigbee2mqtt/bridge/devices", "zigbee2mqtt/Hall"


def expose(type, name, access=1, **more):
    return {"type": type, "name": name, "property": name, "access": access, **more}


def device(description, *exposes, name="Hall", **more):
    definition = {"vendor": "Acme", "model": "A1", "description": description, "exposes": exposes}
    return {"friendly_name": name, "ieee_address": "0x01", "definition": definition, **more}


def listed(*devices):
    return json.dumps([{"friendly_name": "Coordinator", "definition": None}, *devices])


def read(sent, *devices):
    source = ZIGBEE.describe(Source(HALL, "zigbee2mqtt"), LIST, listed(*devices).encode())
    return ZIGBEE.translate(Node(), source, HALL, json.dumps(sent).encode())[0]


ALARM = expose("binary", "alarm", value_on=True, value_off=False)
SMOKE_AND_CO = device(
    "Smoke & CO alarm",
    expose("binary", "smoke"),
    expose("numeric", "smoke_level", unit=""),
    expose("enum", "smoke_unit", values=["dB/m", "%ft OBS"]),
    expose("numeric", "co", unit="ppm"),
    expose("numeric", "temperature", unit="°C"),
)


@pytest.mark.parametrize(
    ("described", "sent", "values"),
    [
        (device("Heat alarm", ALARM), {"alarm": True}, {"heat": 1}),
        (device("Door sensor", ALARM), {"alarm": True}, {}),
        (device("Fire siren", ALARM | {"access": 3}), {"alarm": True}, {}),
        (device("", expose("binary", "gas", value_on=False, value_off=True)), {"gas": False}, {"gas": 1}),
        (
            device("", expose("binary", "gas", value_on="leak", value_off="tight")),
            {"gas": "tight"},
            {"gas": 0},
        ),
        (device("", expose("numeric", "gas", unit="%LEL")), {"gas": 1}, {"gas": 0}),
        (device("", expose("numeric", "gas", unit="%LEL")), {"gas": 12}, {"gas": 1}),
        (device("Gas meter", expose("numeric", "gas", unit="m³")), {"gas": 1}, {}),
        (SMOKE_AND_CO, {"smoke_level": "0.10", "smoke_unit": "dB/m"}, {"smoke": 2.2763}),
        (SMOKE_AND_CO, {"smoke_level": 1, "smoke_unit": "%ft OBS"}, {"smoke": 3.2436}),
    ],
)
def test_a_key_means_what_its_definition_says(described, sent, values):
    reading = read(sent, described)
    assert (reading.values, reading.faults) == (values, ())


def test_what_is_not_understood_is_never_a_no():
    assert read({"smoke": False, "smoke_state": "unknown"}).unreadable == ("smoke_detected",)
    assert read({"smoke_level": 2, "smoke_unit": None}, SMOKE_AND_CO).unreadable == ("smoke",)


def test_the_common_keys_need_no_list():
    assert read({"smoke_sensor_state": "alarm"}).values == {"smoke_detected": 1}
    assert read({"carbon_monoxide": False, "smoke": "alarm"}).values["smoke_detected"] == 1
    assert read({"smoke": False, "fault_alarm": True}).status == {"fault": 1}
    assert read({"smoke": True, "self_test": "checking"}).status["test"] == 1
    assert read({"smoke": False, "self_test": "Check failure"}).status["fault"] == 1


def test_discovery_offers_alarms_by_room_under_any_base_topic():
    devices = listed(
        device("Heat alarm", ALARM, name="kitchen/heat"),
        device("Gas alarm", ALARM, name="0x02") | {"description": "In the boiler room"},
        device("Gas alarm", ALARM, name="Spare", disabled=True),
        device("Door sensor", ALARM, name="Door"),
        device("Siren", expose("binary", "smoke"), name="Sounder"),
    )
    found = ZIGBEE.discover({"home/z/bridge/devices": devices.encode(), "x/bridge/devices": b"{"})
    assert [(each.room, each.senses, each.node["mqtt"]["topic"]) for each in found] == [
        ("Kitchen", ["heat"], "home/z/kitchen/heat"),
        ("Boiler room", ["gas"], "home/z/0x02"),
    ]


def test_the_list_is_known_for_a_message_that_waited_through_a_restart(radio, home, mosquitto):
    mosquitto.publish("home/z/bridge/devices", listed(device("Heat alarm", ALARM, name="a/b")), retain=True)
    radio.add("Hall", "zigbee2mqtt", "home/z/a/b")
    radio.restart_server(lambda: mosquitto.publish("home/z/a/b", {"alarm": True}))
    assert home.siren.is_on


def test_a_changed_list_is_followed(radio, home):
    radio.add("Hall", "zigbee2mqtt", HALL)
    radio.sends(LIST, listed(device("Siren", ALARM | {"access": 3})), retain=True)
    radio.sends(HALL, {"alarm": True})
    assert not home.incidents
    radio.sends(LIST, listed(device("Heat alarm", ALARM)), retain=True)
    radio.sends(HALL, {"alarm": True})
    assert home.siren.is_on


def test_a_smoke_figure_is_judged_with_the_co_that_stands(radio, home):
    radio.add("Hall", "zigbee2mqtt", HALL)
    radio.sends(LIST, listed(SMOKE_AND_CO), retain=True)
    air = {"smoke": False, "smoke_level": 0, "smoke_unit": "dB/m", "co": 0, "temperature": 21}
    radio.sends(HALL, air)
    radio.sends(HALL, air | {"co": 20})
    home.server.wait(1000)
    for level in 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4:
        radio.sends(HALL, air | {"co": 20, "smoke_level": level})
        home.server.wait(10)
    assert home.siren.is_on and any("with carbon monoxide" in event for event in home.timeline)


def test_a_meter_that_its_own_power_contradicts_has_a_fault(radio, home):
    plug = radio.add("Plug", "zigbee2mqtt", HALL, kind="circuit", rated_current=16, nominal_voltage=230)
    for current in 336, 337, 335:
        radio.sends(HALL, {"current": current, "power": 80, "voltage": 241})
        home.server.wait(60)
    assert not home.incidents and home.owner.told("own power")
    home.api.call("PATCH", plug.path, json={"units": {"current": "mA"}})
    radio.sends(HALL, {"current": 336, "power": 80, "voltage": 241})
    assert plug.state == "clear"


@pytest.mark.slow
def test_every_real_alarm_and_trouble_is_heard(radio, home):
    rows = [json.loads(line) for line in (public_data("zigbee") / "alarms.jsonl").read_text().splitlines()]
    cases = [
        (row, *case)
        for row in rows
        for case in [
            *((each["change"], each["kind"]) for each in row["alarms"]),
            *((change, None) for change in row["troubles"]),
        ]
    ]
    names = [f"N{number:03}" for number in range(len(cases))]
    devices = [
        {"friendly_name": name, "definition": case[0]["definition"]}
        for name, case in zip(names, cases, strict=True)
    ]
    radio.mosquitto.publish(LIST, listed(*devices), retain=True)
    homes = [home.api.call("POST", "/v1/homes", json={"name": name})["id"] for name in names]
    nodes = [
        home.api.call(
            "POST",
            f"/v1/homes/{home_id}/nodes",
            json={"name": name, "mqtt": {"format": "zigbee2mqtt", "topic": name}},
        )["id"]
        for home_id, name in zip(homes, names, strict=True)
    ]
    radio.subscribed()
    for changed in False, True:
        for name, (row, change, _) in zip(names, cases, strict=True):
            radio.mosquitto.publish(f"zigbee2mqtt/{name}", row["quiet"] | (change if changed else {}))
        radio.caught_up()
        for home_id, node_id, (row, change, kind) in zip(homes, nodes, cases, strict=True):
            node, case = home.api.call("GET", f"/v1/nodes/{node_id}"), (row["definition"]["model"], change)
            if not changed:
                assert node["state"] == "clear", case
                continue
            incidents = home.api.call("GET", f"/v1/homes/{home_id}/incidents")["items"]
            assert [each["kind"] for each in incidents] == [kind] * bool(kind), case
            assert kind or home.api.call("GET", f"/v1/homes/{home_id}")["problems"], case


def test_each_siren_that_can_be_sounded_is_offered():
    rows = [json.loads(line) for line in (public_data("zigbee") / "sirens.jsonl").read_text().splitlines()]
    devices = [{"friendly_name": str(n), "definition": row["definition"]} for n, row in enumerate(rows)]
    found = ZIGBEE.discover({LIST: listed(*devices).encode()})
    bodies = [zigbee_siren(row["definition"], f"zigbee2mqtt/{n}") for n, row in enumerate(rows)]
    assert [each.siren for each in found if each.siren] == list(filter(None, bodies)) != []
