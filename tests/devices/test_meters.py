import pytest

RATING = {"kind": "circuit", "rated_current": 16, "nominal_voltage": 230}


def meters(node):
    return [(r["voltage"], r["current"], r["cable_temperature"]) for r in node.readings]


@pytest.mark.parametrize(
    ("format", "topic", "fields", "payload", "cable"),
    [
        ("shelly", "em/status/em1:0", None, {"voltage": 231, "current": 4.5, "act_power": 990}, None),
        (
            "shelly",
            "plug/status/switch:0",
            None,
            {"voltage": 231, "current": 4.5, "temperature": {"tC": 80}},
            None,
        ),
        (
            "shelly",
            "em/status/em:0",
            {"voltage": "b_voltage", "current": "b_current"},
            {"b_voltage": 231, "b_current": 4.5},
            None,
        ),
        (
            "tasmota",
            "tele/pow/SENSOR",
            None,
            {"ENERGY": {"Voltage": 231, "Current": 4.5}, "DS18B20": {"Temperature": 86}, "TempUnit": "F"},
            30,
        ),
        (
            "tasmota",
            "tele/two/SENSOR",
            {"current": "ENERGY.Current.1"},
            {"ENERGY": {"Voltage": 231, "Current": [0, 4.5]}},
            None,
        ),
        ("zigbee2mqtt", "zigbee2mqtt/plug", None, {"voltage": 231, "current": 4.5, "state": "ON"}, None),
        ("json", "own/meter", None, {"voltage": 231, "current": 4.5, "cable_temperature": 30}, 30),
    ],
)
def test_a_meters_message_is_read(radio, format, topic, fields, payload, cable):
    node = radio.add("Sockets", format, topic, fields, **RATING)
    radio.sends(topic, payload)

    assert meters(node) == [(231, 4.5, cable)]


def test_a_first_generation_shelly_gives_its_power_until_it_shows_a_current(radio):
    node = radio.add("Sockets", "shelly", "shellies/em/emeter/0", **RATING)
    for name, value in (("voltage", "231.5"), ("power", "-2300"), ("current", "11"), ("power", "2300")):
        radio.sends(f"shellies/em/emeter/0/{name}", value)

    assert meters(node) == [(231.5, None, None), (None, 10, None), (None, 11, None)]


def test_a_shellys_last_will_marks_it_offline(home, radio):
    radio.add("Sockets", "shelly", "em/status/em1:0", **RATING)
    radio.sends("em/online", "false")

    assert home.problems == ["The Sockets node is offline."]


def test_leakage_from_esphome_alarms(home, radio):
    radio.add("Sockets", "esphome", "panel", **RATING)
    for name, value in (("uptime", "60"), ("leakage", "450"), ("leakage", "460")):
        home.server.time.skipped += 10
        radio.sends(f"panel/sensor/{name}/state", value)

    assert home.incident["kind"] == "electrical"
