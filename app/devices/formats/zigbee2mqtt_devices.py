"""Reads Zigbee2MQTT's list of devices, and offers those that can watch a room or sound an alarm."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from app.channels.zigbee import zigbee_siren
from app.devices.formats.zigbee2mqtt_exposes import Definition, is_only_a_siren, meanings, word
from app.devices.found import FoundDevice
from app.domain.sensors import SENSORS

_ROOM = re.compile(
    r"(?:^|_)((?:(?:master|main|guest|kids|spare|front|back|upstairs|downstairs)_)?"
    r"(?:(?:living|dining|sitting|family|utility|laundry|boiler|bed|bath|play)_?room|kitchen|hall(?:way)?"
    r"|landing|lounge|garage|attic|loft|basement|cellar|office|study|nursery|workshop|corridor|stairs|porch"
    r"|shed|laundry|pantry|conservatory)(?:_\d)?)(?=_|$)"
)


class Device(msgspec.Struct):
    friendly_name: str
    definition: dict[str, Any]
    ieee_address: str = ""
    description: str | None = None
    """Its owner's own note."""
    disabled: bool = False

    @property
    def defined(self) -> Definition:
        return msgspec.convert(self.definition, Definition)


@lru_cache(maxsize=4)
def devices_in(payload: bytes) -> dict[str, Device] | None:
    """Give the devices by name, or None if it is no list. An entry that cannot be read costs no other."""
    try:
        entries = msgspec.json.decode(payload, type=list)
    except (ValueError, RecursionError):
        return None
    devices = {}
    for entry in entries:
        with suppress(msgspec.ValidationError):  # The coordinator has no definition.
            device = msgspec.convert(entry, Device)
            if device.defined.exposes:
                devices[device.friendly_name] = device
    return devices


def offers(base_topic: str, payload: bytes) -> Iterator[FoundDevice]:
    for name, device in (devices_in(payload) or {}).items():
        topic, definition = f"{base_topic}/{name}", device.defined
        fields = {each.field for each in meanings(definition)}
        senses = [sensor for sensor in SENSORS if sensor in fields]
        watches = any(SENSORS[sensor].hazard for sensor in senses) and not is_only_a_siren(definition)
        siren = zigbee_siren(device.definition, topic)
        if (watches or siren) and not device.disabled:
            yield FoundDevice(
                name,
                "Zigbee2MQTT",
                room=room_in(name) or room_in(device.description or ""),
                model=f"{definition.vendor} {definition.model}".strip(),
                senses=senses if watches else [],
                node={"mqtt": {"format": "zigbee2mqtt", "topic": topic}} if watches else None,
                siren=siren,
                hardware_id=device.ieee_address,
            )


def room_in(text: str) -> str | None:
    """Find the room that a name tells of, in English.

    >>> room_in("upstairs/Guest-Bedroom smoke"), room_in("0x00158d0001a2b3c4")
    ('Guest bedroom', None)
    """
    found = _ROOM.search(word(text))
    return found[1].replace("_", " ").capitalize() if found else None
