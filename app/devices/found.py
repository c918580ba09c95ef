"""What discovery finds: a device that can be watched, sounded, or both."""

from typing import Any

from msgspec import Struct


class FoundDevice(Struct):
    name: str
    origin: str
    """Such as "Zigbee2MQTT" or "Home Assistant"."""
    room: str | None = None
    model: str = ""
    senses: list[str] = []
    """Its fields, by their names in the table of sensors."""
    node: dict[str, Any] | None = None
    """What to post to add it as a node, but for the name."""
    siren: dict[str, Any] | None = None
    """What to post to add it as a siren, but for the name."""
    hardware_id: str = ""
    """The same however the device is reached, such as its IEEE address, so that it is offered once."""
