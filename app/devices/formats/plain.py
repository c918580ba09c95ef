"""Readings in Hearthwatch's own JSON, as over HTTP."""

from app.devices.formats.base import Format, Role
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.ingest.parsing import parse_body


class PlainJson(Format):
    def topics(self, source: Source) -> dict[str, Role]:
        return {source.topic: "readings", f"{source.topic}/status": "will"}

    def translate(self, node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
        return parse_body(payload, node)[0]
