"""A made-up home, as Zigbee2MQTT lists it: a smoke alarm that can sound, a gas alarm and a lamp."""


def _binary(name, access=1, on=True, off=False):
    return {
        "type": "binary",
        "name": name,
        "property": name,
        "access": access,
        "value_on": on,
        "value_off": off,
    }


def _device(number, name, *exposes):
    definition = {"vendor": "Made-up", "model": f"M{number}", "description": name, "exposes": exposes}
    return {
        "ieee_address": f"0x{number:016x}",
        "friendly_name": name,
        "type": "EndDevice",
        "definition": definition,
    }


_WARNING = {
    "type": "composite",
    "name": "warning",
    "property": "warning",
    "access": 2,
    "features": [
        {"type": "enum", "name": "mode", "property": "mode", "access": 2, "values": ["stop", "fire"]},
        {"type": "numeric", "name": "duration", "property": "duration", "access": 2},
    ],
}
DEVICES = [
    _device(1, "Hall alarm", _binary("smoke"), _binary("test"), _WARNING),
    _device(2, "Kitchen gas", _binary("gas")),
    _device(3, "Porch lamp", _binary("state", 7, "ON", "OFF")),
]
