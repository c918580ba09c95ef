"""Devices with a topic for each entity, such as those that use Home Assistant's MQTT discovery."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from app.devices.formats import templates
from app.devices.formats.mapped import EntityFormat, json_object, senses
from app.devices.formats.zwave import NOTIFICATION_TOPIC, ZWave, hardware_id
from app.devices.found import FoundDevice
from app.devices.source import Source, check_topic
from app.domain.sensors import DETECTORS, SENSORS
from app.domain.units import standard_spelling
from app.ingest.mapping import Rule

_CONFIG = re.compile(r"homeassistant/(sensor|binary_sensor|device)/([^/]+)(?:/[^/]+)?/config")
_KEYS = {
    "avty": "availability",
    "avty_t": "availability_topic",
    "cmps": "components",
    "cns": "connections",
    "dev": "device",
    "dev_cla": "device_class",
    "ent_cat": "entity_category",
    "exp_aft": "expire_after",
    "ids": "identifiers",
    "mdl": "model",
    "p": "platform",
    "pl_off": "payload_off",
    "pl_on": "payload_on",
    "sa": "suggested_area",
    "stat_t": "state_topic",
    "t": "topic",
    "unit_of_meas": "unit_of_measurement",
    "val_tpl": "value_template",
}
_FIELDS = {
    ("binary_sensor", "smoke"): "smoke_detected",
    ("binary_sensor", "problem"): "fault",
    ("binary_sensor", "battery"): "battery_low",
    ("sensor", "carbon_monoxide"): "co",
    **{("binary_sensor", name): name for name in ("carbon_monoxide", "gas", "heat", "tamper")},
    **{("sensor", name): name for name in ("temperature", "humidity", "pm25", "battery")},
}
_KNOWN_OTHERWISE = ("hearthwatch_", "zigbee2mqtt_")


class Entity(NamedTuple):
    field: str
    topic: str
    mapping: dict[str, Any] | None
    """None if its values cannot be read."""
    config: dict[str, Any]


class Entities(EntityFormat):
    """The node's `fields` give each value's topic, and its `topic` is that of the device's availability."""

    discovery_topics = tuple(
        f"homeassistant/{platform}/{levels}/config"
        for platform in ("sensor", "binary_sensor", "device")
        for levels in ("+", "+/+")
    )

    def rules(self, source: Source) -> dict[str, list[Rule]]:
        rules: dict[str, list[Rule]] = {}
        for name, topic in source.fields.items():
            rules.setdefault(topic, []).append(Rule(name))
        return rules

    def will(self, source: Source) -> str | None:
        return None if source.topic in source.fields.values() else source.topic

    def discover(self, messages: Mapping[str, bytes]) -> Iterable[FoundDevice]:
        devices: dict[str, list[Entity]] = {}
        for topic, payload in sorted(messages.items()):
            for config in _configs(topic, payload):
                device = _expanded(config.get("device"))
                ids = device.get("identifiers") or device.get("connections") or topic
                identity = str(ids[0] if isinstance(ids, list) else ids)
                if not identity.startswith(_KNOWN_OTHERWISE) and (entity := _entity(config)):
                    devices.setdefault(identity, []).append(entity)
        for identity, entities in devices.items():
            zwave = {entity.topic: b"0" for entity in entities if NOTIFICATION_TOPIC.fullmatch(entity.topic)}
            if not zwave:
                yield from _offers(identity, entities)
            elif messages.keys().isdisjoint(zwave):  # Its gateway has an unusual prefix.
                yield from (replace(d, hardware_id=hardware_id(identity)) for d in ZWave().discover(zwave))


def _configs(topic: str, payload: bytes) -> Iterator[dict[str, Any]]:
    """Give the config of each entity that a message announces, with what it inherits from its device."""
    if where := _CONFIG.fullmatch(topic):
        config = _expanded(json_object(payload))
        if where[1] != "device":
            yield config | {"platform": where[1]}
        elif isinstance(components := config.get("components"), dict):
            yield from (config | _expanded(own) for own in components.values())


def _expanded(config: object) -> dict[str, Any]:
    return (
        {_KEYS.get(key) or str(key): value for key, value in config.items()}
        if isinstance(config, dict)
        else {}
    )


def _topic(config: Mapping[str, Any], topic: object) -> str | None:
    if not isinstance(topic, str):
        return None
    whole = re.sub(r"^~|~$", lambda _: str(config.get("~", "~")), topic)
    try:
        return whole if check_topic(whole) == whole and len(whole) <= 200 else None
    except ValueError:
        return None


def _entity(config: dict[str, Any]) -> Entity | None:
    field = _FIELDS.get((str(config.get("platform")), str(config.get("device_class"))))
    topic = _topic(config, config.get("state_topic"))
    if not field or not topic:
        return None
    if field == "temperature" and config.get("entity_category") == "diagnostic":
        return None  # A chip's own, which passes 57 °C on an ordinary day.
    template = str(config.get("value_template") or "{{ value }}")
    if config["platform"] == "binary_sensor":
        on, off = str(config.get("payload_on", "ON")), str(config.get("payload_off", "OFF"))
        return Entity(field, topic, templates.yes_or_no(template, on, off), config)
    mapping, unit = (
        templates.figure(template),
        standard_spelling(str(config.get("unit_of_measurement") or "")),
    )
    if mapping and unit and field in SENSORS:
        mapping = mapping | {"unit": unit} if unit in SENSORS[field].units else None
    return Entity(field, topic, mapping, config)


def _offers(identity: str, entities: list[Entity]) -> Iterator[FoundDevice]:
    """Offer a device as one node, and as one more for each further sensor of a kind that it has."""
    nodes: list[dict[str, Entity]] = []
    for entity in entities:
        if entity.mapping is None:
            if entity.field in (*DETECTORS, "co"):  # It is listed, so that nobody takes it to be watched.
                yield _found(entity, [entity.field], None, "", named_apart=True)
            continue
        if all(entity.field in node for node in nodes):
            nodes.append({})
        next(node for node in nodes if entity.field not in node)[entity.field] = entity
    for index, node in enumerate(nodes):
        if watching := [each for name, each in node.items() if name in SENSORS and SENSORS[name].hazard]:
            hardware_id = "" if index else _hardware_id(identity, watching[0])
            yield _found(watching[0], senses(node), _node(node, watching[0]), hardware_id, bool(index))


def _node(entities: Mapping[str, Entity], main: Entity) -> dict[str, Any]:
    listed = main.config.get("availability")
    own = _expanded(listed[-1] if isinstance(listed, list) and listed else listed).get("topic")
    will = _topic(main.config, own or main.config.get("availability_topic"))
    fields = {name: entity.topic for name, entity in entities.items()}
    node: dict[str, Any] = {
        "mqtt": {"format": "entities", "topic": will or main.topic, "fields": fields},
        "mapping": {name: entity.mapping for name, entity in entities.items()},
    }
    expiry = main.config.get("expire_after")
    if isinstance(expiry, int) and 180 <= expiry <= 7 * 86_400:  # Such as that of a device that sleeps.
        node["offline_after_s"] = expiry
    return node


def _hardware_id(identity: str, entity: Entity) -> str:
    match _expanded(entity.config.get("device")).get("connections"):
        case [["mac", str(address)], *_]:
            return address.replace(":", "").lower()
    return identity.lower()


def _found(
    entity: Entity, fields: list[str], node: dict[str, Any] | None, hardware_id: str, named_apart: bool
) -> FoundDevice:
    device, own_name = _expanded(entity.config.get("device")), entity.config.get("name")
    names = [device.get("name"), own_name if named_apart or not device.get("name") else None]
    return FoundDevice(
        " ".join(str(name) for name in names if name) or entity.topic,
        "MQTT discovery",
        room=str(device.get("suggested_area") or "") or None,
        model=str(device.get("model") or ""),
        senses=fields,
        node=node,
        hardware_id=hardware_id,
    )
