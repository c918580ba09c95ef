"""Tasmota, which sends all its sensors in one message."""

import re

from app.devices.formats.base import Format, Role, flat_json, pick, to_reading
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading

TASMOTA_METER_KEYS = {"voltage": "ENERGY.Voltage", "current": "ENERGY.Current"}
# Not every `Temperature`: a chip or a relay gives its own, which passes 57 °C on an ordinary day.
_AIR_TEMPERATURE = re.compile(r"(DS18|DHT|AM2|SI70|SHT|AHT|HTU|HDC|BM[EP]|SCD|MCP98|LM75)[^.]*\.Temperature")


class Tasmota(Format):
    def topics(self, source: Source) -> dict[str, Role]:
        base = source.topic.removesuffix("/SENSOR") if "/" in source.topic else f"tele/{source.topic}"
        return {f"{base}/SENSOR": "readings", f"{base}/LWT": "will"}

    def translate(self, node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
        sent, is_room = flat_json(payload), node.kind == "room"
        probes = [key for key in sent if _AIR_TEMPERATURE.fullmatch(key)][:1]
        usual = dict(zip(["temperature" if is_room else "cable_temperature"], probes, strict=False))
        fields = pick(sent, usual if is_room else usual | TASMOTA_METER_KEYS, source)
        return [to_reading(fields, node, sent.get("TempUnit"))]
