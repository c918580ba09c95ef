"""Takes each node's messages into the same intake as HTTP. None waits for another's commit."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec

from app.clock import Moment
from app.devices import formats, news
from app.devices.message import Message
from app.devices.source import Source
from app.domain.node import Node
from app.incidents import supervision, troubles
from app.incidents.home import Home
from app.ingest.heard import Hearing
from app.ingest.report import MAX_READINGS, Report, UnusableError
from app.ingest.state import NodeState
from app.runtime.job import Job
from app.runtime.readings import UnknownTokenError
from app.runtime.service import Service
from app.storage.setup import NotFoundError

COMPLAIN_EVERY_S = 600.0
OUTLIVED_WILL_S = 60.0
"""A retained last will is out of date if the node was heard this recently."""

log = logging.getLogger("hearthwatch")


@dataclass(slots=True)
class Feed:
    """A node that is mapped to the broker."""

    node: Node
    source: Source
    topics: dict[str, formats.Role]
    heard: set[str] = field(default_factory=set)
    """The topics that have spoken on this connection."""
    waiting: int = 0
    held: dict[tuple[str, bool], tuple[Message, list[Report]]] = field(default_factory=dict)
    """In a flood: the latest message on each topic, and the latest in which a detector said yes."""
    complained_at: float | None = None


class Inbox:
    def __init__(self, service: Service) -> None:
        self._commit_loop, self._intake = service.commit_loop, service.intake
        self._feeds: dict[int, Feed] = {}
        self.routes: dict[str, list[Feed]] = {}
        self.to_replay: set[str] = set()
        """Topics to subscribe to again, to learn what the broker retains on them."""

    def follow_nodes(self) -> None:
        nodes = {i: node for i, node in self._commit_loop.cache.nodes.items() if node.mqtt}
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
            self.to_replay.update(feed.topics)
            changed.add(node_id)
        if changed:
            self.routes = {}
            for feed in self._feeds.values():
                for topic in feed.topics:
                    self.routes.setdefault(topic, []).append(feed)

    def start_afresh(self) -> None:
        for feed in self._feeds.values():
            feed.heard.clear()

    def take(self, message: Message) -> None:
        for feed in self.routes.get(message.topic, ()):
            feed.node = self._commit_loop.cache.nodes.get(feed.node.id, feed.node)
            reports: list[Report] = []
            try:
                if feed.topics[message.topic] == "readings":
                    reports = formats.translate(feed.node, feed.source, message.topic, message.payload)
            except UnusableError as error:
                if message.payload:  # An empty one only clears what the broker retains.
                    self._complain(feed, message, str(error))
                    if not message.retained and self._intake.admits(feed.node):
                        refusal = self._intake.refusal(feed.node, error)
                        self._commit_loop.submit(refusal).add_done_callback(_report_failure)
                continue
            if not feed.held and feed.waiting < MAX_READINGS and self._intake.admits(feed.node):
                self._submit(feed, message, reports)
            else:
                key = message.topic, any(any(news.sayings([report]).values()) for report in reports)
                feed.held.pop(key, None)
                feed.held[key] = message, reports
                self._complain(feed, message, "They come too fast, so only the latest are judged.")

    def release_held(self) -> None:
        for feed in self._feeds.values():
            if feed.held and feed.waiting < MAX_READINGS:
                held, feed.held = feed.held, {}
                for message, reports in held.values():
                    self._submit(feed, message, reports)

    def note_broker(self, away: bool) -> None:
        """Tell each household that depends on the broker. A quiet detector would not be missed for a day."""
        homes = self._commit_loop.cache.homes
        first_nodes = {feed.node.home_id: feed.node.id for feed in reversed(self._feeds.values())}
        for home_id, node_id in first_nodes.items():
            if home_id in homes and away != bool(_broker_troubles(homes[home_id])):
                action = partial(_note_broker, node_id if away else None)
                self._commit_loop.submit(Job(home_id, action, asyncio.Future())).add_done_callback(
                    _report_failure
                )

    def _submit(self, feed: Feed, message: Message, reports: list[Report]) -> None:
        node, unheard = feed.node, message.topic not in feed.heard
        feed.heard.add(message.topic)
        if reports:
            job = self._intake.job(node, reports)
            job.action = partial(self._judge, feed, message, reports, unheard, job.action)
        else:
            job = Job(node.home_id, partial(self._note_presence, feed, message), asyncio.Future(), node.id)
        feed.waiting += job.size

        def finish(done: asyncio.Future[Any]) -> None:
            feed.waiting -= job.size
            _report_failure(done)
            if isinstance(done.exception(), UnknownTokenError) and node.id in self._commit_loop.cache.nodes:
                self.take(message)  # Its token was replaced meanwhile, which is nothing to MQTT.

        self._commit_loop.submit(job).add_done_callback(finish)

    def _judge(
        self,
        feed: Feed,
        message: Message,
        reports: list[Report],
        unheard: bool,
        judge: Callable[[Home, Moment], object],
        home: Home,
        now: Moment,
    ) -> None:
        state, hearing = self._open(home, feed)
        if message.retained:
            report = news.missed(hearing, message, reports, unheard)
            if report is None:
                return
            reports = [report]
            judge = self._intake.job(home.nodes[feed.node.id], reports).action
        elif not message.is_first(hearing.recent):
            return
        elif feed.source.format == "shelly":
            if not news.prefer_measured_current(
                hearing, message, formats.is_power(feed.source, message.topic)
            ):
                return
        elif feed.source.format == "zigbee2mqtt":
            if not news.drop_cached(state, hearing, message, reports[0], home.incident is not None):
                return
        elif feed.source.format == "esphome":
            news.join_topics(state, hearing, message, reports[0], formats.entity(feed.source, message.topic))
        judge(home, now)
        hearing.gone = False
        if news.note_judged(state, hearing, message, reports) and not message.retained:
            self.to_replay.add(message.topic)
        if home.memory.troubles and not message.retained:
            troubles.update(home, troubles.key("node", feed.node.id, "bridge"), None, now)
            _note_broker(None, home, now)

    def _note_presence(self, feed: Feed, message: Message, home: Home, now: Moment) -> None:
        state, hearing = self._open(home, feed)
        node, online = feed.node, formats.is_online(message.payload)
        if online is None or not (message.retained or message.is_first(hearing.recent)):
            return
        if feed.topics[message.topic] == "bridge":
            hearing.bridge_started_at = message.at if online else None
            text = None if online else f"Zigbee2MQTT is offline, so the {node.name} node cannot be heard"
            troubles.update(home, troubles.key("node", node.id, "bridge"), text, now)
            return
        heard_at = state.timeline.heard_at
        if online and not hearing.gone:
            return  # Being connected does not make up for a silence.
        if not online and message.retained and heard_at and now.monotonic - heard_at < OUTLIVED_WILL_S:
            return
        hearing.gone = not online
        if online:
            troubles.update(home, troubles.key("node", node.id, "offline"), None, now)
        else:
            supervision.note_offline(home, node, now)

    def _open(self, home: Home, feed: Feed) -> tuple[NodeState, Hearing]:
        if feed.node.id not in home.nodes:
            raise UnknownTokenError
        state = self._commit_loop.cache.log_of(home, feed.node.id).edit()
        state.mqtt = state.mqtt or Hearing()
        return state, state.mqtt

    def _complain(self, feed: Feed, message: Message, why: str) -> None:
        if feed.complained_at is None or message.at - feed.complained_at > COMPLAIN_EVERY_S:
            feed.complained_at = message.at
            log.warning("A message of the %s node on %s is not used. %s", feed.node.name, message.topic, why)


def _broker_troubles(home: Home) -> list[str]:
    return [name for name, t in home.memory.troubles.items() if name.endswith("/broker") and t.due is None]


def _note_broker(node_id: int | None, home: Home, now: Moment) -> None:
    """The trouble is kept under one of the home's nodes. None mends it."""
    if node_id is None:
        for name in _broker_troubles(home):
            troubles.update(home, name, None, now)
    else:
        text = "the MQTT broker cannot be reached, so its nodes cannot be heard"
        troubles.update(home, troubles.key("node", node_id, "broker"), text, now)


def _report_failure(done: asyncio.Future[Any]) -> None:
    error = done.exception()
    if error and not isinstance(error, UnknownTokenError | NotFoundError):
        log.error("An MQTT message could not be acted on.", exc_info=error)
