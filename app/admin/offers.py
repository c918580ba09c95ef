"""Sets the devices that were found against what is stored, and plans to add the rest."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from app.admin.client import Client
from app.admin.plan import Part, Plan
from app.api.siren_settings import without_secrets
from app.devices.discovery import Discovery, discover
from app.devices.found import FoundDevice
from app.domain.sensors import DETECTORS, SENSORS
from app.settings import Settings

Body = dict[str, Any]
LONGEST_NAME = 100
NOWHERE_TO_LOOK = (
    "There is nowhere to look for devices. Set HEARTHWATCH_MQTT_URL to your broker, such as"
    " mqtt://user:password@192.168.1.10, or HEARTHWATCH_HOME_ASSISTANT_URL and"
    " HEARTHWATCH_HOME_ASSISTANT_TOKEN, or both. Start the server with the same settings"
)


@dataclass
class Offer:
    """One device, with what is stored of it and what could be added."""

    device: FoundDevice
    stored_node: Body | None
    stored_siren: Body | None

    @property
    def node(self) -> Part | None:
        body = None if self.stored_node else self.device.node
        if not body:
            return None
        return Part("node", body | {"name": self.title}, discovered=True, room_names=self._room_names)

    @property
    def _room_names(self) -> tuple[str, ...]:
        if not (room := self.device.room):
            return ()
        senses = sorted(self.device.senses, key=lambda name: (name not in DETECTORS, not _is_danger(name)))
        words = [name.removesuffix("_detected").replace("_", " ") for name in senses[:1]]
        names = (room, *(f"{room} ({'CO' if word == 'co' else word})" for word in words))
        return tuple(name for name in names if not Part("node", {"name": name}).faults())

    @property
    def siren(self) -> Part | None:
        body = None if self.stored_siren else self.device.siren
        return Part("siren", body | {"name": self.title}, discovered=True) if body else None

    @property
    def title(self) -> str:
        """Its name with its room, since an alarm must say where."""
        name, room = self.device.name, self.device.room or ""
        words = name.casefold().replace("_", " ").replace("-", " ")
        return (name if room.casefold() in words else f"{room}: {name}")[:LONGEST_NAME]

    @property
    def obstacle(self) -> str | None:
        """Why it cannot be added as it was found, such as a meter whose circuit's rating is not known."""
        if not (self.device.node or self.device.siren):
            return "its messages are not understood, so it needs a mapping"
        faults = [fault for part in (self.node, self.siren) if part for fault in part.faults().values()]
        return "; ".join(faults) or None

    @property
    def can_be_added(self) -> bool:
        return bool(self.node or self.siren) and not self.obstacle

    @property
    def is_alarm(self) -> bool:
        return not DETECTORS.keys().isdisjoint(self.device.senses) or "co" in self.device.senses

    def as_json(self) -> Body:
        device = self.device
        return {name: getattr(device, name) for name in device.__struct_fields__} | {
            "siren": device.siren and without_secrets(device.siren),
            "node_id": self.stored_node and self.stored_node["id"],
            "siren_id": self.stored_siren and self.stored_siren["id"],
            "obstacle": self.obstacle,
        }


def look(settings: Settings) -> Discovery:
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:  # MQTT needs it on Windows.
        return runner.run(discover(settings))


def stored_parts(client: Client) -> tuple[list[Body], list[Body]]:
    """Give the nodes and the sirens of every home, since a device is in only one."""
    homes = [f"/homes/{home['id']}" for home in client.items("/homes")]
    return (
        [node for home in homes for node in client.items(f"{home}/nodes")],
        [siren for home in homes for siren in client.items(f"{home}/sirens")],
    )


def make_offers(devices: Iterable[list[FoundDevice]], nodes: list[Body], sirens: list[Body]) -> list[Offer]:
    """Give one offer for each device, in the order of their rooms."""
    offers = [
        Offer(
            _best(ways),
            next((node for node in nodes for way in ways if way.node and _watches(node, way)), None),
            next((each for each in sirens for way in ways if way.siren and _sounds(each, way.siren)), None),
        )
        for ways in devices
    ]
    return sorted(offers, key=lambda o: (not o.device.room, (o.device.room or "").casefold(), o.device.name))


def add_to_plan(plan: Plan, offers: Sequence[Offer]) -> None:
    """Plan what each lacks. A siren learns which node it also is, so that its own noise raises no alarm."""
    names = Counter[str]()
    for offer in offers:
        node, siren = offer.node, offer.siren
        names[offer.title] += 1
        for part in filter(None, (node, siren)):
            if (count := names[offer.title]) > 1:
                part.body["name"] = f"{offer.title[: LONGEST_NAME - 5]} {count}"
            plan.parts.append(part)
        if siren and offer.stored_node:
            siren.body["node_id"] = offer.stored_node["id"]
        elif siren:
            siren.node = node
        elif node and offer.stored_siren:
            node.stored_siren_id = offer.stored_siren["id"]


def _best(ways: list[FoundDevice]) -> FoundDevice:
    """Take the way that senses the most dangers, and from the others whatever it lacks."""
    best = max(ways, key=lambda way: (bool(way.node), sum(_is_danger(name) for name in way.senses)))
    room = next((way.room for way in reversed(ways) if way.room), None)  # An area beats a guess from a name.
    siren = next((way.siren for way in ways if way.siren), None)
    model = best.model or next((way.model for way in ways if way.model), "")
    return FoundDevice(best.name, best.origin, room, model, best.senses, best.node, siren, best.hardware_id)


def _is_danger(sensor: str) -> bool:
    return sensor in SENSORS and bool(SENSORS[sensor].hazard)


def _watches(node: Body, way: FoundDevice) -> bool:
    found = way.node or {}
    if wanted := found.get("home_assistant"):
        # A node that follows only an alarm's thermometer or battery does not watch the alarm.
        entities = set(wanted["entities"])
        alarms = {entity for entity in entities if entity.startswith("binary_sensor.")}
        followed = set((node.get("home_assistant") or {}).get("entities", ()))
        return bool(followed & (alarms or entities))
    ours, theirs = node.get("mqtt"), found.get("mqtt")
    if ours and theirs and theirs.get("format") == "entities":  # Its `topic` may be a whole gateway's.
        topics = {topic for name, topic in theirs["fields"].items() if name in DETECTORS}
        followed = set(ours.get("fields", {}).values())
        if followed & (topics or set(theirs["fields"].values())):
            return True
        if ours["format"] == "entities":
            return False
    if not (ours and theirs) or theirs["topic"] not in (ours["topic"], f"{ours['format']}/{ours['topic']}"):
        return False
    # The channels of a meter share a topic.
    channels = [each.get("fields", {}).get("current") for each in (ours, theirs)]
    return None in channels or channels[0] == channels[1]


def _sounds(stored: Body, found: Body) -> bool:
    output = next((key for key in ("topic", "entity") if key in found), None)
    return all(stored.get(key) == found.get(key) for key in ([output] if output else ["url", "relay"]))
