from tests.devices.test_announced import ANNOUNCED, discover, status

ALARM = "zwave/Utility/Alarm"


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
