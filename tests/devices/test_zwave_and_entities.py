import asyncio

import pytest

from app.demo.standin import wait_for
from app.devices import home_assistant
from app.devices.discovery import by_device
from app.settings import Settings
from tests.devices.test_announced import ANNOUNCED, discover, status
from tests.support.home_assistant import StandInHomeAssistant

ALARM = "zwave/Utility/Alarm"
GATEWAY = "zwave/_CLIENTS/ZWAVE_GATEWAY-zwave-js-ui/status"
ANNOUNCED_AS = "zwavejs2mqtt_0xc16d02a3_node5"


def test_a_zwave_test_is_no_alarm_and_hides_none(radio):
    node = radio.add("Utility", "zwave", ALARM)
    radio.sends(f"{ALARM}/113/0/Smoke_Alarm/Sensor_status", {"value": 0})
    radio.sends(f"{ALARM}/113/0/Smoke_Alarm/Alarm_status", {"value": 3})
    assert status(radio, node)["state"] != "alarm"

    radio.sends(f"{ALARM}/113/0/Smoke_Alarm/Sensor_status", {"value": 2})
    assert status(radio, node)["state"] == "alarm"


def test_a_fault_stands_until_its_own_topic_mends_it(radio):
    node = radio.add("Utility", "zwave", f"{ALARM}/113/0/Smoke_Alarm/Sensor_status")
    radio.sends(f"{ALARM}/113/0/Smoke_Alarm/Sensor_status", {"value": 0})
    radio.sends(f"{ALARM}/113/0/Smoke_Alarm/Dust_in_device_status", {"value": 8})
    radio.sends(f"{ALARM}/status", {"value": True, "status": "Awake"})
    assert status(radio, node)["state"] == "unknown"

    radio.sends(f"{ALARM}/113/0/Smoke_Alarm/Dust_in_device_status", {"value": 0})
    assert status(radio, node)["state"] == "clear"


def test_an_announced_device_is_added_as_found_and_raises_an_alarm(radio):
    node = radio.home.add_node("Galley", **discover(ANNOUNCED)["Kitchen"].node)
    radio.subscribed()
    radio.sends("kitchen/sensor/air/state", "71.6")
    radio.sends("kitchen/binary_sensor/smoke_1/state", "ON")

    assert (status(radio, node)["state"], status(radio, node)["values"]["temperature"]) == ("alarm", 22)


@pytest.mark.parametrize(
    ("topic", "dead", "alive"),
    [
        (f"{ALARM}/status", "false", "true"),
        (f"{ALARM}/status", {"value": False}, {"value": True}),
        (GATEWAY, {"value": False}, {"value": True, "time": 1}),
        ("zwave/driver/status", "false", "true"),
    ],
)
def test_a_dead_zwave_node_gateway_or_stick_is_told_of(radio, home, topic, dead, alive):
    node = radio.add("Utility", "zwave", ALARM)
    radio.sends(f"{ALARM}/113/0/Smoke_Alarm/Sensor_status", {"value": 0})
    radio.sends(topic, dead)
    assert status(radio, node)["problems"] and home.owner.told("Utility")
    radio.sends(topic, alive)
    assert not status(radio, node)["problems"]


@pytest.mark.parametrize("driver_runs", [True, False])
def test_a_renamed_gateways_old_will_is_no_trouble_and_hides_none(radio, home, mosquitto, driver_runs):
    mosquitto.publish("zwave/_CLIENTS/ZWAVE_GATEWAY-before/status", {"value": False}, retain=True)
    mosquitto.publish(GATEWAY, {"value": True}, retain=True)
    mosquitto.publish("zwave/_CLIENTS/ZWAVE_GATEWAY-earlier/status", {"value": False}, retain=True)
    mosquitto.publish("zwave/driver/status", str(driver_runs).lower(), retain=True)
    radio.add("Utility", "zwave", ALARM)
    radio.subscribed()
    assert (
        bool(home.owner.told("Utility")) == ("Utility node is offline" in str(home.problems)) != driver_runs
    )


def test_a_gateway_that_died_before_we_listened_is_told_of(radio, home, mosquitto):
    mosquitto.publish(f"home/{GATEWAY}", {"value": False}, retain=True)
    radio.add("Utility", "zwave", f"home/{ALARM}")
    wait_for(lambda: home.owner.told("Utility node is offline"))


@pytest.mark.parametrize("known_as", [["zwave_js", "3245146787-5"], ["mqtt", ANNOUNCED_AS]])
def test_a_zwave_device_that_is_also_in_home_assistant_is_offered_once(known_as):
    topic = f"{ALARM}/113/0/Smoke_Alarm/Sensor_status"
    config = {"state_topic": topic, "device": {"identifiers": [ANNOUNCED_AS]}}
    direct = discover({topic: {"value": 0}, "homeassistant/sensor/Utility-Alarm/smoke/config": config})
    with StandInHomeAssistant() as hass:
        for name, identifier in ("Same", known_as), ("Other", ["zwave_js", "3245146787-6"]):
            hass.set(f"binary_sensor.{name}", "off", device_class="smoke")
            hass.entries.append({"entity_id": f"binary_sensor.{name}", "device_id": name})
            hass.devices.append({"id": name, "name": name, "identifiers": [identifier]})
        indirect = asyncio.run(home_assistant.discover(Settings(**hass.settings)))
    devices = by_device([*direct.values(), *indirect])
    assert [[way.name for way in ways] for ways in devices] == [["Alarm", "Same"], ["Other"]]
