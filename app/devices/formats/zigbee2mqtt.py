"""Zigbee2MQTT."""

from app.devices import news
from app.devices.formats.base import Format, Role, pick_usual, to_reading
from app.devices.message import MqttMessage
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.ingest.heard import Hearing
from app.ingest.state import NodeState


class Zigbee2Mqtt(Format):
    def topics(self, source: Source) -> dict[str, Role]:
        topic = source.topic if "/" in source.topic else f"zigbee2mqtt/{source.topic}"
        bridge = f"{topic.partition('/')[0]}/bridge/state"
        return {topic: "readings", f"{topic}/availability": "will", bridge: "bridge"}

    def translate(self, node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
        return [to_reading(pick_usual(node, source, payload), node, "C")]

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
