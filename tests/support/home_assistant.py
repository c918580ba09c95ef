"""A stand-in for Home Assistant's WebSocket API. The tests on the real one compare their messages."""

import asyncio
import itertools
from datetime import datetime

from aiohttp import web

from app.demo.standin import StandIn

TOKEN = "long-lived-token"
HISTORY = "history/history_during_period"


class StandInHomeAssistant(StandIn):
    def __init__(self):
        super().__init__()
        self.states, self.entries, self.devices, self.areas = {}, [], [], []
        self.up, self.times = True, itertools.count(1_700_000_000.5)
        self.recorded = []
        """Each state that its history holds, with the entity."""
        self.asked, self.lacks, self.ignores = [], set(), set()
        """The commands that it got, those that it does not know, and those that it never answers."""
        self._subscriptions = {}

    @property
    def settings(self):
        return {"home_assistant_url": self.url, "home_assistant_token": TOKEN}

    def set(self, entity, state, **attributes):
        old = self.states.get(entity)
        diff = {"s": str(state), "c": "context", "lc": next(self.times)}
        self.states[entity] = diff | {"a": (old["a"] if old else {}) | attributes}
        self.recorded.append((entity, {"s": diff["s"], "lu": diff["lc"]}))
        diff |= {"a": attributes} if attributes else {}
        event = {"c": {entity: {"+": diff}}} if old else {"a": {entity: self.states[entity]}}
        self._run(self._tell(entity, event))

    def remove(self, entity):
        del self.states[entity]
        self._run(self._tell(entity, {"r": [entity]}))

    def go_down(self):
        self.up = False
        self._run(self._stop_sockets())

    async def _stop(self):
        await self._stop_sockets()
        await super()._stop()

    async def _stop_sockets(self):
        await asyncio.gather(*(socket.close() for socket in list(self._subscriptions)))

    async def _tell(self, entity, event):
        for socket, subscriptions in list(self._subscriptions.items()):
            for number, entities in list(subscriptions.items()):
                if entity in entities and not socket.closed:
                    await socket.send_json({"id": number, "type": "event", "event": event})

    def _respond(self, request):
        return web.Response(status=404)

    async def _handle(self, raw):
        if not self.up or raw.path != "/api/websocket":
            return web.Response(status=404 if self.up else 502)
        socket = web.WebSocketResponse(timeout=0.1, autoping=False)
        await socket.prepare(raw)
        await socket.send_json({"type": "auth_required", "ha_version": "2024.3.3"})
        if await socket.receive_json() != {"type": "auth", "access_token": TOKEN}:
            await socket.send_json({"type": "auth_invalid", "message": "Invalid access token or password"})
            return socket
        await socket.send_json({"type": "auth_ok", "ha_version": "2024.3.3"})
        self._subscriptions[socket] = {}
        try:
            async for frame in socket:
                if frame.type == web.WSMsgType.TEXT:
                    await self._answer(socket, frame.json())
                elif self.up:
                    await socket.pong(frame.data)
        finally:
            del self._subscriptions[socket]
        return socket

    def _history(self, asked):
        since, found = datetime.fromisoformat(asked["start_time"]).timestamp(), {}
        for entity, row in list(self.recorded):
            if entity in asked["entity_ids"] and row["lu"] > since:
                found.setdefault(entity, []).append(row)
        return found

    async def _answer(self, socket, asked):
        self.asked.append(asked["type"])
        if asked["type"] in self.lacks:
            error = {"code": "unknown_command", "message": "Unknown command."}
            await socket.send_json({"id": asked["id"], "type": "result", "success": False, "error": error})
        if asked["type"] in self.lacks | self.ignores:
            return
        result = {
            "get_states": [
                {"entity_id": name, "state": each["s"], "attributes": each["a"]}
                for name, each in self.states.items()
            ],
            "config/entity_registry/list": self.entries,
            "config/device_registry/list": self.devices,
            "config/area_registry/list": self.areas,
            HISTORY: "start_time" in asked and self._history(asked),
            "subscribe_entities": None,
            "unsubscribe_events": None,
        }[asked["type"]]
        await socket.send_json({"id": asked["id"], "type": "result", "success": True, "result": result})
        if asked["type"] == "unsubscribe_events":
            del self._subscriptions[socket][asked["subscription"]]
        elif asked["type"] == "subscribe_entities" and "states" not in self.ignores:
            self._subscriptions[socket][asked["id"]] = set(asked["entity_ids"])
            states = {name: self.states[name] for name in asked["entity_ids"] if name in self.states}
            await socket.send_json({"id": asked["id"], "type": "event", "event": {"a": states}})
