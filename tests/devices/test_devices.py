import pytest

from app.demo.standin import wait_for

HALL = "zigbee2mqtt/Hall alarm"
QUIET = {"smoke": False, "test": False, "battery": 90}
SMOKE = QUIET | {"smoke": True}


@pytest.mark.parametrize(
    ("format", "topic", "fields", "on", "payload"),
    [
        ("json", "home/attic", {}, "home/attic", {"smoke": 20}),
        ("esphome", "attic", {}, "attic/sensor/smoke/state", "20.0"),
        ("esphome", "attic", {"co": "mq7"}, "attic/sensor/mq7/state", "400"),
        ("esphome", "attic", {}, "attic/binary_sensor/smoke/state", "ON"),
        ("tasmota", "attic", {}, "tele/attic/SENSOR", {"DS18B20": {"Temperature": 160}, "TempUnit": "F"}),
        ("zigbee2mqtt", HALL, {}, HALL, SMOKE),
    ],
)
def test_each_format_raises_an_alarm(radio, home, format, topic, fields, on, payload):
    radio.add("Attic", format, topic, fields)
    for _ in range(2):
        home.server.wait(5)
        radio.sends(on, payload)
    assert home.siren.is_on and len(home.owner.told("Attic")) == 1


def test_an_old_retained_value_opens_no_incident_after_a_restart(radio, home):
    attic = radio.add("Attic", "json", "attic")
    radio.sends("attic", [{"smoke": 20}, {"smoke": 21}], retain=True)
    radio.sends("attic", {"smoke": 0})
    home.admin("close")
    radio.restart_server()
    home.server.wait(170)
    assert len(home.incidents) == 1 and len(attic.readings) == 3 and home.siren.is_off


def test_an_old_retained_yes_opens_no_incident_after_a_restart(radio, home):
    radio.add("Landing", "zigbee2mqtt", HALL)
    radio.sends(HALL, SMOKE, retain=True)
    radio.sends(HALL, QUIET)
    home.server.wait(135)
    radio.subscribed()
    assert home.siren.is_off
    radio.restart_server()
    assert len(home.incidents) == 1 and home.siren.is_off


def test_a_yes_that_came_while_the_server_was_away_alarms_each_time(radio, home, mosquitto):
    topic = "attic/binary_sensor/smoke/state"
    radio.add("Attic", "esphome", "attic")
    for count in (1, 2):
        radio.sends(topic, "OFF", retain=True)
        home.server.wait(135)
        assert home.siren.is_off
        radio.restart_server(lambda: mosquitto.publish(topic, "ON", retain=True))
        assert home.siren.is_on and len(home.incidents) == count


def test_a_retained_yes_alarms_when_first_seen_but_not_after_it_is_closed(radio, home, mosquitto):
    mosquitto.publish(HALL, SMOKE, retain=True)
    radio.add("Landing", "zigbee2mqtt", HALL)
    assert home.siren.is_on
    home.admin("close")
    radio.restart_server()
    assert len(home.incidents) == 1


def test_a_missed_yes_counts_when_the_bridge_repeats_it(radio, home, mosquitto):
    radio.add("Landing", "zigbee2mqtt", HALL)
    radio.sends(HALL, QUIET)
    radio.restart_server(lambda: mosquitto.publish(HALL, SMOKE))
    radio.sends("zigbee2mqtt/bridge/state", {"state": "online"})
    radio.sends(HALL, SMOKE)
    assert home.siren.is_on


def test_a_cached_yes_does_not_reopen_a_closed_incident_but_a_new_one_does(radio, home):
    radio.add("Landing", "zigbee2mqtt", HALL)
    radio.sends(HALL, SMOKE)
    home.admin("close")
    radio.sends(HALL, SMOKE | {"battery": 89})
    home.server.wait(7200, step=3600)
    radio.sends("zigbee2mqtt/bridge/state", {"state": "online"})
    radio.sends(HALL, SMOKE | {"battery": 89})
    assert len(home.incidents) == 1

    radio.sends(HALL, QUIET)
    radio.sends(HALL, SMOKE)
    assert len(home.incidents) == 2


def test_a_cached_yes_is_not_ignored_for_good(radio, home):
    radio.add("Landing", "zigbee2mqtt", HALL)
    radio.sends(HALL, SMOKE)
    home.admin("close")
    home.server.wait(3700, step=3700)
    radio.sends(HALL, SMOKE)
    assert home.siren.is_on


def test_a_self_test_is_quiet_and_hides_no_fire(radio, home):
    radio.add("Landing", "zigbee2mqtt", HALL)
    radio.sends(HALL, SMOKE | {"test": True})
    assert not home.incidents
    radio.sends(HALL, SMOKE)
    assert home.siren.is_on


def test_a_cached_number_confirms_no_glitch(radio, home):
    radio.add("Landing", "zigbee2mqtt", HALL)
    for co, battery in ((400, 90), (400, 89), (0, 89)):
        home.server.wait(5)
        radio.sends(HALL, {"co": co, "battery": battery})
    assert not home.incidents


def test_a_slow_esphome_sensor_gets_time_to_take_back_a_glitch(radio, home):
    radio.add("Attic", "esphome", "attic")
    for temperature in (20, 20, 85, 20):
        radio.sends("attic/sensor/temperature/state", temperature)
        for _ in range(6):
            radio.sends("attic/sensor/co/state", 0)
            home.server.wait(10)
    assert not home.incidents


def test_a_last_will_is_a_trouble_until_the_node_is_back(radio, home, mosquitto):
    radio.add("Attic", "tasmota", "attic")
    device = mosquitto.connect(will=("tele/attic/LWT", "Offline"))
    device.loop_stop()
    device.socket().close()
    wait_for(lambda: home.owner.told("Attic node is offline"))
    radio.sends("tele/attic/LWT", "Online", retain=True)
    assert not any("Attic" in problem for problem in home.problems)


def test_a_dead_bridge_is_a_trouble(radio, home):
    radio.add("Landing", "zigbee2mqtt", HALL)
    radio.sends("zigbee2mqtt/bridge/state", {"state": "offline"})
    assert home.owner.told("Zigbee2MQTT is offline")


def test_a_mapping_can_be_changed_and_removed_while_running(radio, home):
    attic = radio.add("Attic", "json", "old")
    for mqtt in ({"topic": "new"}, None):
        home.api.call("PATCH", attic.path, json={"mqtt": mqtt})
        radio.subscribed()
        radio.sends("old", {"co": 1})
        radio.sends("new", {"co": 2})
    assert [reading["co"] for reading in attic.readings] == [2]


def test_a_fault_that_began_while_nobody_listened_is_told(radio, home, mosquitto):
    radio.add("Landing", "zigbee2mqtt", HALL)
    radio.sends(HALL, QUIET, retain=True)
    radio.restart_server(lambda: mosquitto.publish(HALL, QUIET | {"fault": True}, retain=True))
    wait_for(lambda: home.server.wait(5) or home.owner.told("Landing"))
