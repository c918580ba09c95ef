"""What each node last sent and what was made of it, and which alarms nothing watches."""

from collections.abc import Iterator
from typing import Any

import msgspec

from app.admin.checklist import printable, senses
from app.admin.client import Client
from app.admin.finding import Finding
from app.admin.offers import look, make_offers
from app.devices.discovery import has_somewhere_to_look
from app.domain.sensors import DETECTORS, MEASURED
from app.incidents.home import Home
from app.settings import Settings

LONGEST_MESSAGE = 300


def last_heard(client: Client, node_id: int) -> tuple[str, ...]:
    node = client.call("GET", f"/nodes/{node_id}")
    lines = []
    if sent := node["last_message"]:
        lines.append(f"Last sent: {sent[:LONGEST_MESSAGE]}{'...' * (len(sent) > LONGEST_MESSAGE)}")
    if node["state"]:
        values = ", ".join(_value(name, value) for name, value in node["values"].items())
        lines.append(f"Understood: {values or 'no values'}. {node['reason'] or ''}".strip())
    return tuple(map(printable, lines))


def _value(name: str, value: Any) -> str:
    if name in DETECTORS:
        return f"{name} {'yes' if value else 'no'}"
    return f"{name} {value:g} {MEASURED[name].unit if name in MEASURED else ''}".strip()


def check_unwatched(settings: Settings, homes: list[Home], reported: list[str]) -> Iterator[Finding]:
    """`reported` are faults that the report has already."""
    if not has_somewhere_to_look(settings):
        return
    devices, problems = look(settings)
    yield from (Finding("FAIL", "Devices", problem) for problem in problems if problem not in reported)
    nodes = [msgspec.to_builtins(node) for home in homes for node in home.nodes.values()]
    alarms = [offer for offer in make_offers(devices, nodes, []) if offer.is_alarm]
    unwatched = [offer for offer in alarms if not offer.stored_node]
    for offer in unwatched:
        text = f"Nothing watches this alarm ({senses(offer)}). Run `hearthwatch discover`."
        yield Finding("warn", printable(f"Device {offer.title}"), text)
    if not (problems or unwatched):
        yield Finding("ok", "Devices", f"Alarms found: {len(alarms)}. None is left unwatched.")
