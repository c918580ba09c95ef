"""ESPHome, which sends each value on a topic of its own."""

from app.devices import news
from app.devices.formats.base import Format, Role, to_reading
from app.devices.message import MqttMessage
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import DETECTORS, FLAGS, SENSORS, STATUS
from app.ingest.heard import Hearing
from app.ingest.state import NodeState

YES_OR_NO = (*DETECTORS, *FLAGS)
ESPHOME_ENTITIES = {
    f"{'binary_' * (name in YES_OR_NO)}sensor/{name}": name for name in (*SENSORS, *STATUS)
} | {
    "sensor/carbon_monoxide": "co",
    "binary_sensor/smoke": "smoke_detected",
    "binary_sensor/co": "carbon_monoxide",
}


class Esphome(Format):
    def topics(self, source: Source) -> dict[str, Role]:
        roles: dict[str, Role] = dict.fromkeys(_esphome_topics(source), "readings")
        return {**roles, f"{source.topic}/status": "will"}

    def translate(self, node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
        text = payload.decode(errors="replace").strip()
        return [to_reading({_esphome_topics(source)[topic]: None if text == "None" else text}, node)]

    def keep_news(
        self,
        source: Source,
        state: NodeState,
        hearing: Hearing,
        message: MqttMessage,
        reading: Reading,
        in_incident: bool,
    ) -> bool:
        news.join_topics(state, hearing, message, reading, _esphome_topics(source)[message.topic])
        return True


def _esphome_topics(source: Source) -> dict[str, str]:
    entities = {path: name for path, name in ESPHOME_ENTITIES.items() if name not in source.fields}
    for name, own in source.fields.items():
        entities[f"{'binary_sensor' if name in YES_OR_NO else 'sensor'}/{own}"] = name
    return {f"{source.topic}/{path}/state": name for path, name in entities.items()}
