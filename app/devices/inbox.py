"""Routes each MQTT message to its nodes, and submits it as a command. None waits for another's commit."""

import asyncio
import logging
from dataclasses import dataclass, field
from typing import Any

import msgspec

from app.devices import formats, news
from app.devices.commands import NotePresence, TakeMessage, broker_troubles, note_broker
from app.devices.formats.base import Role, is_online
from app.devices.message import MqttMessage
from app.devices.source import Source
from app.domain.node import Node
from app.domain.reading import Reading
from app.incidents import supervision
from app.ingest.parsing import MAX_READINGS, UnusableError
from app.runtime.commands import CallFunction, Command
from app.runtime.readings import NoteUnusable, TakeReadings, UnknownTokenError
from app.runtime.service import LAST_MESSAGE_BYTES, Service
from app.storage.setup import NotFoundError

COMPLAIN_EVERY_S = 600.0

log = logging.getLogger("hearthwatch")


@dataclass(slots=True)
class Feed:
    """A node that is mapped to the broker."""

    node: Node
    source: Source
    topics: dict[str, Role]
    heard: set[str] = field(default_factory=set)
    """The topics that have spoken on this connection."""
    waiting: int = 0
    held: dict[tuple[str, bool], tuple[MqttMessage, list[Reading]]] = field(default_factory=dict)
    """In a flood: the latest message on each topic, and the latest in which a detector said yes."""
    complained_at: float | None = None


class Inbox:
    def __init__(self, service: Service) -> None:
        self._commit_loop, self._homes, self._admits = (
            service.commit_loop,
            service.homes,
            service.rate_limiter.admits,
        )
        self._last_messages = service.last_messages
        self._feeds: dict[int, Feed] = {}
        self._descriptions: dict[str, bytes] = {}
        self._gateways: dict[str, MqttMessage] = {}
        """The best retained status under each filter. A gateway that was renamed leaves its will behind."""
        self.description_topics: set[str] = set()
        """Those that say what other topics' messages mean, and so must be heard first."""
        self.routes: dict[str, list[Feed]] = {}
        self.to_replay: set[str] = set()
        """Topics to subscribe to again, to learn what the broker retains on them."""
        self.has_chores = asyncio.Event()
        """Set when there may be nodes to follow, topics to replay or held messages to release."""
        service.commit_loop.cache.on_reload.append(self.has_chores.set)

    def follow_nodes(self) -> None:
        nodes = {i: node for i, node in self._homes.nodes.items() if node.mqtt}
        changed = self._feeds.keys() - nodes.keys()
        for node_id in changed:
            del self._feeds[node_id]
        for node_id, node in nodes.items():
            feed = self._feeds.get(node_id)
            if feed and feed.node.mqtt == node.mqtt:
                feed.node = node
                continue
            source = msgspec.convert(node.mqtt, Source)
            feed = self._feeds[node_id] = Feed(node, source, formats.topics(source))
            self._describe(feed)
            self.to_replay.update(feed.topics)
            changed.add(node_id)
        if changed:
            self.routes = {}
            for feed in self._feeds.values():
                for topic in feed.topics:
                    self.routes.setdefault(topic, []).append(feed)
            self.description_topics = {
                topic
                for topic, feeds in self.routes.items()
                if any(feed.topics[topic] == "description" for feed in feeds)
            }
            self._descriptions = {t: said for t, said in self._descriptions.items() if t in self.routes}

    @property
    def is_busy(self) -> bool:
        return any(feed.waiting for feed in self._feeds.values())

    def start_afresh(self) -> None:
        for feed in self._feeds.values():
            feed.heard.clear()

    def take(self, message: MqttMessage) -> None:
        if "+" in message.topic and message.retained:
            if is_online(message.payload) or message.topic not in self._gateways:
                self._gateways[message.topic] = message
            self.has_chores.set()
            return
        self._gateways.pop(message.topic, None)
        for feed in self.routes.get(message.topic, ()):
            feed.node = self._homes.nodes.get(feed.node.id, feed.node)
            if feed.topics[message.topic] == "description":
                if message.payload:  # Clearing what the broker retains changes no device.
                    self._descriptions[message.topic] = message.payload
                    self._describe(feed)
                continue
            readings: list[Reading] = []
            try:
                if feed.topics[message.topic] == "readings":
                    self._last_messages[feed.node.id] = message.payload[:LAST_MESSAGE_BYTES]
                    readings = formats.translate(feed.node, feed.source, message.topic, message.payload)
            except UnusableError as error:
                if message.payload:  # An empty one only clears what the broker retains.
                    self._complain(feed, message, str(error))
                    if not message.retained and self._admits(feed.node):
                        self._submit(NoteUnusable(feed.node, error))
                continue
            if not feed.held and feed.waiting < MAX_READINGS and self._admits(feed.node):
                self._submit_message(feed, message, readings)
            else:
                key = message.topic, any(any(news.sayings([reading]).values()) for reading in readings)
                feed.held.pop(key, None)
                feed.held[key] = message, readings
                self.has_chores.set()
                self._complain(feed, message, "They come too fast, so only the latest are judged.")

    def release_held(self) -> None:
        while self._gateways:
            topic, message = self._gateways.popitem()
            for feed in self.routes.get(topic, ()):
                self._submit_message(feed, message, [])
        for feed in self._feeds.values():
            if feed.held and feed.waiting < MAX_READINGS:
                held, feed.held = feed.held, {}
                for message, readings in held.values():
                    self._submit_message(feed, message, readings)

    def note_broker(self, away: bool) -> None:
        """Tell each household that depends on the broker. A quiet detector would not be missed for a day."""
        first_nodes = {feed.node.home_id: feed.node.id for feed in reversed(self._feeds.values())}
        for home_id, node_id in first_nodes.items():
            if home_id in self._homes and away != bool(broker_troubles(self._homes[home_id])):
                self._submit(CallFunction(home_id, note_broker, node_id if away else None))

    def note_refused(self, topic: str) -> None:
        """Tell each household that has a node on a topic which the broker does not let us read."""
        for feed in self.routes.get(topic, ()):
            if feed.topics[topic] == "readings":
                self._submit(CallFunction(feed.node.home_id, supervision.note_offline, feed.node))

    def _describe(self, feed: Feed) -> None:
        source = msgspec.convert(msgspec.structs.asdict(feed.source), Source)  # As it was set up.
        for topic, payload in self._descriptions.items():
            if feed.topics.get(topic) == "description":
                source = formats.FORMATS[source.format].describe(source, topic, payload)
        feed.source = source

    def _submit(self, command: Command[Any]) -> None:
        self._commit_loop.submit(command).add_done_callback(_report_failure)

    def _submit_message(self, feed: Feed, message: MqttMessage, readings: list[Reading]) -> None:
        node, unheard = feed.node, message.topic not in feed.heard
        feed.heard.add(message.topic)
        command: Command[None]
        if readings:
            take = TakeReadings(self._commit_loop.detectors, node, readings)
            command = TakeMessage(take, feed.source, message, unheard, self.to_replay)
        else:
            command = NotePresence(node, feed.topics[message.topic], message)
        feed.waiting += command.size

        def finish(done: asyncio.Future[Any]) -> None:
            feed.waiting -= command.size
            if self.to_replay or feed.held:
                self.has_chores.set()
            _report_failure(done)
            if isinstance(done.exception(), UnknownTokenError) and node.id in self._homes.nodes:
                self.take(message)  # Its token was replaced meanwhile, which is nothing to MQTT.

        self._commit_loop.submit(command).add_done_callback(finish)

    def _complain(self, feed: Feed, message: MqttMessage, why: str) -> None:
        if feed.complained_at is None or message.at - feed.complained_at > COMPLAIN_EVERY_S:
            feed.complained_at = message.at
            log.warning("A message of the %s node on %s is not used. %s", feed.node.name, message.topic, why)


def _report_failure(done: asyncio.Future[Any]) -> None:
    error = done.exception()
    if error and not isinstance(error, UnknownTokenError | NotFoundError):
        log.error("An MQTT message could not be acted on.", exc_info=error)
