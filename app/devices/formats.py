"""Lists the topics that each kind of device uses, and translates its messages into readings."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from msgspec.structs import replace

from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import DETECTORS, FLAGS, MEASURED, SENSORS, STATUS
from app.ingest.parsing import (
    MAX_BODY_BYTES,
    WHOLE_MESSAGE,
    UnusableError,
    parse_body,
    parse_json,
    parse_reading,
)

Role = Literal["readings", "will", "bridge"]

YES_OR_NO = (*DETECTORS, *FLAGS)
# Its `smoke` is a yes or no. Its `smoke_density` and `smoke_concentration` are not obscuration.
ZIGBEE_KEYS = {name: name for name in (*SENSORS, *STATUS) if name != "smoke"} | {"smoke_detected": "smoke"}
ESPHOME_ENTITIES = {
    f"{'binary_' * (name in YES_OR_NO)}sensor/{name}": name for name in (*SENSORS, *STATUS)
} | {
    "sensor/carbon_monoxide": "co",
    "binary_sensor/smoke": "smoke_detected",
    "binary_sensor/co": "carbon_monoxide",
}
TASMOTA_METER_KEYS = {"voltage": "ENERGY.Voltage", "current": "ENERGY.Current"}
# Not every `Temperature`: a chip or a relay gives its own, which passes 57 °C on an ordinary day.
_AIR_TEMPERATURE = re.compile(r"(DS18|DHT|AM2|SI70|SHT|AHT|HTU|HDC|BM[EP]|SCD|MCP98|LM75)[^.]*\.Temperature")


def topics(source: Source) -> dict[str, Role]:
    topic = source.topic
    match source.format:
        case "esphome":
            roles: dict[str, Role] = dict.fromkeys(_esphome_topics(source), "readings")
            return {**roles, f"{topic}/status": "will"}
        case "tasmota":
            base = topic.removesuffix("/SENSOR") if "/" in topic else f"tele/{topic}"
            return {f"{base}/SENSOR": "readings", f"{base}/LWT": "will"}
        case "zigbee2mqtt":
            topic = topic if "/" in topic else f"zigbee2mqtt/{topic}"
            bridge = f"{topic.partition('/')[0]}/bridge/state"
            return {topic: "readings", f"{topic}/availability": "will", bridge: "bridge"}
        case "shelly" if _is_gen1(source):
            values: dict[str, Role] = {
                f"{topic}/{name}": "readings" for name in ("voltage", "current", "power")
            }
            return {**values, f"{'/'.join(topic.split('/')[:2])}/online": "will"}
        case "shelly":
            return {topic: "readings", f"{topic.partition('/status/')[0]}/online": "will"}
        case "json":
            return {topic: "readings", f"{topic}/status": "will"}


def is_online(payload: bytes) -> bool | None:
    """Read an availability message. None if it says neither online nor offline.

    >>> is_online(b"Online"), is_online(b'{"state":"offline"}'), is_online(b"")
    (True, False, None)
    """
    if payload in (b"true", b"false"):  # Shelly's
        return payload == b"true"
    word = re.search(rb"\b(on|off)line\b", payload[:200].lower())
    return word[1] == b"on" if word else None


def translate(node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
    """Make readings of a message. One without a sensor's value is a sign of life. Raises `UnusableError`."""
    if len(payload) > MAX_BODY_BYTES:
        raise UnusableError(f"A message may hold at most {MAX_BODY_BYTES:,} bytes.")
    if source.format == "json":
        return parse_body(payload, node)[0]
    text, unit = payload.decode(errors="replace").strip(), None
    fields: dict[str, Any]
    if source.format == "esphome":
        fields = {entity(source, topic): None if text == "None" else text}
    elif _is_gen1(source):
        fields = {topic.rpartition("/")[2].replace("power", "current"): text}
    elif source.format == "tasmota":
        sent, is_room = _flat_json(payload), node.kind == "room"
        probes = [key for key in sent if _AIR_TEMPERATURE.fullmatch(key)][:1]
        usual = dict(zip(["temperature" if is_room else "cable_temperature"], probes, strict=False))
        fields, unit = (
            _pick(sent, usual if is_room else usual | TASMOTA_METER_KEYS, source),
            sent.get("TempUnit"),
        )
    else:
        usual = {name: key for name, key in ZIGBEE_KEYS.items() if name in node.sensors or name in STATUS}
        # Here null means that the device has not said yet, not that its sensor has failed.
        fields = {name: v for name, v in _pick(_flat_json(payload), usual, source).items() if v is not None}
        unit = "C"
    if unit in ("C", "F") and unit != node.units.get("temperature", "C"):
        node = replace(node, units=node.units | {"temperature": unit})
    reading = parse_reading(fields, node, may_be_empty=True)
    if is_power(source, topic) and "current" in reading.values:
        reading.values["current"] = round(abs(float(text)) / node.circuit.nominal_voltage, 3)
    return [reading]


def entity(source: Source, topic: str) -> str:
    """Name the value that an ESPHome topic carries."""
    return _esphome_topics(source)[topic]


def is_power(source: Source, topic: str) -> bool:
    """True for a Shelly's power topic. Most of the first generation give power but no current."""
    return _is_gen1(source) and topic.endswith("/power")


def _is_gen1(source: Source) -> bool:
    return source.format == "shelly" and "/status/" not in source.topic


def _esphome_topics(source: Source) -> dict[str, str]:
    entities = {path: name for path, name in ESPHOME_ENTITIES.items() if name not in source.fields}
    for name, own in source.fields.items():
        entities[f"{'binary_sensor' if name in YES_OR_NO else 'sensor'}/{own}"] = name
    return {f"{source.topic}/{path}/state": name for path, name in entities.items()}


def _flat_json(payload: bytes) -> dict[str, Any]:
    """Flatten JSON, so that `{"ANALOG": {"A0": 5}}` becomes `{"ANALOG.A0": 5}`."""
    sent = parse_json(payload)
    if not isinstance(sent, dict):
        raise UnusableError("It is not a JSON object.", WHOLE_MESSAGE)
    flat: dict[str, Any] = {}
    for key, value in sent.items():
        flat |= {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
    for key, value in list(flat.items()):
        if isinstance(value, list):  # Tasmota lists the channels of a meter that has several.
            flat |= {f"{key}.{channel}": each for channel, each in enumerate(value[:8])}
    return flat


def _pick(sent: Mapping[str, Any], usual: Mapping[str, str], source: Source) -> dict[str, Any]:
    keys = {name: key for name, key in usual.items() if key not in source.fields.values()} | source.fields
    fields = {name: sent[key] for name, key in keys.items() if key in sent}
    if not fields:
        offered = ", ".join(list(sent)[:20])[:300]
        raise UnusableError(f"None of its keys is known ({offered!r}). Name one in the node's `mqtt.fields`.")
    # A sensor that has come loose drops out of the message, and must not go unnoticed.
    return {name: None for name in MEASURED if name in source.fields} | fields
