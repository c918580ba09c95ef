"""Lists Home Assistant's alarms, air sensors and sirens, by device and area."""

import re
from collections import defaultdict
from typing import Any

from app.devices.formats import zwave
from app.devices.found import FoundDevice
from app.devices.home_assistant.connection import connect
from app.devices.home_assistant.entities import Entity, own_entities
from app.domain.sensors import SENSORS
from app.settings import Settings

ORIGIN = "Home Assistant"
_AIR = {"smoke_detected", "carbon_monoxide", "gas", "heat", "smoke", "co", "pm25"}
_ALSO_OF_MACHINES = {"temperature", "heat"}
_APPLIANCES = ("climate.", "water_heater.", "switch.", "light.")
_IEEE_ADDRESS = re.compile(r"(?:zigbee2mqtt_0x)([0-9a-f]{16})|((?:[0-9a-f]{2}:){7}[0-9a-f]{2})")


async def discover(settings: Settings) -> list[FoundDevice]:
    """List what can be watched or sounded; nothing if no address is set. Raises `HomeAssistantError`.

    A siren's body holds the token.
    """
    if not settings.home_assistant_url:
        return []
    async with connect(settings) as connection:
        states = await connection.call("get_states")
        entries = {each["entity_id"]: each for each in await connection.call("config/entity_registry/list")}
        devices = {each["id"]: each for each in await connection.call("config/device_registry/list")}
        areas = {each["area_id"]: each["name"] for each in await connection.call("config/area_registry/list")}

    own = own_entities(entries.values())
    groups: dict[tuple[str, str | None], list[Entity]] = defaultdict(list)
    for state in sorted(states, key=lambda state: state["entity_id"]):
        entity = Entity(state["entity_id"], state["state"], state["attributes"])
        entry = entries.get(entity.id, {})
        is_group = "entity_id" in entity.attributes or entry.get("platform") == "group"
        is_internal = entry.get("entity_category") and entity.field("room") in _ALSO_OF_MACHINES
        if not (entity.id in own or is_group or is_internal):
            device = devices.get(entry.get("device_id"), {})
            area = areas.get(entry.get("area_id") or device.get("area_id"))
            groups[device.get("id", entity.id), area].append(entity)
    found = [
        each
        for (device_id, area), entities in groups.items()
        for each in _offers(settings, devices.get(device_id, {}), area, entities)
    ]
    return sorted(found, key=lambda each: (each.room is None, each.room, each.name))


def _offers(
    settings: Settings, device: dict[str, Any], area: str | None, entities: list[Entity]
) -> list[FoundDevice]:
    """Offer a device with its first siren, and any further siren by itself."""
    fields = _room_fields(entities)
    token = settings.home_assistant_token.get_secret_value() if settings.home_assistant_token else ""
    access = {"preset": "home_assistant", "url": str(settings.home_assistant_url), "token": token}
    sirens = [entity for entity in entities if entity.id.startswith("siren.")]
    if not (fields or sirens):
        return []
    whole = FoundDevice(
        device.get("name_by_user") or device.get("name") or _name(entities[0]),
        ORIGIN,
        area,
        " ".join(filter(None, (device.get("manufacturer"), device.get("model")))),
        [name for name in SENSORS if name in fields.values()],
        {"home_assistant": {"entities": list(fields)}} if fields else None,
        access | {"entity": sirens[0].id} if sirens else None,
        _hardware_id(device),
    )
    others = (FoundDevice(_name(s), ORIGIN, area, siren=access | {"entity": s.id}) for s in sirens[1:])
    return [whole, *others]


def _room_fields(entities: list[Entity]) -> dict[str, str]:
    """Give the field of each entity worth following. An oven's or a boiler's heat is not a room's."""
    fields = {entity.id: name for entity in entities if (name := entity.field("room"))}
    names = list(fields.values())
    is_appliance = any(entity.id.startswith(_APPLIANCES) for entity in entities)
    if is_appliance and (_AIR - _ALSO_OF_MACHINES).isdisjoint(names):
        return {}
    if names.count("temperature") > 1:
        fields = {entity: name for entity, name in fields.items() if name != "temperature"}
    kept = set(fields.values())
    return fields if kept & _AIR or kept >= {"temperature", "humidity"} else {}


def _name(entity: Entity) -> str:
    return str(entity.attributes.get("friendly_name") or entity.id)


def _hardware_id(device: dict[str, Any]) -> str:
    """Give its IEEE address as Zigbee2MQTT writes it, its Z-Wave network and node, or its MAC address."""
    pairs = [*device.get("identifiers", ()), *device.get("connections", ())]
    for pair in pairs:
        if address := _IEEE_ADDRESS.fullmatch(str(pair[-1]).lower()):
            return "0x" + (address[1] or address[2].replace(":", ""))
        if pair[0] == "zwave_js" and re.fullmatch(r"\d+-\d+", str(pair[-1])):
            return str(pair[-1])
        if announced := zwave.hardware_id(str(pair[-1])):
            return announced
    return next((str(pair[-1]).replace(":", "").lower() for pair in pairs if pair[0] == "mac"), "")
