"""Keeps this replica connected to the broker, and subscribed to what its nodes are mapped to.

Every replica hears every message, and the first to lock the home counts it. So there is no leader to
replace when one dies, and nothing to agree on while the database is down.

The session is persistent, so what devices send during a restart is waiting at the broker afterwards.
"""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import aiomqtt
from paho.mqtt.client import MQTTMessage
from yarl import URL

from app.devices import broker, home_assistant
from app.devices.formats import zwave
from app.devices.inbox import Inbox
from app.devices.message import MqttMessage
from app.runtime import replicas
from app.runtime.service import Service, stop_tasks

PAUSE_S = 0.1
"""Between one round of chores and the next."""
RECONNECT_AFTER_S = 0.5
TELL_HOUSEHOLDS_AFTER_S = 60.0
"""Long enough for a broker to restart."""
TOPICS_AT_ONCE = 200
DRAIN_S = 4.0
RETAINED_WITHIN_S = 0.2

log = logging.getLogger("hearthwatch")


class BrokerLink:
    def __init__(self, service: Service, url: str) -> None:
        self._service, self._commit_loop, self._url = service, service.commit_loop, url
        self._stalled = service.commit_loop.stalled_parts
        self._inbox = Inbox(service)
        self._home_assistant = home_assistant.HomeAssistant(service.commit_loop, self._publish)
        self._replica = None if service.store.database.is_sqlite else secrets.randbits(32)
        self._client: aiomqtt.Client | None = None
        self._since: dict[str, float] = {}
        """When each topic was subscribed to on this connection."""
        self._unrouted: set[str] = set()
        """Topics that spoke with no node to hear them. The session may hold them from an earlier run."""
        self._connected_at = self._lost_at = 0.0
        self._settled = asyncio.Event()
        """Clear only until the first attempt to connect has ended."""

    async def publish(self, topic: str, payload: str) -> None:
        """Publish a message, and return once the broker has it. Raises OSError."""
        await self._settled.wait()
        await self._publish(topic, payload, False, qos=1)

    async def run(self) -> None:
        self._lost_at = self._now()
        while True:
            try:
                url = broker.parse_url(self._url)
                await self._stay_connected(url)
            except* broker.BadUrlError as errors:
                self._note_problem(str(errors.exceptions[0]))
            except* (aiomqtt.MqttError, OSError, UnicodeError) as errors:
                self._note_problem(broker.explain(url, errors.exceptions[0]))
            except* Exception:
                log.exception("The MQTT connection failed, and will be made again.")
            self._settled.set()
            self._inbox.follow_nodes()
            self._inbox.release_held()
            if self._now() - self._lost_at > TELL_HOUSEHOLDS_AFTER_S:
                self._inbox.note_broker(away=True)
            await asyncio.sleep(RECONNECT_AFTER_S)

    async def drain(self) -> None:
        """Judge what has been taken from the broker, which will not send it again."""
        self._inbox.release_held()
        with suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_S):
                await self._commit_loop.sweep()
                while self._inbox.is_busy:
                    await self._commit_loop.sweep()

    async def _stay_connected(self, url: URL) -> None:
        if await replicas.older_one_runs(self._commit_loop, self._service.replica_id):
            # It has acted on whatever waits for us, and an old yes must not alarm twice.
            async with broker.connect(url, client_id=self._service.replica_id):
                pass
        # What was waiting arrives at once, before anything is subscribed to.
        self._inbox.follow_nodes()
        await self._read_descriptions(url)
        self._inbox.start_afresh()
        self._since, self._connected_at = {}, self._now()
        async with broker.connect(url, self._receive, self._service.replica_id, persistent=True) as client:
            self._client = client
            self._settled.set()
            self._home_assistant.start_afresh()
            try:
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._follow_nodes(client))
                    tasks.create_task(self._show_homes())
                    await anext(client.messages)  # Gives nothing, and raises when the connection is lost.
            finally:
                self._client = None
                if not self._stalled.cause("broker"):  # A connection that never came to work ends no outage.
                    self._lost_at = self._now()

    async def _read_descriptions(self, url: URL) -> None:
        """Learn what devices' messages mean, on a connection that has none of them waiting."""
        awaited, done = set(self._inbox.description_topics), asyncio.Event()
        if not awaited:
            return

        def receive(sent: MQTTMessage) -> None:
            self._receive(sent)
            awaited.discard(sent.topic)
            if not awaited:
                done.set()

        topics = sorted(awaited)
        async with broker.connect(url, receive) as client:
            await client.subscribe([(topic, 0) for topic in topics])
            with suppress(TimeoutError):
                async with asyncio.timeout(RETAINED_WITHIN_S):
                    await done.wait()
            await client.unsubscribe(topics)  # Its answer comes after a long list that is still on its way.

    async def _follow_nodes(self, client: aiomqtt.Client) -> None:
        await self._subscribe(client)
        log.info("Connected to the MQTT broker.")
        self._stalled.report("broker", None)
        self._inbox.note_broker(away=False)
        while True:
            await self._inbox.has_chores.wait()
            await asyncio.sleep(PAUSE_S)
            self._inbox.has_chores.clear()
            self._inbox.release_held()
            await self._subscribe(client)

    async def _subscribe(self, client: aiomqtt.Client) -> None:
        self._inbox.follow_nodes()
        wanted = {*self._inbox.routes, *home_assistant.TOPICS}
        new = sorted((wanted - self._since.keys()) | (wanted & self._inbox.to_replay))
        new.sort(key=lambda topic: topic not in self._inbox.description_topics)
        dropped = (self._since.keys() | self._unrouted) - wanted
        self._unrouted.clear()
        self._inbox.to_replay.clear()
        if new or dropped:
            self._since = {topic: self._since.get(topic) or self._now() for topic in wanted}
        for start in range(0, len(new), TOPICS_AT_ONCE):
            some = new[start : start + TOPICS_AT_ONCE]
            # A button is heard at QoS 0, which is not kept for later: an old Hush must not hush a new fire.
            codes = await client.subscribe([(topic, int(topic in self._inbox.routes)) for topic in some])
            for topic, code in zip(some, codes, strict=True):
                if getattr(code, "is_failure", False):
                    log.error("The MQTT broker does not let us read %s. Check its access list.", topic)
                    self._inbox.note_refused(topic)
        if dropped:
            await client.unsubscribe(list(dropped))

    async def _show_homes(self) -> None:
        """Keep Home Assistant up to date. A failure here must not cost the connection that readings use."""
        while True:
            try:
                await self._home_assistant.keep_showing()
            except Exception as error:
                log.warning("Home Assistant was not updated (%r).", error)
                self._home_assistant.start_afresh()
                await asyncio.sleep(home_assistant.REFRESH_S)

    def _receive(self, sent: MQTTMessage) -> None:
        if (topic := sent.topic) not in self._inbox.routes:
            topic = zwave.route_of(topic)
        since = self._since.get(topic, self._connected_at)
        message = MqttMessage(
            topic, bytes(sent.payload), bool(sent.retain), self._replica, since, self._now()
        )
        if sent.qos and topic not in self._inbox.routes:
            self._unrouted.add(topic)
            self._inbox.has_chores.set()
        try:
            self._inbox.take(message)
            if self._since:  # Some brokers keep even QoS 0.
                self._home_assistant.take(message)
        except Exception:
            log.exception("An MQTT message on %s could not be read.", topic)

    async def _publish(self, topic: str, payload: str, retain: bool, qos: int = 0) -> None:
        """Publish. A state needs no receipt, since it is sent again every few seconds."""
        if self._client is None:
            raise ConnectionError("the MQTT broker is not connected")
        try:
            await self._client.publish(topic, payload, qos=qos or int(retain), retain=retain)
        except aiomqtt.MqttError as error:
            raise ConnectionError(f"the MQTT broker did not take it ({error})") from None

    def _note_problem(self, problem: str) -> None:
        if problem != self._stalled.cause("broker"):
            log.error("%s", problem)
        self._stalled.report("broker", problem)

    def _now(self) -> float:
        return self._commit_loop.clock.now().monotonic


@asynccontextmanager
async def running(service: Service, url: str) -> AsyncIterator[None]:
    """Run the service, with its link to the broker."""
    link = BrokerLink(service, url)
    async with service.running(link.publish):
        task = service.start_vital("MQTT link", link.run())
        try:
            yield
        finally:
            await stop_tasks(task)
            await link.drain()
