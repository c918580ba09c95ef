"""JSON as it is read over HTTP: our own, a known sender's such as AirGradient's, or by the node's mapping."""

from collections.abc import Iterable, Mapping

from app.devices.formats.base import Format, Role
from app.devices.formats.mapped import json_object, senses
from app.devices.found import FoundDevice
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.ingest.mapping import AIRGRADIENT, parse_message
from app.ingest.parsing import UnusableError


class PlainJson(Format):
    discovery_topics = ("airgradient/readings/+",)

    def topics(self, source: Source) -> dict[str, Role]:
        return {source.topic: "readings", f"{source.topic}/status": "will"}

    def translate(self, node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
        if not payload:
            raise UnusableError("It is empty.")
        return parse_message(payload, node)[0]

    def discover(self, messages: Mapping[str, bytes]) -> Iterable[FoundDevice]:
        for topic, payload in messages.items():
            base, _, serial = topic.rpartition("/")
            sent = json_object(payload) if base == "airgradient/readings" else {}
            if found := senses(rule.field for rule in AIRGRADIENT if rule.path in sent):
                yield FoundDevice(
                    f"AirGradient {serial}",
                    "AirGradient",
                    model=str(sent.get("model", "")),
                    senses=found,
                    node={"mqtt": {"format": "json", "topic": topic}},
                    hardware_id=serial.lower(),
                )
