"""The formats of MQTT message, by the name that a node's `mqtt.format` gives."""

from app.devices.formats.base import Format, Role
from app.devices.formats.entities import Entities
from app.devices.formats.esphome import Esphome
from app.devices.formats.mapped import overlay
from app.devices.formats.plain import PlainJson
from app.devices.formats.shelly import Shelly
from app.devices.formats.tasmota import Tasmota
from app.devices.formats.zigbee2mqtt import Zigbee2Mqtt
from app.devices.formats.zwave import ZWave
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.ingest.mapping import parse_message
from app.ingest.parsing import MAX_BODY_BYTES, UnusableError

FORMATS: dict[str, Format] = {
    "json": PlainJson(),
    "esphome": Esphome(),
    "tasmota": Tasmota(),
    "zigbee2mqtt": Zigbee2Mqtt(),
    "shelly": Shelly(),
    "zwave": ZWave(),
    "entities": Entities(),
}


def topics(source: Source) -> dict[str, Role]:
    return FORMATS[source.format].topics(source)


def translate(node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
    """Make readings of a message. One without a sensor's value is a sign of life. Raises `UnusableError`."""
    if len(payload) > MAX_BODY_BYTES:
        raise UnusableError(f"A message may hold at most {MAX_BODY_BYTES:,} bytes.")
    own = FORMATS[source.format]
    if not (node.mapping and isinstance(own, Zigbee2Mqtt)):  # The others read by the mapping themselves.
        return own.translate(node, source, topic, payload)
    try:
        return [overlay(node, payload, each) for each in own.translate(node, source, topic, payload)]
    except UnusableError:
        return parse_message(payload, node)[0]
