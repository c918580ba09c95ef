"""Both directions, against the real Home Assistant. The script `real-home-assistant` installs and runs it."""

import asyncio
import os

import pytest

from app.demo.standin import wait_for
from app.devices.home_assistant import HomeAssistantError, discover
from app.devices.home_assistant.connection import connect
from app.settings import Settings
from tests.support.home_assistant import StandInHomeAssistant
from tests.support.mosquitto import Mosquitto
from tests.support.real_home_assistant import RealHomeAssistant

EXECUTABLE = os.environ.get("HASS_EXECUTABLE")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.server,
    pytest.mark.real_time,
    pytest.mark.skipif(
        not EXECUTABLE, reason="HASS_EXECUTABLE is not set: run tests/devices/real-home-assistant"
    ),
]


@pytest.fixture(scope="module")
def mosquitto():
    with Mosquitto() as running:
        yield running


@pytest.fixture(scope="module")
def hass(tmp_path_factory, mosquitto):
    real = RealHomeAssistant(EXECUTABLE, tmp_path_factory.mktemp("hass"))
    try:
        real.start()
        real.join(mosquitto)
        yield real
    finally:
        real.stop()


@pytest.fixture
def server(hass, start_server, mosquitto):
    return start_server(mqtt_url=mosquitto.url, **hass.settings)


def announce(hass, mosquitto, component, key, state, device, **config):
    """Give Home Assistant a device in the Landing area, and return its entity's id."""
    about = {"identifiers": [device], "name": device, "suggested_area": "Landing"}
    config |= {"name": key, "unique_id": key, "state_topic": f"things/{key}", "device": about}
    mosquitto.publish(f"things/{key}", state, retain=True)
    mosquitto.publish(f"homeassistant/{component}/{key}/config", config, retain=True)
    entity = hass.entity(key)
    wait_for(lambda: hass.state(entity) not in (None, "unknown", "unavailable"))
    return entity


def test_the_stand_in_says_what_the_real_one_says(hass):
    def without_times(value):
        if type(value) is not dict:
            return value
        varies = {k: float for k in value if k == "lc"} | {k: "" for k in value if k == "c" and "s" in value}
        return {key: without_times(each) for key, each in value.items()} | varies

    async def conversation(other):
        other.set("sensor.compared", "1", device_class="pm25")
        async with connect(Settings(**other.settings)) as connection:
            await connection.subscribe(["sensor.compared", "sensor.added"])
            events = [await connection.next_event()]
            other.set("sensor.compared", "2", device_class="pm25", unit_of_measurement="ppm")
            other.set("sensor.added", "3", device_class="pm25")
            other.remove("sensor.compared")
            events += [await connection.next_event() for _ in range(3)]
        events[1]["event"]["c"]["sensor.compared"]["+"]["a"].pop("device_class", None)
        return list(map(without_times, events))

    with StandInHomeAssistant() as stand_in:
        assert asyncio.run(conversation(stand_in)) == asyncio.run(conversation(hass))
    with pytest.raises(HomeAssistantError, match="refused the token"):
        asyncio.run(discover(Settings(**hass.settings | {"home_assistant_token": "wrong"})))


def test_a_discovered_alarm_sounds_a_discovered_siren(hass, mosquitto, home):
    smoke = announce(hass, mosquitto, "binary_sensor", "smoke", "OFF", "Alarm", device_class="smoke")
    degrees = {"device_class": "temperature", "unit_of_measurement": "°F"}
    warmth = announce(hass, mosquitto, "sensor", "warmth", "68", "Alarm", **degrees)
    horn = {"command_topic": "things/horn", "command_template": "{{ value }}"}
    siren = announce(hass, mosquitto, "siren", "horn", "OFF", "Horn", **horn)
    hass.entity(f"hearthwatch_{home.id}_fire")
    alarm, horn = asyncio.run(discover(home.server.settings))
    assert (alarm.room, alarm.node) == ("Landing", {"home_assistant": {"entities": [smoke, warmth]}})
    home.api.post(f"{home.path}/sirens", name=horn.name, **horn.siren)
    node = home.add_node(alarm.room, **alarm.node)
    wait_for(lambda: node.state == "clear")
    assert home.api.call("GET", node.path)["values"] == {
        "temperature": pytest.approx(20),
        "smoke_detected": 0,
    }
    mosquitto.publish("things/smoke", "None")
    wait_for(lambda: node.state == "unknown")
    mosquitto.publish("things/smoke", "ON")
    wait_for(lambda: home.siren.is_on and hass.state(siren) == "on")


def test_it_shows_our_rooms_and_its_buttons_answer(hass, home):
    keys = "fire", f"node_{home.kitchen.id}", "ack", "hush"
    fire, kitchen, ack, hush = (hass.entity(f"hearthwatch_{home.id}_{key}") for key in keys)
    home.kitchen.reports(for_seconds=15)
    wait_for(lambda: hass.state(kitchen) == "clear", timeout=20)
    echo = home.add_node("Echo", home_assistant={"entities": [fire]})
    home.kitchen.smoulders()
    wait_for(lambda: (hass.state(fire), hass.state(kitchen)) == ("on", "alarm"))
    assert hass.rest("GET", f"states/{kitchen}")["attributes"]["reason"]
    hass.rest("POST", "services/button/press", entity_id=ack)
    wait_for(lambda: any("Acknowledged by Home Assistant" in line for line in home.timeline))
    assert home.siren.is_on
    hass.rest("POST", "services/button/press", entity_id=hush)
    wait_for(lambda: home.siren.is_off)
    wait_for(lambda: '"on"' in (home.api.call("GET", echo.path)["last_message"] or ""))
    assert echo.state == "unknown"


def test_a_yes_that_began_during_its_restart_alarms(hass, mosquitto, home):
    gas = announce(hass, mosquitto, "binary_sensor", "gas", "OFF", "Sniffer", device_class="gas")
    node = home.add_node("Cellar", home_assistant={"entities": [gas]})
    wait_for(lambda: node.state == "clear")
    hass.stop()
    wait_for(lambda: "Home Assistant is not connected" in str(home.problems))
    mosquitto.publish("things/gas", "ON", retain=True)
    hass.start()
    wait_for(lambda: home.siren.is_on, timeout=60)
    assert "Home Assistant is not connected" not in str(home.problems)


@pytest.mark.parametrize(("afterwards", "state"), [("off", "clear"), ("unavailable", "alarm")])
def test_its_history_tells_of_a_yes_that_came_and_went_unheard(hass, home, afterwards, state):
    smoke = f"binary_sensor.later_{afterwards}"
    hass.set(smoke, "off", device_class="smoke")
    node = home.add_node("Loft", home_assistant={"entities": [smoke]})
    wait_for(lambda: node.state == "clear")
    home.server.stop()
    for word in "on", afterwards:
        hass.set(smoke, word, device_class="smoke")
    home.server.start()
    wait_for(lambda: home.owner.told("FIRE in Loft"), timeout=60)
    assert node.state == state


def test_its_button_snoozes_a_room(hass, home):
    kitchen, snooze = (
        hass.entity(f"hearthwatch_{home.id}_{k}_{home.kitchen.id}") for k in ("node", "snooze")
    )
    home.kitchen.reports(for_seconds=15)
    wait_for(lambda: hass.state(kitchen) == "clear", timeout=20)
    hass.rest("POST", "services/button/press", entity_id=snooze)
    wait_for(lambda: hass.rest("GET", f"states/{kitchen}")["attributes"].get("snoozed_until"), timeout=20)
