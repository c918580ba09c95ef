"""Zigbee2MQTT, whose list of devices says what each one's keys mean."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import field
from msgspec.structs import replace

from app.devices import news
from app.devices.formats.base import Format, Role, flat_json, pick, pick_usual, to_reading
from app.devices.formats.zigbee2mqtt_devices import devices_in, offers
from app.devices.formats.zigbee2mqtt_exposes import Meaning, guessed_meanings, meanings
from app.devices.formats.zigbee2mqtt_values import read
from app.devices.found import FoundDevice
from app.devices.message import MqttMessage
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import DETECTORS, SENSORS, STATUS
from app.ingest.heard import Hearing
from app.ingest.meter import check_against_power
from app.ingest.state import NodeState

LIST = "/bridge/devices"
ALWAYS_HEARD = (*DETECTORS, "test", "battery_low")
"""A device may send more than it exposes. Its other spare flags are often set for no reason."""


class DescribedSource(Source, frozen=True):
    meanings: tuple[Meaning, ...] = ()
    units: dict[str, str | None] = field(default_factory=dict)
    """By each key that the device exposes."""


class Zigbee2Mqtt(Format):
    discovery_topics = (f"+{LIST}", f"+/+{LIST}", f"+/+/+{LIST}")

    def topics(self, source: Source) -> dict[str, Role]:
        topic = _topic(source)
        roles: dict[str, Role] = {topic: "readings", f"{topic}/availability": "will"}
        # Both the base topic and the device's name may have several levels.
        for base in (topic[:end] for end, letter in enumerate(topic) if letter == "/"):
            roles |= {f"{base}/bridge/state": "bridge", base + LIST: "description"}
        return roles

    def describe(self, source: Source, topic: str, payload: bytes) -> Source:
        name = _topic(source).removeprefix(topic.removesuffix(LIST) + "/")
        device = (devices_in(payload) or {}).get(name)
        if device is None:
            return source
        definition = device.defined
        units = {each.property: each.unit for each in definition.exposes}
        return DescribedSource(
            source.topic, source.format, source.fields, meanings=meanings(definition), units=units
        )

    def translate(self, node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
        sent = flat_json(payload)
        if node.kind == "circuit":
            return [_meter_reading(node, source, sent, payload)]
        fields, units = read(sent, _meanings(source, sent))
        if source.fields or not (fields or isinstance(source, DescribedSource)):
            # What its owner mapped wins. With nothing known at all, this names the keys on offer.
            known = {key: key for key in sent if fields or key in (*SENSORS, *STATUS)}
            own = pick(sent, known, source)
            fields |= {name: own[name] for name in source.fields if own.get(name) is not None}
        if units := {name: unit for name, unit in units.items() if unit != node.unit_of(SENSORS[name])}:
            node = replace(node, units=node.units | units)
        return [to_reading(fields, node, units.get("temperature", "C"))]

    def keep_news(
        self,
        source: Source,
        state: NodeState,
        hearing: Hearing,
        message: MqttMessage,
        reading: Reading,
        in_incident: bool,
    ) -> bool:
        return news.drop_cached(state, hearing, message, reading, in_incident)

    def discover(self, messages: Mapping[str, bytes]) -> Iterable[FoundDevice]:
        for topic, payload in messages.items():
            if topic.endswith(LIST):
                yield from offers(topic.removesuffix(LIST), payload)


def _topic(source: Source) -> str:
    return source.topic if "/" in source.topic else f"zigbee2mqtt/{source.topic}"


def _meanings(source: Source, sent: Mapping[str, Any]) -> Sequence[Meaning]:
    if not isinstance(source, DescribedSource):
        found = tuple(guessed_meanings(sent))
    elif sent.keys() <= source.units.keys():
        found = source.meanings
    else:
        spare = guessed_meanings({key: value for key, value in sent.items() if key not in source.units})
        found = (*source.meanings, *(each for each in spare if each.field in ALWAYS_HEARD))
    if not (mapped := source.fields):
        return found
    return [
        each for each in found if each.field not in mapped and each.expose.property not in mapped.values()
    ]


def _meter_reading(node: Node, source: Source, sent: Mapping[str, Any], payload: bytes) -> Reading:
    units = source.units if isinstance(source, DescribedSource) else {}
    key = source.fields.get("current", "current")
    if units.get(key) == "mA":
        node = replace(node, units={"current": "mA"} | node.units)
    reading = to_reading(pick_usual(node, source, payload), node, "C")
    power_key = key.replace("current", "power")  # That of the same phase or channel.
    if power_key != key and type(sent.get(power_key)) in (int, float):
        check_against_power(reading, node, sent[power_key] * (1000 if units.get(power_key) == "kW" else 1))
    return reading
