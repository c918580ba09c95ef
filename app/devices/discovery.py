"""Asks the broker and Home Assistant which devices the home has."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import aiomqtt
from paho.mqtt.client import MQTTMessage

from app.devices import broker, home_assistant
from app.devices.formats import FORMATS
from app.devices.found import FoundDevice
from app.settings import Settings

LISTEN_S = 2.0
QUIET_S = 0.3
"""Past `LISTEN_S`, it listens on while new topics come this often, for at most `LONGEST_S`."""
LONGEST_S = 15.0


class Discovery(NamedTuple):
    devices: list[list[FoundDevice]]
    """For each device, the ways to reach it, with the direct ones first."""
    problems: list[str]
    """Why some may be missing."""


def has_somewhere_to_look(settings: Settings) -> bool:
    return bool(settings.mqtt_url or settings.home_assistant_url)


async def discover(settings: Settings) -> Discovery:
    """Look in both places at once. It publishes nothing, and a fault of one hides nothing of the other."""
    problems: list[str] = []
    direct, indirect = await asyncio.gather(
        _on_broker(settings, problems), _in_home_assistant(settings, problems)
    )
    return Discovery(by_device([*direct, *indirect]), problems)


def by_device(found: Iterable[FoundDevice]) -> list[list[FoundDevice]]:
    """Group what different origins say of one device. What one origin lists apart stays apart."""
    groups: dict[tuple[str, int], list[FoundDevice]] = defaultdict(list)
    counts: Counter[tuple[str, str]] = Counter()
    for way in found:
        identity = way.hardware_id.lower().replace(":", "") or repr(
            (way.node, way.siren) if way.node or way.siren else way
        )
        counts[identity, way.origin] += 1
        groups[identity, counts[identity, way.origin] if way.hardware_id else 0].append(way)
    return list(groups.values())


async def _in_home_assistant(settings: Settings, problems: list[str]) -> list[FoundDevice]:
    try:
        return await home_assistant.discover(settings)
    except home_assistant.HomeAssistantError as error:
        problems.append(str(error))
        return []


async def _on_broker(settings: Settings, problems: list[str]) -> list[FoundDevice]:
    if not settings.mqtt_url:
        return []
    messages: dict[str, bytes] = {}
    try:
        url = broker.parse_url(settings.mqtt_url.get_secret_value())
        async with broker.connect(url, lambda sent: _keep(messages, sent)) as client:
            filters = {topic for each in FORMATS.values() for topic in each.discovery_topics}
            await client.subscribe([(topic, 0) for topic in sorted(filters)])
            if not await _wait_for_quiet(messages):
                problems.append("The broker was still sending when the time ran out, so some may be missing.")
    except broker.BadUrlError as error:
        problems.append(str(error))
    except (aiomqtt.MqttError, UnicodeError) as error:
        problems.append(broker.explain(url, error))

    found: list[FoundDevice] = []
    for name, each in FORMATS.items():
        try:
            found += each.discover(messages)
        except Exception as error:  # Anything can be published, and one odd message must not hide the rest.
            problems.append(f"A message kept us from listing the {name} devices ({type(error).__name__}).")
    return found


def _keep(messages: dict[str, bytes], sent: MQTTMessage) -> None:
    if sent.payload:
        messages[sent.topic] = bytes(sent.payload)
    else:  # That is how an announcement is withdrawn.
        messages.pop(sent.topic, None)


async def _wait_for_quiet(messages: dict[str, bytes]) -> bool:
    await asyncio.sleep(LISTEN_S - QUIET_S)
    for _ in range(int((LONGEST_S - LISTEN_S) / QUIET_S)):
        count = len(messages)
        await asyncio.sleep(QUIET_S)
        if len(messages) == count:
            return True
    return False
