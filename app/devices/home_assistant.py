"""Shows each home in Home Assistant, by MQTT discovery, and acts on its buttons."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from app import messages
from app.clock import Moment
from app.devices.message import MqttMessage
from app.domain.hazards import HAZARDS
from app.domain.node import Node
from app.incidents import answers, freshness, outbox, troubles, wording
from app.incidents.home import Home, RefusedError
from app.ingest.state import NodeState
from app.messages import Text, render
from app.runtime import replies
from app.runtime.commit_loop import CommitLoop
from app.storage.setup import NotFoundError

BIRTH = "homeassistant/status"
TOPICS = (BIRTH, "hearthwatch/+/hush", "hearthwatch/+/test")
REFRESH_S = 10.0
EXPIRE_AFTER_S = 60
"""In place of a last will, which one replica's death would send while the others carry on."""
WHO = "Home Assistant"

_BUTTON = re.compile(r"hearthwatch/([0-9]{1,9})/(hush|test)")
_ENTITIES: dict[str, tuple[str, dict[str, Any]]] = {
    **{
        hazard: ("binary_sensor", {"device_class": traits.device_class}) for hazard, traits in HAZARDS.items()
    },
    "problem": ("binary_sensor", {"name": "Problem", "device_class": "problem"}),
    "fire_probability": (
        "sensor",
        {"name": "Fire probability", "unit_of_measurement": "%", "state_class": "measurement"},
    ),
    "answer": ("sensor", {"name": "Last button", "icon": "mdi:message-reply-text"}),
    "hush": ("button", {"name": "Hush", "icon": "mdi:volume-off"}),
    "test": ("button", {"name": "Test", "icon": "mdi:bell-ring"}),
}

Publish = Callable[[str, str, bool], Awaitable[None]]


class HomeAssistant:
    def __init__(self, commit_loop: CommitLoop, publish: Publish) -> None:
        self._commit_loop, self._publish = commit_loop, publish
        self._announced: dict[int, str | None] = {}
        self._shown: dict[int, tuple[dict[str, Any], float]] = {}
        self._presses: set[asyncio.Task[None]] = set()

    def start_afresh(self) -> None:
        self._announced = dict.fromkeys(self._announced)
        self._shown.clear()

    def take(self, message: MqttMessage) -> None:
        """Act on a button, unless it is retained and so would act again at every reconnection."""
        button = _BUTTON.fullmatch(message.topic)
        if message.retained:
            return
        if message.topic == BIRTH and message.payload == b"online":
            self.start_afresh()
        elif button and message.payload == b"PRESS" and int(button[1]) in self._commit_loop.homes:
            task = asyncio.create_task(self._press(int(button[1]), button[2], message))
            self._presses.add(task)
            task.add_done_callback(self._presses.discard)

    async def show(self) -> None:
        homes, now = self._commit_loop.homes, self._commit_loop.clock.now().monotonic
        for home_id in self._announced.keys() - homes.keys():
            for key in _ENTITIES:
                await self._publish(_config_topic(home_id, key), "", True)
            self._announced.pop(home_id)
            self._shown.pop(home_id, None)
        due = [
            home
            for home in homes.values()
            if (shown := self._shown.get(home.id)) is None
            or self._announced.get(home.id) != home.name
            or shown[0] != _standing(home)
            or now - shown[1] >= REFRESH_S
        ]
        for result in await asyncio.gather(*map(self._show, due), return_exceptions=True):
            if isinstance(result, Exception) and not isinstance(result, NotFoundError):
                raise result

    async def _show(self, home: Home) -> None:
        if self._announced.get(home.id) != home.name:
            self._announced[home.id] = home.name
            await asyncio.gather(
                *(self._publish(_config_topic(home.id, key), _config(home, key), True) for key in _ENTITIES)
            )
        # Through the commit loop, since another replica may have taken the latest readings.
        standing, state, at = await self._commit_loop.run(
            home.id, lambda home, now: (_standing(home), _state(home, now), now.monotonic), every_node=True
        )
        self._shown[home.id] = standing, at
        await self._publish(f"hearthwatch/{home.id}/state", json.dumps(state), False)

    async def _press(self, home_id: int, button: str, message: MqttMessage) -> None:
        def press(home: Home, now: Moment) -> Text | None:
            home.changes()
            if not message.is_first(home.memory.presses):
                return None
            if button == "hush":
                return answers.act(home, "hush", WHO, now, answers.revision_at(home.incident, message.at))
            try:
                answers.test(home, home.sirens, home.contacts, False, now)
            except RefusedError as refusal:
                return refusal.text
            return messages.message("answer-testing")

        with suppress(NotFoundError, OSError):
            if answer := await self._commit_loop.run(home_id, press):
                answer = await replies.confirmed(self._commit_loop, home_id, answer)
                await self._publish(f"hearthwatch/{home_id}/answer", render(answer)[:255], False)


def _standing(home: Home) -> dict[str, Any]:
    """What is shown that needs no node's state, and so is cheap to watch for changes."""
    incident = home.incident
    rooms = incident.rooms.values() if incident else ()
    hazards = {hazard for room in rooms for hazard in room.hazards}
    problems = [render(trouble) for trouble in troubles.current(home)]
    return {
        **{hazard: "ON" if hazard in hazards else "OFF" for hazard in HAZARDS},
        "problem": "ON" if problems else "OFF",
        "rooms": wording.room_names(home, wording.rooms_in_alarm(incident)) if incident else [],
        "problems": problems,
        "hushed": bool(incident and incident.hush_due is not None and not outbox.sirens_not_off(home)),
    }


def _state(home: Home, now: Moment) -> dict[str, Any]:
    """Home Assistant shows OFF as "Clear", so where that is not known it gets null, which is "Unknown"."""
    shown, probabilities = _standing(home), []
    for node in home.nodes.values():
        state = home.logs[node.id].state if node.id in home.logs else NodeState()
        if not _is_known(home, node, state, now):
            hazards = [sensor.hazard for sensor in node.sensors.values() if sensor.hazard]
            shown |= {hazard: None for hazard in hazards if shown[hazard] == "OFF"}
        if node.kind == "room" and state.clock.heard_at is not None:
            probabilities.append(state.fire_probability)
    known = probabilities and shown["fire"] is not None
    return shown | {"fire_probability": round(100 * max(probabilities), 1) if known else None}


def _is_known(home: Home, node: Node, state: NodeState, now: Moment) -> bool:
    silent = freshness.is_offline(home, node, state, now) or freshness.is_late(node, state, now)
    return not silent and state.state != "unknown"


def _config_topic(home_id: int, key: str) -> str:
    return f"homeassistant/{_ENTITIES[key][0]}/hearthwatch_{home_id}/{key}/config"


def _config(home: Home, key: str) -> str:
    component, own = _ENTITIES[key]
    topic = f"hearthwatch/{home.id}"
    config = own | {
        "unique_id": f"hearthwatch_{home.id}_{key}",
        "device": {"identifiers": [f"hearthwatch_{home.id}"], "name": home.name, "model": "Hearthwatch"},
    }
    if key in HAZARDS:
        config["name"] = render(messages.message(f"hazard-{key}")).capitalize()
    if component == "button":
        config |= {"command_topic": f"{topic}/{key}", "qos": 1}
    elif key == "answer":
        config["state_topic"] = f"{topic}/answer"
    else:
        config |= {
            "state_topic": f"{topic}/state",
            "value_template": f"{{{{ value_json.{key} }}}}",
            "expire_after": EXPIRE_AFTER_S,
        }
    if component == "binary_sensor":
        name = "problems" if key == "problem" else "rooms"
        config["json_attributes_topic"] = f"{topic}/state"
        config["json_attributes_template"] = f"{{{{ {{'{name}': value_json.{name}}} | tojson }}}}"
    return json.dumps(config)
