"""Shelly's devices. The first generation sends each value on a topic of its own, and later ones JSON."""

from app.devices import news
from app.devices.formats.base import Format, Role, pick_usual, to_reading
from app.devices.message import MqttMessage
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.ingest.heard import Hearing
from app.ingest.state import NodeState


class Shelly(Format):
    def topics(self, source: Source) -> dict[str, Role]:
        topic = source.topic
        if not _is_gen1(source):
            return {topic: "readings", f"{topic.partition('/status/')[0]}/online": "will"}
        values: dict[str, Role] = {f"{topic}/{name}": "readings" for name in ("voltage", "current", "power")}
        return {**values, f"{'/'.join(topic.split('/')[:2])}/online": "will"}

    def translate(self, node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
        if not _is_gen1(source):
            return [to_reading(pick_usual(node, source, payload), node, "C")]
        text = payload.decode(errors="replace").strip()
        reading = to_reading({topic.rpartition("/")[2].replace("power", "current"): text}, node)
        if _is_power(source, topic) and "current" in reading.values:
            reading.values["current"] = round(abs(float(text)) / node.circuit.nominal_voltage, 3)
        return [reading]

    def keep_news(
        self,
        source: Source,
        state: NodeState,
        hearing: Hearing,
        message: MqttMessage,
        reading: Reading,
        in_incident: bool,
    ) -> bool:
        return news.prefer_measured_current(hearing, message, _is_power(source, message.topic))


def _is_power(source: Source, topic: str) -> bool:
    """True for a Shelly's power topic. Most of the first generation give power but no current."""
    return _is_gen1(source) and topic.endswith("/power")


def _is_gen1(source: Source) -> bool:
    return source.format == "shelly" and "/status/" not in source.topic
