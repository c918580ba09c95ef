"""Keeps this replica connected to Home Assistant, and subscribed to the entities that its nodes name."""

import asyncio
import json
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from math import inf
from typing import Any

from app.devices.home_assistant.commands import Snapshot, TakeStates, entities_of, note_lost, note_unfollowed
from app.devices.home_assistant.connection import Connection, HomeAssistantError, TokenRefusedError, connect
from app.devices.home_assistant.entities import Entity, apply_event, own_entities
from app.devices.home_assistant.history import History
from app.domain.node import Node
from app.messages import Text, message
from app.runtime.commands import CallFunction, Command
from app.runtime.service import LAST_MESSAGE_BYTES, Service, stop_tasks
from app.storage.setup import NotFoundError

TICK_S = 0.5
"""How soon a change of set-up is followed. No state waits for it."""
RECONNECT_AFTER_S = 1.0
RETRY_TOKEN_AFTER_S = 60.0
"""Home Assistant notifies its owner of each refused sign-in."""
TELL_HOUSEHOLDS_AFTER_S = 60.0
"""Long enough for most restarts."""
STATES_WITHIN_S = 30.0
RETAKE_EVERY_S = 30.0
RETAKES_IN_A_TICK = 25
"""Or more, if that is too few to get round. All at once would hold up an alarm."""
MOST_WAITING = 1000
"""Past this many commands, further events wait at Home Assistant."""

log = logging.getLogger("hearthwatch")


class HomeAssistantLink:
    def __init__(self, service: Service) -> None:
        self._service, self._commit_loop = service, service.commit_loop
        self._stalled = service.commit_loop.stalled_parts
        self._replica = secrets.randbits(32)
        self._entities: dict[str, Entity] = {}
        self._followed: dict[int, Node] = {}
        self._followers: dict[str, list[Node]] = {}
        """By entity."""
        self._reloaded = True
        service.commit_loop.cache.on_reload.append(self._note_reload)
        self._own: set[str] = set()
        self.history = History(service, lambda name: self._entities.get(name), self._take)
        self._waiting: set[asyncio.Future[Any]] = set()
        self._working_at = self._told_at = self._connected_at = self._now()

    async def run(self) -> None:
        """Stay connected for as long as any node follows an entity."""
        not_before = -inf
        while True:
            if not self._nodes():
                self._note_working()
            elif self._now() >= not_before:
                try:
                    async with connect(self._service.settings) as connection:
                        await self._follow(connection)
                except HomeAssistantError as error:
                    self._note_problem(str(error))
                    if isinstance(error, TokenRefusedError):
                        not_before = self._now() + RETRY_TOKEN_AFTER_S
                except Exception as error:
                    self._note_problem(f"Home Assistant's answer was not understood ({error!r}).")
            if self._now() - max(self._working_at, self._told_at) > TELL_HOUSEHOLDS_AFTER_S:
                self._told_at = self._now()
                for home_id in {node.home_id for node in self._nodes().values()}:
                    self._submit(CallFunction(home_id, note_lost))
            await asyncio.sleep(RECONNECT_AFTER_S if self._stalled.cause("home_assistant") else TICK_S)

    async def _follow(self, connection: Connection) -> None:
        self._connected_at = subscribed_at = taken_at = self._now()
        followed: dict[int, Node] = {}
        subscription, has_states = None, False
        to_retake: list[int] = []
        while nodes := self._nodes():
            if nodes != followed:
                old, followed = subscription, nodes
                subscription = await connection.subscribe(sorted(self._followers))
                has_states, subscribed_at = False, self._now()
                if old:
                    await connection.call("unsubscribe_events", subscription=old)
            until = taken_at + RETAKE_EVERY_S if has_states and not to_retake else inf
            if event := await self._take_changes(connection, has_states, until):
                self._own = own_entities(await connection.call("config/entity_registry/list"))
                if event["id"] == subscription and not has_states:
                    self._entities, has_states, taken_at = {}, True, self._now()
                    apply_event(self._entities, event["event"])
                    for node in nodes.values():
                        self._take(node, resumed=True)
                else:
                    self._take_event(event, has_states)
            if not to_retake and self._now() - taken_at >= RETAKE_EVERY_S:
                taken_at, to_retake = self._now(), list(nodes)
            if has_states:
                share = RETAKES_IN_A_TICK + int(len(nodes) * TICK_S / RETAKE_EVERY_S)
                for node_id in nodes.keys() & to_retake[:share]:
                    self._take(nodes[node_id])
                del to_retake[:share]
                self._note_working()
            elif self._now() - subscribed_at > STATES_WITHIN_S:
                raise TimeoutError("it sent no states")
            if len(self._waiting) > MOST_WAITING:
                await asyncio.wait(self._waiting)

    async def _take_changes(
        self, connection: Connection, has_states: bool, until: float
    ) -> dict[str, Any] | None:
        """Take events for a tick, or `until` then. One that adds entities is given back, untaken."""
        with suppress(TimeoutError):
            async with asyncio.timeout(TICK_S):
                while len(self._waiting) <= MOST_WAITING:
                    event = await connection.next_event()
                    if "a" in event["event"]:
                        return event
                    self._take_event(event, has_states)
                    if self._now() >= until:
                        break
        return None

    def _take_event(self, event: dict[str, Any], has_states: bool) -> None:
        named = apply_event(self._entities, event["event"])
        for node in {node.id: node for name in named for node in self._followers.get(name, ())}.values():
            if has_states or self._entities.keys() >= set(entities_of(node)):
                self._take(node)

    def _take(self, node: Node, resumed: bool = False) -> None:
        usable: dict[str, Entity] = {}
        unusable: dict[str, Text] = {}
        states = {}
        for name in entities_of(node):
            entity = self._entities.get(name)
            states[name] = f"{entity.state} {entity.unit}".strip() if entity else None
            if entity is None:
                unusable[name] = message("trouble-entity-missing", node=node.name, entity=name)
            elif entity.is_among(self._own):
                unusable[name] = message("trouble-entity-own", node=node.name, entity=name)
            elif entity.field(node.kind) is None:
                unusable[name] = message("trouble-entity-meaning", node=node.name, entity=name)
            else:
                usable[name] = entity
        self._service.last_messages[node.id] = json.dumps(states).encode()[:LAST_MESSAGE_BYTES]
        settled = self._now() - self._connected_at >= TELL_HOUSEHOLDS_AFTER_S
        snapshot = Snapshot(usable, unusable, self._replica, settled, resumed)
        self._submit(TakeStates(self._commit_loop.detectors, node, snapshot, self.history.gaps))

    def _submit(self, command: Command[Any]) -> None:
        def finish(done: asyncio.Future[Any]) -> None:
            self._waiting.discard(done)
            if (error := done.exception()) and not isinstance(error, NotFoundError):
                log.error("Home Assistant's states could not be acted on.", exc_info=error)

        done = self._commit_loop.submit(command)
        self._waiting.add(done)
        done.add_done_callback(finish)

    def _note_reload(self) -> None:
        self._reloaded = True

    def _nodes(self) -> dict[int, Node]:
        """Give the nodes that follow entities, and mend the troubles of any that has stopped."""
        if self._reloaded:
            nodes = {i: node for i, node in self._service.homes.nodes.items() if node.home_assistant}
            for node_id in self._followed.keys() - nodes.keys():
                self._submit(CallFunction(self._followed[node_id].home_id, note_unfollowed, node_id))
            self._followed, self._followers, self._reloaded = nodes, {}, False
            for node in nodes.values():
                for name in entities_of(node):
                    self._followers.setdefault(name, []).append(node)
        return self._followed

    def _note_working(self) -> None:
        self._working_at = self._now()
        self._stalled.report("home_assistant", None)

    def _note_problem(self, problem: str) -> None:
        if problem != self._stalled.cause("home_assistant"):
            log.error("%s", problem)
        self._stalled.report("home_assistant", problem)

    def _now(self) -> float:
        return self._commit_loop.clock.now().monotonic


@asynccontextmanager
async def following(service: Service) -> AsyncIterator[None]:
    """Follow Home Assistant, beside a service that is running."""
    link = HomeAssistantLink(service)
    listening = service.start_vital("Home Assistant link", link.run())
    looking_back = service.start_vital("reader of Home Assistant's history", link.history.run())
    try:
        yield
    finally:
        await stop_tasks(listening, looking_back)
