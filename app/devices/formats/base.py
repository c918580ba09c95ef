"""What every format of MQTT message provides, and the parts that they share."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from msgspec.structs import replace

from app.devices.found import FoundDevice
from app.devices.message import MqttMessage
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import MEASURED, STATUS
from app.ingest.heard import Hearing
from app.ingest.parsing import WHOLE_MESSAGE, UnusableError, parse_json, parse_reading
from app.ingest.state import NodeState

Role = Literal["readings", "will", "bridge", "gateway", "driver", "description"]
GO_BETWEENS: tuple[Role, ...] = ("bridge", "gateway", "driver")
"""Whether Zigbee2MQTT, Z-Wave JS UI and its driver for the radio stick are running."""


class Format:
    """How one kind of device speaks over MQTT."""

    discovery_topics: tuple[str, ...] = ()
    """The topic filters on which such devices make themselves known."""

    def topics(self, source: Source) -> dict[str, Role]:
        """Give the topics to follow for a node, and what each carries."""
        raise NotImplementedError

    def translate(self, node: Node, source: Source, topic: str, payload: bytes) -> list[Reading]:
        """Make readings of a message. One without a value is a sign of life. Raises `UnusableError`."""
        raise NotImplementedError

    def describe(self, source: Source, topic: str, payload: bytes) -> Source:
        """Give the source with what its "description" topic says of it, for `translate` to use."""
        return source

    def keep_news(
        self,
        source: Source,
        state: NodeState,
        hearing: Hearing,
        message: MqttMessage,
        reading: Reading,
        in_incident: bool,
    ) -> bool:
        """Take out of a live message's reading what is not new. False drops the whole message."""
        return True

    def discover(self, messages: Mapping[str, bytes]) -> Iterable[FoundDevice]:
        """List the devices that messages show. They are by topic, and may include other formats' too."""
        return ()


def is_online(payload: bytes) -> bool | None:
    """Read an availability message. None if it says neither online nor offline.

    >>> is_online(b"Online"), is_online(b'{"state":"offline"}'), is_online(b"")
    (True, False, None)
    """
    if flag := re.match(rb'(?:\{.*"value": ?)?(true|false)\b', payload[:200]):  # Shelly's and Z-Wave JS UI's
        return flag[1] == b"true"
    word = re.search(rb"\b(on|off)line\b", payload[:200].lower())
    return word[1] == b"on" if word else None


def to_reading(fields: Mapping[str, Any], node: Node, temperature_unit: object = None) -> Reading:
    """Make a reading of named values, whose message may have told its unit of temperature."""
    if temperature_unit in ("C", "F") and temperature_unit != node.units.get("temperature", "C"):
        node = replace(node, units=node.units | {"temperature": str(temperature_unit)})
    return parse_reading(fields, node, may_be_empty=True)


def flat_json(payload: bytes) -> dict[str, Any]:
    """Flatten JSON, so that `{"ANALOG": {"A0": 5}}` becomes `{"ANALOG.A0": 5}`."""
    sent = parse_json(payload)
    if not isinstance(sent, dict):
        raise UnusableError("It is not a JSON object.", WHOLE_MESSAGE)
    if {dict, list}.isdisjoint(map(type, sent.values())):
        return sent
    flat: dict[str, Any] = {}
    for key, value in sent.items():
        flat |= {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
    for key, value in list(flat.items()):
        if isinstance(value, list):  # Tasmota lists the channels of a meter that has several.
            flat |= {f"{key}.{channel}": each for channel, each in enumerate(value[:8])}
    return flat


def pick(sent: Mapping[str, Any], usual: Mapping[str, str], source: Source) -> dict[str, Any]:
    keys = {name: key for name, key in usual.items() if key not in source.fields.values()} | source.fields
    fields = {name: sent[key] for name, key in keys.items() if key in sent}
    if not fields:
        offered = ", ".join(list(sent)[:20])[:300]
        raise UnusableError(f"None of its keys is known ({offered!r}). Name one in the node's `mqtt.fields`.")
    # A sensor that has come loose drops out of the message, and must not go unnoticed.
    return {name: None for name in MEASURED if name in source.fields} | fields


def pick_usual(node: Node, source: Source, payload: bytes) -> dict[str, Any]:
    """Pick the keys that are named as a reading's fields. Null means "not said yet", not "failed"."""
    usual = {name: name for name in (*node.sensors, *STATUS) if name != "smoke"}
    usual |= {"smoke_detected": "smoke"} if node.kind == "room" else {}
    return {
        name: value for name, value in pick(flat_json(payload), usual, source).items() if value is not None
    }
