"""The formats whose messages are read by rules, which a node's `mapping` can correct."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from app.devices import news
from app.devices.formats.base import Format, Role
from app.devices.message import MqttMessage
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import CONDITIONS, MEASURED, SENSORS
from app.ingest import mapping
from app.ingest.heard import Hearing
from app.ingest.mapping import Rule
from app.ingest.parsing import UnusableError, parse_json
from app.ingest.state import NodeState

NAME_A_KEY = "Name one in the node's `mqtt.fields` or `mapping`."


class MappedFormat(Format):
    """A format that spreads a device's values over several topics."""

    def rules(self, source: Source) -> dict[str, list[Rule]]:
        """Give the rules for each topic. A topic with none is a sign of life."""
        raise NotImplementedError

    def will(self, source: Source) -> str | None:
        return None

    def topics(self, source: Source) -> dict[str, Role]:
        will = self.will(source)
        roles: dict[str, Role] = {will: "will"} if will else {}
        return {**dict.fromkeys(self.rules(source), "readings"), **roles}

    def decode(self, payload: bytes, rules: list[Rule]) -> Any:
        return mapping.decode(payload, rules)

    def translate(self, node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
        if not payload:
            raise UnusableError("It is empty.")
        rules = [_corrected(rule, node) for rule in self.rules(source)[topic]]
        return [mapping.apply(rules, self.decode(payload, rules), node) or Reading()]

    def keep_news(
        self,
        source: Source,
        state: NodeState,
        hearing: Hearing,
        message: MqttMessage,
        reading: Reading,
        in_incident: bool,
    ) -> bool:
        """Hold a flag for as long as any topic does, so that one topic's no mends no other's fault."""
        status = dict(reading.status)
        for name in (*CONDITIONS, "battery_low"):
            if name in status:
                hearing.values[f"{name} {message.topic}"] = status[name]
            if name in status or (name == "battery_low" and "battery" in status):
                topics = self.rules(source)
                status[name] = float(any(hearing.values.get(f"{name} {topic}") for topic in topics))
        reading.status = status
        return True


class EntityFormat(MappedFormat):
    """One whose sensors each keep their own pace, and whose self-test flag stands until it is lowered."""

    def keep_news(
        self,
        source: Source,
        state: NodeState,
        hearing: Hearing,
        message: MqttMessage,
        reading: Reading,
        in_incident: bool,
    ) -> bool:
        said = reading.status
        for name in dict.fromkeys((*said, *reading.values, *reading.faults)):
            news.join_topics(state, hearing, message, reading, name)
        reading.status = {**reading.status, **said}
        return super().keep_news(source, state, hearing, message, reading, in_incident)


def read_whole(node: Node, source: Source, sent: Any, usual: Iterable[Rule], unit: str | None) -> Reading:
    """Read a message that holds all of a device's values. `unit` is that of its temperatures."""
    named = [Rule(name, path, required=name in MEASURED) for name, path in source.fields.items()]
    own = list({rule.field: rule for rule in (*named, *mapping.rules_of(node))}.values())
    rules = own + [r for r in usual if all(r.field != o.field and r.path != o.path for o in own)]
    rules = [replace(r, unit=r.unit or unit) if r.field.endswith("temperature") else r for r in rules]
    reading = mapping.apply(rules, sent, node)
    if reading is None:
        raise mapping.unknown_keys(sent, NAME_A_KEY)
    return reading


def overlay(node: Node, payload: bytes, usual: Reading) -> Reading:
    """Put what a node's mapping finds in a message in place of what its format made of those fields."""
    mapped = node.mapping or {}
    own = mapping.apply(mapping.rules_of(node), parse_json(payload), node) or Reading()
    own.values |= {name: value for name, value in usual.values.items() if name not in mapped}
    own.status = {**{name: value for name, value in usual.status.items() if name not in mapped}, **own.status}
    own.shares, own.counts = {**usual.shares, **own.shares}, {**usual.counts, **own.counts}
    own.faults += tuple(name for name in usual.faults if name not in mapped)
    own.unreadable += tuple(name for name in usual.unreadable if name not in mapped)
    own.contradicted += tuple(name for name in usual.contradicted if name not in mapped)
    own.answered += usual.answered
    return own


def json_object(payload: bytes) -> dict[str, Any]:
    """Parse what discovery overheard. Anything but a JSON object is empty."""
    try:
        sent = parse_json(payload)
    except UnusableError:
        return {}
    return sent if isinstance(sent, dict) else {}


def senses(fields: Iterable[str]) -> list[str]:
    named = set(fields)
    return [name for name in SENSORS if name in named]


def _corrected(rule: Rule, node: Node) -> Rule:
    own: Mapping[str, Any] = (node.mapping or {}).get(rule.field, {})
    return replace(rule, **{name: value for name, value in own.items() if value})
