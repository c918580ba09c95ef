"""Shelly's meters and alarms. The first generation has a topic for each value, and later ones send JSON."""

import re
from collections.abc import Iterable, Mapping

from app.devices import news
from app.devices.formats.base import to_reading
from app.devices.formats.mapped import MappedFormat, json_object, read_whole
from app.devices.found import FoundDevice
from app.devices.message import MqttMessage
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.ingest.heard import Hearing
from app.ingest.mapping import ABSENT, Rule, find
from app.ingest.parsing import parse_json
from app.ingest.state import NodeState

_METER = [Rule("voltage", "voltage"), Rule("current", "current")]
_ALARM = {
    "sensor/smoke": [Rule("smoke_detected")],
    "sensor/battery": [Rule("battery")],
    "sensor/gas": [Rule("gas", yes=("mild", "heavy"), no=("none", "test"))],
    "sensor/operation": [Rule("fault", yes=("fault",), no=("normal", "warmup", "unknown"))],
    "status/smoke:0": [Rule("smoke_detected", "alarm")],
    "status/devicepower:0": [Rule("battery", "battery.percent")],
    "events/rpc": [
        Rule("smoke_detected", "params.smoke:0.alarm"),
        Rule("battery", "params.devicepower:0.battery.percent"),
    ],
}
_ALARM_TOPIC = re.compile(r"(.*?)(?:/(sensor(?:/\w+)?|status/smoke:0|events/rpc|online))?", re.DOTALL)


class Shelly(MappedFormat):
    discovery_topics = (
        *("shellies/+/online", "shellies/+/sensor/+"),
        *("+/online", "+/status/smoke:0", "+/events/rpc"),
    )

    def rules(self, source: Source) -> dict[str, list[Rule]]:
        topic = source.topic
        if not is_meter(topic):
            return {f"{_split(topic)[0]}/{path}": rules for path, rules in _ALARM.items()}
        if "/status/" in topic:
            return {topic: _METER}
        names = {"voltage": "voltage", "current": "current", "power": "current"}
        return {f"{topic}/{path}": [Rule(name)] for path, name in names.items()}

    def will(self, source: Source) -> str | None:
        topic = source.topic
        if not is_meter(
            topic
        ):  # The smoke alarms sleep, and are offline nearly always. The gas alarm is plugged in.
            is_gas = "shellygas" in topic or topic.endswith("/sensor/gas")
            return f"{_split(topic)[0]}/online" if is_gas else None
        prefix = topic.partition("/status/")[0] if "/status/" in topic else "/".join(topic.split("/")[:2])
        return f"{prefix}/online"

    def translate(self, node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
        if is_meter(source.topic) and "/status/" in source.topic:
            return [read_whole(node, source, parse_json(payload), _METER, "C")]
        if not _is_power(source, topic):
            return super().translate(node, source, topic, payload)
        text = payload.decode(errors="replace").strip()
        reading = to_reading({"current": text}, node)
        if "current" in reading.values:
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

    def discover(self, messages: Mapping[str, bytes]) -> Iterable[FoundDevice]:
        alarms = {}
        for topic, payload in messages.items():
            prefix, path = _split(topic)
            if path and (path == "sensor/gas" or "shellygas-" in prefix):
                alarms[prefix] = "gas"
            elif (
                path in ("sensor/smoke", "status/smoke:0")
                or (path and re.search(r"shelly(plus)?smoke-", prefix))
                or (path == "events/rpc" and find(json_object(payload), "params.smoke:0") is not ABSENT)
            ):
                alarms[prefix] = "smoke_detected"
        for prefix, field in alarms.items():
            name, serial = prefix.rpartition("/")[2], re.search(r"-([0-9a-f]{12})$", prefix.lower())
            topic = f"{prefix}/sensor/gas" if field == "gas" else prefix
            yield FoundDevice(
                name,
                "Shelly",
                model="Shelly Gas" if field == "gas" else "Shelly Smoke",
                senses=[field],
                node={"mqtt": {"format": "shelly", "topic": topic}},
                hardware_id=serial[1] if serial else "",
            )


def is_meter(topic: str) -> bool:
    """True for the topic of a meter's channel, and false for an alarm's."""
    return bool(re.search(r"/status/(?!smoke:)|/[a-z]+/\d$", topic))


def _split(topic: str) -> tuple[str, str | None]:
    """Give an alarm's prefix, and which of its topics this is."""
    parts = _ALARM_TOPIC.fullmatch(topic)
    return (parts[1], parts[2]) if parts else (topic, None)


def _is_power(source: Source, topic: str) -> bool:
    """True for a Shelly's power topic. Most of the first generation give power but no current."""
    return topic == f"{source.topic}/power"
