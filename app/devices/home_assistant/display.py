"""Shows each home in Home Assistant, by MQTT discovery, and acts on its buttons."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import islice
from typing import Any

from app import messages
from app.clock import Moment
from app.devices.home_assistant.entities import OWN_PREFIX
from app.devices.message import MqttMessage
from app.domain.hazards import HAZARDS
from app.domain.node import Node
from app.incidents import answers, drills, freshness, outbox, snooze, troubles, wording
from app.incidents.home import Home, RefusedError
from app.ingest.state import NodeState
from app.messages import Text, render
from app.runtime import replies
from app.runtime.commit_loop import CommitLoop
from app.storage.setup import NotFoundError

BIRTH = "homeassistant/status"
TOPICS = (BIRTH, *(f"hearthwatch/+/{button}" for button in ("ack", "hush", "test", "snooze/+")))
REFRESH_S = 10.0
SETTLE_S = 0.1
"""A change waits this long to be shown, so that its sirens go first."""
LOOK_EVERY_S = 1.0
HOMES_AT_ONCE = 10
PAUSE_S = 0.02
"""After each few homes. Showing a thousand at once would hold up an alarm."""
EXPIRE_AFTER_S = 60
"""In place of a last will, which one replica's death would send while the others carry on."""
WHO = "Home Assistant"

_BUTTON = re.compile(r"hearthwatch/([0-9]{1,9})/(ack|hush|test|snooze/[0-9]{1,9})")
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
    "ack": ("button", {"name": "Acknowledge", "icon": "mdi:check"}),
    "hush": ("button", {"name": "Hush", "icon": "mdi:volume-off"}),
    "test": ("button", {"name": "Test", "icon": "mdi:bell-ring"}),
}

Publish = Callable[[str, str, bool], Awaitable[None]]


class HomeAssistant:
    def __init__(self, commit_loop: CommitLoop, publish: Publish) -> None:
        self._commit_loop, self._publish = commit_loop, publish
        self._announced: dict[int, set[str]] = {}
        """The topics of each home's entities."""
        self._names: dict[int, dict[int | None, str]] = {}
        self._shown: dict[int, tuple[dict[str, Any], float]] = {}
        """What each home showed and when, the longest ago first."""
        self._touched: dict[int, None] = {}
        """The homes to look at, the last one first."""
        self._woken = asyncio.Event()
        commit_loop.cache.on_touch.append(self._touch)
        self._presses: set[asyncio.Task[None]] = set()

    def start_afresh(self) -> None:
        self._names.clear()
        self._shown.clear()
        for home_id in sorted({*self._announced, *self._commit_loop.homes}, key=self._has_incident):
            self._touch(home_id)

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

    async def keep_showing(self) -> None:
        """Show each home when it changes, and again every `REFRESH_S`."""
        while True:
            self._woken.clear()
            if due := self._due():
                for result in await asyncio.gather(*map(self._show, due), return_exceptions=True):
                    if isinstance(result, Exception) and not isinstance(result, NotFoundError):
                        raise result
                await asyncio.sleep(PAUSE_S)
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_EVERY_S):
                    await self._woken.wait()
            await asyncio.sleep(SETTLE_S)

    def _touch(self, home_id: int) -> None:
        self._touched.pop(home_id, None)
        self._touched[home_id] = None
        self._woken.set()

    def _due(self) -> set[int]:
        """Pick the next few homes: some that have changed, and some that were shown long ago."""
        due: set[int] = set()
        while self._touched and len(due) < HOMES_AT_ONCE:
            home_id, _ = self._touched.popitem()
            home, shown = self._commit_loop.homes.get(home_id), self._shown.get(home_id)
            same = home and shown and (shown[0], self._names.get(home_id)) == (_standing(home), _names(home))
            if not same:
                due.add(home_id)
        stale_before = self._now() - REFRESH_S + LOOK_EVERY_S + SETTLE_S
        oldest = islice(self._shown.items(), HOMES_AT_ONCE)
        return due | {home_id for home_id, (_, at) in oldest if at <= stale_before}

    def _has_incident(self, home_id: int) -> bool:
        home = self._commit_loop.homes.get(home_id)
        return bool(home and home.incident)

    def _now(self) -> float:
        return self._commit_loop.clock.now().monotonic

    async def _show(self, home_id: int) -> None:
        self._shown.pop(home_id, None)
        if (home := self._commit_loop.homes.get(home_id)) is None:
            self._names.pop(home_id, None)
            await self._announce(home_id, {})
            del self._announced[home_id]
            return
        if self._names.get(home.id) != (names := _names(home)):
            self._names[home.id] = names
            await self._announce(home.id, _configs(home))
        # Through the commit loop, since another replica may have taken the latest readings.
        standing, state, at = await self._commit_loop.run(
            home.id, lambda home, now: (_standing(home), _state(home, now), now.monotonic), every_node=True
        )
        self._shown[home.id] = standing, at
        await self._publish(f"hearthwatch/{home.id}/state", json.dumps(state), False)

    async def _announce(self, home_id: int, configs: dict[str, str]) -> None:
        """Publish a home's entities, and withdraw those that it no longer has."""
        payloads = dict.fromkeys(self._announced.get(home_id, ()), "") | configs
        self._announced[home_id] = set(payloads)
        await asyncio.gather(*(self._publish(topic, payload, True) for topic, payload in payloads.items()))
        self._announced[home_id] = set(configs)

    async def _press(self, home_id: int, button: str, message: MqttMessage) -> None:
        def press(home: Home, now: Moment) -> Text | None:
            home.changes()
            if not message.is_first(home.memory.presses):
                return None
            try:
                return _act(home, button, message.at, now)
            except RefusedError as refusal:
                return refusal.text

        with suppress(NotFoundError, OSError):
            if answer := await self._commit_loop.run(home_id, press):
                answer = await replies.confirmed(self._commit_loop, home_id, answer)
                await self._publish(f"hearthwatch/{home_id}/answer", render(answer)[:255], False)


def _act(home: Home, button: str, pressed_at: float, now: Moment) -> Text:
    if button == "test":
        drills.test(home, home.sirens, home.contacts, False, now, WHO)
        return messages.message("answer-testing")
    if button.startswith("snooze/"):
        node_id = int(button.removeprefix("snooze/"))
        snooze.snooze(home, node_id, snooze.USUAL_MINUTES, WHO, now)
        return messages.message("answer-snoozed", room=home.nodes[node_id].name, minutes=snooze.USUAL_MINUTES)
    action: answers.Action = "hush" if button == "hush" else "ack"
    return answers.act(home, action, WHO, now, answers.revision_at(home.incident, pressed_at))


def _names(home: Home) -> dict[int | None, str]:
    return {None: home.name, **{node.id: node.name for node in home.nodes.values()}}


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
        "snoozed": [home.nodes[i].name for i in home.memory.snoozes if i in home.nodes],
        "hushed": bool(incident and incident.hush_due is not None and not outbox.sirens_not_off(home)),
    }


def _state(home: Home, now: Moment) -> dict[str, Any]:
    """Home Assistant shows OFF as "Clear", so where that is not known it gets null, which is "Unknown"."""
    shown, probabilities, nodes = _standing(home), [], {}
    for node in home.nodes.values():
        state = home.logs[node.id].state if node.id in home.logs else NodeState()
        is_known = _is_known(home, node, state, now)
        nodes[str(node.id)] = {
            "state": state.state if is_known or state.state == "alarm" else None,
            "reason": render(state.reason) if is_known or state.state in ("alarm", "unknown") else "",
            "snoozed_until": snooze.ends_at(home, node.id, now),
        }
        if not is_known:
            hazards = [sensor.hazard for sensor in node.sensors.values() if sensor.hazard]
            shown |= {hazard: None for hazard in hazards if shown[hazard] == "OFF"}
        if node.kind == "room" and state.clock.heard_at is not None:
            probabilities.append(state.fire_probability)
    known = probabilities and shown["fire"] is not None
    return shown | {"fire_probability": round(100 * max(probabilities), 1) if known else None, "nodes": nodes}


def _is_known(home: Home, node: Node, state: NodeState, now: Moment) -> bool:
    silent = freshness.is_offline(home, node, state, now) or freshness.is_late(node, state, now)
    return not silent and state.state != "unknown"


def _configs(home: Home) -> dict[str, str]:
    """Give what announces each of a home's entities, by its topic."""
    entities = _ENTITIES | {f"node_{node.id}": ("sensor", _room(node)) for node in home.nodes.values()}
    entities |= {
        f"snooze_{node.id}": ("button", _snooze_button(node))
        for node in home.nodes.values()
        if node.kind == "room"
    }
    return {
        f"homeassistant/{component}/hearthwatch_{home.id}/{key}/config": _config(home, key, component, own)
        for key, (component, own) in entities.items()
    }


def _room(node: Node) -> dict[str, Any]:
    entry = f"value_json.nodes.get('{node.id}', {{}})"
    attributes = ", ".join(f"'{name}': {entry}.get('{name}')" for name in ("reason", "snoozed_until"))
    return {
        "name": node.name,
        "icon": "mdi:smoke-detector" if node.kind == "room" else "mdi:flash",
        "value_template": f"{{{{ {entry}.get('state') }}}}",
        "json_attributes_topic": f"hearthwatch/{node.home_id}/state",
        "json_attributes_template": f"{{{{ {{{attributes}}} | tojson }}}}",
    }


def _snooze_button(node: Node) -> dict[str, Any]:
    topic = f"hearthwatch/{node.home_id}/snooze/{node.id}"
    return {"name": f"Snooze {node.name}", "icon": "mdi:sleep", "command_topic": topic}


def _config(home: Home, key: str, component: str, own: dict[str, Any]) -> str:
    topic = f"hearthwatch/{home.id}"
    config: dict[str, Any] = {
        "unique_id": f"{OWN_PREFIX}{home.id}_{key}",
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
    return json.dumps(config | own)
