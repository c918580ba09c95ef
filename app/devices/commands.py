"""The commands that apply MQTT messages to a home."""

from app import messages
from app.clock import Moment
from app.devices import news
from app.devices.formats import FORMATS
from app.devices.formats.base import GO_BETWEENS, Role, is_online
from app.devices.message import MqttMessage
from app.devices.source import Source
from app.domain.node import Node
from app.incidents import supervision, troubles
from app.incidents.home import Home
from app.ingest.health import label
from app.ingest.heard import Hearing
from app.ingest.parsing import WHOLE_MESSAGE
from app.ingest.state import NodeState
from app.runtime.cache import log_of
from app.runtime.commands import Command
from app.runtime.readings import TakeReadings, UnknownTokenError

OUTLIVED_WILL_S = 60.0
"""A retained last will is out of date if the node was heard this recently."""


class TakeMessage(Command[None]):
    """Takes a message's readings as HTTP would, once duplicates and cached values are left out."""

    def __init__(
        self, readings: TakeReadings, source: Source, message: MqttMessage, unheard: bool, to_replay: set[str]
    ) -> None:
        self.home_id, self.node_id, self.size = readings.home_id, readings.node_id, readings.size
        self.stamps, self.recalled = readings.stamps, readings.recalled
        self._readings, self._source, self._message = readings, source, message
        self._unheard, self._to_replay = unheard, to_replay

    def apply(self, home: Home, now: Moment) -> None:
        take, source, message = self._readings, self._source, self._message
        node, readings = take.sender, take.readings
        state, hearing = _open(home, node)
        if message.retained:
            reading = news.missed(hearing, message, readings, self._unheard)
            if reading is None:
                return
            take = TakeReadings(take.detectors, home.nodes[node.id], [reading])
        elif not message.is_first(hearing.recent) or not FORMATS[source.format].keep_news(
            source, state, hearing, message, readings[0], home.incident is not None
        ):
            return
        take.apply(home, now)
        hearing.gone = False
        if news.note_judged(state, hearing, message, take.readings) and not message.retained:
            self._to_replay.add(message.topic)
        if home.memory.troubles and not message.retained:
            for role in GO_BETWEENS:
                troubles.update(home, troubles.key("node", node.id, role), None, now)
            note_broker(home, None, now)


class NotePresence(Command[None]):
    """Records that a node, or the bridge that it speaks through, went online or offline."""

    def __init__(self, node: Node, role: Role, message: MqttMessage) -> None:
        self.home_id, self.node_id = node.home_id, node.id
        self._node, self._role, self._message = node, role, message

    def apply(self, home: Home, now: Moment) -> None:
        node, message, online = self._node, self._message, is_online(self._message.payload)
        state, hearing = _open(home, node)
        if online is None or not (message.retained or message.is_first(hearing.recent)):
            return
        if self._role in GO_BETWEENS:
            text = messages.message("fault-offline", sensor=label(WHOLE_MESSAGE, node.name))
            if self._role == "bridge":
                hearing.bridge_started_at = message.at if online else None
                text = messages.message("trouble-bridge", node=node.name)
            troubles.update(home, troubles.key("node", node.id, self._role), None if online else text, now)
            return
        heard_at = state.clock.heard_at
        if online and not hearing.gone:
            return  # Being connected does not make up for a silence.
        if not online and message.retained and heard_at and now.monotonic - heard_at < OUTLIVED_WILL_S:
            return
        hearing.gone = not online
        if online:
            troubles.update(home, troubles.key("node", node.id, "offline"), None, now)
        else:
            supervision.note_offline(home, node, now)


def broker_troubles(home: Home) -> list[str]:
    return [name for name, t in home.memory.troubles.items() if name.endswith("/broker") and t.due is None]


def note_broker(home: Home, node_id: int | None, now: Moment) -> None:
    """Open the broker's trouble under one of the home's nodes, or mend it if `node_id` is None."""
    if node_id is None:
        for name in broker_troubles(home):
            troubles.update(home, name, None, now)
    else:
        text = messages.message("trouble-broker")
        troubles.update(home, troubles.key("node", node_id, "broker"), text, now)


def _open(home: Home, node: Node) -> tuple[NodeState, Hearing]:
    if node.id not in home.nodes:
        raise UnknownTokenError
    state = log_of(home, node.id).edit()
    state.mqtt = state.mqtt or Hearing()
    return state, state.mqtt
