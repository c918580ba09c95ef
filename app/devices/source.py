"""Where on the broker a node publishes."""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from app.domain.sensors import SENSORS, STATUS

Format = Literal["json", "esphome", "tasmota", "zigbee2mqtt", "shelly", "zwave", "entities"]
if TYPE_CHECKING:
    Quantity = str
else:
    Quantity = Literal[(*SENSORS, *STATUS)]


class Source(Struct, frozen=True):
    topic: str
    format: Format = "json"
    fields: dict[str, str] = {}


def check_topic(topic: str) -> str:
    """Refuse a topic that a broker cannot take, since it would drop the whole connection over it."""
    if "+" in topic or "#" in topic or topic.startswith("$"):
        raise ValueError("name one device's topic, without the wildcards + and # or a leading $")
    if not topic.isprintable() or not topic.strip(" /") or topic.count("/") > 20:
        raise ValueError("it must be printable text, of at most 20 levels")
    return topic.strip().rstrip("/")
