"""Lists the topics that each kind of device uses, and translates its messages into readings."""

import json
import re
from collections.abc import Mapping
from typing import Any, Literal

from app.devices.source import Source
from app.domain.node import Node
from app.ingest.report import BARE_NAN, MAX_BODY_BYTES, WHOLE_MESSAGE, Report, UnusableError, read_reports
from app.ingest.sensors import METERS, SENSORS

Role = Literal["readings", "will", "bridge"]

_SAME = ("temperature", "co", "carbon_monoxide", "test", "battery", "battery_low")
# Its `smoke_density` and `smoke_concentration` are not obscuration, so only the yes or no is used.
ZIGBEE_KEYS = {name: name for name in _SAME} | {"smoke_detected": "smoke"}
ESPHOME_ENTITIES = {
    **{f"sensor/{name}": name for name in ("temperature", "smoke", "co", "battery", "uptime")},
    **{f"binary_sensor/{n}": n for n in ("smoke_detected", "carbon_monoxide", "test", "battery_low")},
    **{f"sensor/{name}": name for name in METERS},
    "sensor/carbon_monoxide": "co",
    "binary_sensor/smoke": "smoke_detected",
    "binary_sensor/co": "carbon_monoxide",
}
YES_OR_NO = ("smoke_detected", "carbon_monoxide", "test", "battery_low")
SENSED = frozenset(("temperature", "smoke", "co", "smoke_detected", "carbon_monoxide"))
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


def translate(node: Node, source: Source, topic: str, payload: bytes) -> list[Report]:
    """Turn a message into readings. Raises `UnusableError`."""
    if len(payload) > MAX_BODY_BYTES:
        raise UnusableError(f"A message may hold at most {MAX_BODY_BYTES:,} bytes.")
    if node.kind == "circuit":
        return _of_a_circuit(node, source, topic, payload)
    units = node.units
    match source.format:
        case "json":
            return read_reports(payload, units, node.calibration)[0]
        case "esphome":
            text = payload.decode(errors="replace").strip()
            fields: dict[str, Any] = {_esphome_topics(source)[topic]: None if text == "None" else text}
        case "tasmota":
            sent = _flat_json(payload)
            air = next(filter(_AIR_TEMPERATURE.fullmatch, sent), None)
            fields = _pick(sent, {"temperature": air} if air else {}, source)
            if sent.get("TempUnit") in ("C", "F"):
                units = units | {"temperature": sent["TempUnit"]}
        case _:
            # Here null means that the device has not said yet, not that its sensor has failed.
            fields = _pick(_flat_json(payload), ZIGBEE_KEYS, source)
            fields = {name: value for name, value in fields.items() if value is not None}
            units = units | {"temperature": "C"}

    if not SENSED.isdisjoint(fields):
        return read_reports(json.dumps(fields).encode(), units, node.calibration)[0]
    # Only a sign of life. A reading must name a sensor, so one is lent to it.
    report = read_reports(json.dumps(fields | {"co": None}).encode(), units)[0][0]
    report.faults = ()
    return [report]


def entity(source: Source, topic: str) -> str:
    """Name the value that an ESPHome topic carries."""
    return _esphome_topics(source)[topic]


def _of_a_circuit(node: Node, source: Source, topic: str, payload: bytes) -> list[Report]:
    units, text = node.units, payload.decode(errors="replace").strip()
    fields: dict[str, Any]
    if source.format == "json":
        return read_reports(payload, units, kind="circuit")[0]
    if source.format == "esphome":
        fields = {entity(source, topic): None if text == "None" else text}
        if fields.keys().isdisjoint(METERS):
            return [Report(None, None, None, None)]  # Its uptime, say: only a sign of life.
    elif _is_gen1(source):
        name = topic.rpartition("/")[2]
        fields = {"current" if name == "power" else name: text}
    else:
        sent = _flat_json(payload)
        usual = {"voltage": "voltage", "current": "current"}
        if source.format == "tasmota":
            usual = {"voltage": "ENERGY.Voltage", "current": "ENERGY.Current"}
            if probe := next(filter(_AIR_TEMPERATURE.fullmatch, sent), None):
                usual["cable_temperature"] = probe
            if sent.get("TempUnit") in ("C", "F"):
                units = units | {"temperature": sent["TempUnit"]}
        fields = _pick(sent, usual, source)
    [report], _ = read_reports(json.dumps(fields).encode(), units, kind="circuit")
    if is_power(source, topic) and (watts := report.meters[2]) is not None:
        report.meters = None, None, round(watts / node.circuit.nominal_voltage, 3), None
    return [report]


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
    try:
        sent = json.loads(BARE_NAN.sub(rb'"\1"', payload))
    except (ValueError, RecursionError):
        sent = None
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
    return {name: None for name in (*SENSORS, *METERS) if name in source.fields} | fields
