"""Tasmota, which sends all its sensors in one message."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from app.devices.formats.base import Format, Role
from app.devices.formats.mapped import json_object, read_whole, senses
from app.devices.found import FoundDevice
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.ingest.mapping import Rule
from app.ingest.parsing import parse_json

_METER = (Rule("voltage", "ENERGY.Voltage"), Rule("current", "ENERGY.Current"))
_KEYS = {"temperature": ["Temperature"], "humidity": ["Humidity"], "pm25": ["PM2.5", "PM2_5"]}
# Not every `Temperature`: a chip or a relay gives its own, which passes 57 °C on an ordinary day.
_AIR_THERMOMETER = re.compile(r"DS18|DHT|AM2|SI70|SHT|AHT|HTU|HDC|BM[EP]|SCD|MCP98|LM75|SEN5")


class Tasmota(Format):
    discovery_topics = ("tele/+/SENSOR", "tasmota/discovery/+/config", "tasmota/discovery/+/sensors")

    def topics(self, source: Source) -> dict[str, Role]:
        base = source.topic.removesuffix("/SENSOR") if "/" in source.topic else f"tele/{source.topic}"
        return {f"{base}/SENSOR": "readings", f"{base}/LWT": "will"}

    def translate(self, node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
        sent = parse_json(payload)
        chips = sent if isinstance(sent, dict) else {}
        usual = list(_room_rules(chips))
        if node.kind == "circuit":
            usual = [*_METER, *(Rule("cable_temperature", r.path) for r in usual if r.field == "temperature")]
        unit = chips.get("TempUnit")
        return [read_whole(node, source, sent, usual, unit if unit in ("C", "F") else None)]

    def discover(self, messages: Mapping[str, bytes]) -> Iterable[FoundDevice]:
        heard: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
            t: (json_object(p), {}) for t, p in messages.items() if re.fullmatch(r"tele/[^/]+/SENSOR", t)
        }
        for topic, payload in messages.items():
            if re.fullmatch(r"tasmota/discovery/[^/]+/config", topic):
                config = json_object(payload)
                chips = json_object(messages.get(topic.removesuffix("config") + "sensors", b"")).get("sn")
                if isinstance(chips, dict) and (own := _sensor_topic(config)):
                    heard[own] = chips, config
        for topic, (chips, config) in heard.items():
            found = senses(rule.field for rule in _room_rules(chips))
            if found and found != ["humidity"]:
                yield FoundDevice(
                    str(config.get("dn") or topic.split("/")[1]),
                    "Tasmota",
                    model=str(config.get("md", "")),
                    senses=found,
                    node={"mqtt": {"format": "tasmota", "topic": topic}},
                    hardware_id=str(config.get("mac", "")).lower(),
                )


def _room_rules(chips: Mapping[str, Any]) -> Iterator[Rule]:
    """Take the first chip of each kind. A second one may be on a hot pipe."""
    for field, keys in _KEYS.items():
        for (chip, values), key in product(chips.items(), keys):
            if (
                isinstance(values, dict)
                and key in values
                and (key != "Temperature" or _AIR_THERMOMETER.match(chip))
            ):
                yield Rule(field, f"{chip}.{key}")
                break


def _sensor_topic(config: Mapping[str, Any]) -> str | None:
    match config:
        case {"ft": str(full), "t": str(topic), "tp": [_, _, str(tele)]}:
            parts = {
                "prefix": tele,
                "topic": topic,
                "hostname": config.get("hn"),
                "id": str(config.get("mac"))[-6:],
            }
            return re.sub(r"%(\w+)%", lambda name: str(parts.get(name[1])), full).rstrip("/") + "/SENSOR"
    return None
