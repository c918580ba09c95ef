"""Z-Wave JS UI's MQTT gateway. The codes are those of Z-Wave's Notification command class."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from app.devices.formats.base import Role
from app.devices.formats.mapped import MappedFormat, json_object, senses
from app.devices.found import FoundDevice
from app.devices.source import Source
from app.domain.sensors import DETECTORS
from app.ingest.mapping import Rule


def _when(field: str, *yes: int, no: tuple[int, ...] = ()) -> Rule:
    return Rule(field, "value", yes=yes, no=(0, *no))  # 0 is "idle".


_WORN = [_when("fault", 4, no=(5,)), _when("end_of_life", 5, no=(4,))]
_NOTIFICATIONS = {
    "Smoke_Alarm/Sensor_status": [_when("smoke_detected", 1, 2)],
    "Smoke_Alarm/Alarm_status": [_when("test", 3, no=(6,))],
    "Smoke_Alarm/Maintenance_status": _WORN,
    "Smoke_Alarm/Dust_in_device_status": [_when("fault", 8)],
    "CO_Alarm/Sensor_status": [_when("carbon_monoxide", 1, 2)],
    # A test's result, 1 for passed and 2 for failed, comes alone or as the low byte of the test's code.
    "CO_Alarm/Test_status": [
        _when("test", 3, no=(1, 2, 0x301, 0x302)),
        _when("fault", 2, 0x302, no=(1, 3, 0x301)),
    ],
    "CO_Alarm/Maintenance_status": _WORN,
    "Heat_Alarm/Heat_sensor_status": [_when("heat", 1, 2, no=(5, 6))],  # 5 and 6 are "too cold".
    "Heat_Alarm/Alarm_status": [_when("test", 7, no=(9,))],
    "Heat_Alarm/Maintenance_status": [_when("end_of_life", 8)],
    "Heat_Alarm/Dust_in_device_status": [_when("fault", 10)],
    **{
        f"{gas}/{variable}": [rule]
        for gas in ("Gas_Alarm", "Gas_alarm")  # Versions spell it differently.
        for variable, rule in {
            "Combustible_gas_status": _when("gas", 1, 2),
            "Toxic_gas_status": _when("gas", 3, 4),
            "Alarm_status": _when("test", 5),
            "Maintenance_status": _when("end_of_life", 6),
        }.items()
    },
    "Home_Security/Cover_status": [_when("tamper", 3)],
    "System/Cover_status": [_when("tamper", 6)],
    "System/Hardware_status": [_when("fault", 1, 3)],
    "System/Software_status": [_when("fault", 2, 4)],
    "System/Heartbeat": [],
    "Power_Management/Battery_maintenance_status": [_when("battery_low", 10, 11, 17)],
}
_BATTERY = {"level": [Rule("battery", "value")], "isLow": [Rule("battery_low", "value")]}
_STATUS = [Rule("fault", "value", yes=(False,), no=(True,))]
"""False for a dead node, and true for one that is asleep or not yet known."""
_ANY_GATEWAY = "/_CLIENTS/+/status"
_GATEWAY_NAME = re.compile(r"/_CLIENTS/[^/]+/status$")
_IDENTIFIER = re.compile(r"zwavejs2mqtt_0x([0-9a-f]+)_node(\d+)")
NOTIFICATION_TOPIC = re.compile(r"(.+)/(?:113/|notification/endpoint_)(\d+)/([^/]+/[^/]+)")


def route_of(topic: str) -> str:
    """Give the filter by which a gateway's status is followed, since a node's topic does not name it."""
    return _GATEWAY_NAME.sub(_ANY_GATEWAY, topic)


def hardware_id(announced: str) -> str:
    """Find the gateway's identifier of a device, and give it as Home Assistant's Z-Wave integration does.

    >>> hardware_id("zwavejs2mqtt_0xc16d02a3_node5")
    '3245146787-5'
    """
    found = _IDENTIFIER.search(announced)
    return f"{int(found[1], 16)}-{found[2]}" if found else ""


class ZWave(MappedFormat):
    discovery_topics = ("zwave/#", "zwavejs/#", "zwavejs2mqtt/#")

    def rules(self, source: Source) -> dict[str, list[Rule]]:
        """Follow both layouts that the gateway can be set to: ValueID topics and named topics."""
        base, endpoint = _split(source.topic)
        rules: dict[str, list[Rule]] = {f"{base}/status": _STATUS, f"{base}/lastActive": []}
        for command_class, values in {
            f"113/{endpoint}": _NOTIFICATIONS,
            f"notification/endpoint_{endpoint}": _NOTIFICATIONS,
            "128/0": _BATTERY,
            "battery/endpoint_0": _BATTERY,
        }.items():
            rules |= {f"{base}/{command_class}/{path}": own for path, own in values.items()}
        for name, path in source.fields.items():
            topic = f"{base}/{path}"
            if all(rule.field != name for rule in rules.get(topic, ())):
                rules[topic] = [*rules.get(topic, ()), Rule(name, "value")]
        return rules

    def topics(self, source: Source) -> dict[str, Role]:
        """Look for the gateway above each level, since its prefix and a location can both have several."""
        roles: dict[str, Role] = {}
        prefix = _split(source.topic)[0]
        while prefix := prefix.rpartition("/")[0]:
            roles |= {prefix + _ANY_GATEWAY: "gateway", f"{prefix}/driver/status": "driver"}
        return roles | super().topics(source)

    def decode(self, payload: bytes, rules: list[Rule]) -> Any:
        """Take a bare value as the object that holds it. Null is a value that was never reported."""
        sent = super().decode(payload, [Rule("")])
        held = sent if isinstance(sent, dict) else {"value": sent}
        return {key: value for key, value in held.items() if value is not None}

    def discover(self, messages: Mapping[str, bytes]) -> Iterable[FoundDevice]:
        alarms: dict[tuple[str, str], dict[str, str]] = {}
        for topic, payload in messages.items():
            if payload and (value := NOTIFICATION_TOPIC.fullmatch(topic)):
                for rule in _NOTIFICATIONS.get(value[3], ()):
                    if rule.field in DETECTORS:
                        alarms.setdefault((value[1], value[2]), {})[rule.field] = topic
        announced = {
            value[1]: hardware_id(str(config.get("device")))
            for config in (json_object(sent) for topic, sent in messages.items() if topic.endswith("/config"))
            if (value := NOTIFICATION_TOPIC.fullmatch(str(config.get("state_topic"))))
        }
        for (base, endpoint), fields in alarms.items():
            info, levels = json_object(messages.get(f"{base}/nodeinfo", b"")), base.split("/")
            yield FoundDevice(
                str(info.get("name") or levels[-1].replace("_", " ")),
                "Z-Wave JS",
                room=str(info.get("loc") or " ".join(levels[1:-1]).replace("_", " ")) or None,
                model=" ".join(str(info[key]) for key in ("manufacturer", "productLabel") if info.get(key)),
                senses=senses(fields),
                node={
                    "mqtt": {"format": "zwave", "topic": base if endpoint == "0" else min(fields.values())}
                },
                hardware_id=announced.get(base, ""),
            )


def _split(topic: str) -> tuple[str, str]:
    """Give the device's topic and the endpoint."""
    value = NOTIFICATION_TOPIC.fullmatch(topic)
    return (value[1], value[2]) if value else (topic, "0")
