"""What `setup` says once it has stored: the secrets that are shown once, and what to do next."""

import json
import shlex
from collections.abc import Iterator
from typing import Any

from pydantic import HttpUrl

from app.admin import qr_code
from app.admin.address import is_loopback
from app.admin.client import FoundServer
from app.admin.plan import StoredPlan
from app.incidents.outputs import shared_with

DEFAULT_URL = "http://127.0.0.1:8000"
ROOM_TEMPERATURE = {"C": 21, "F": 70, "K": 294}
CONSEQUENCES = {
    "There is no node yet.": "Nothing is watching for a fire.",
    "There is no contact yet.": "Nobody will be told of a fire, or of a node that has failed.",
    "There is no siren yet.": "Nothing will sound to wake the house.",
}


def summary(stored: StoredPlan, server: FoundServer | None, lan_url: HttpUrl | None) -> Iterator[str]:
    url = server.url if server else DEFAULT_URL
    for kind, item in stored.added:
        yield f"Added {kind} {item['id']}: {item['name']}"
        if kind == "node":
            yield from _node(item, url)
        elif kind == "siren" and item["preset"] == "webhook":
            yield f"  Its signing secret, shown only this once: {item['secret']}"
        if others := item.get("shared_with"):
            yield f"  It is {shared_with(others)}. Unless that is meant, correct its address."
    for kind, item in stored.existing:
        yield f"The {kind} {item['name']} is there already, and was left as it is."
    for name, value in stored.filled_in.items():
        yield f"Set the {name.replace('_', ' ')} of {stored.home['name']}: {value}"
    if not (stored.added or stored.filled_in):
        yield f"Nothing was added to {stored.home['name']}."
    if stored.sign_in_code:
        yield f"\nThe household's sign-in code for {url}/, shown only this once: {stored.sign_in_code}"
        yield from qr_code.lines(str(lan_url or url), stored.sign_in_code)
    if is_loopback(url) and any(kind in ("home", "node") for kind, _ in stored.added):
        yield "On other devices, write this machine's address in place of the loopback one."

    problems = [f"{problem} {CONSEQUENCES.get(problem, '')}".strip() for problem in stored.home["problems"]]
    if not server:
        problems.append("The server is not running. Start it: hearthwatch serve --host 0.0.0.0")
    elif server.loopback_only:
        problems.append("Other devices cannot reach the server. Start it with --host 0.0.0.0.")
    if problems:
        yield "\nNot ready yet:"
        yield from (f"  {problem}" for problem in problems)
    yield "\nTo check everything:       hearthwatch doctor"
    yield f"To sound and send a test:  hearthwatch setup --home {stored.home['id']} --test"


def _node(node: dict[str, Any], url: str) -> Iterator[str]:
    if node.get("mqtt"):
        yield f"  It is heard on the broker, under {node['mqtt']['topic']}"
        return
    if node.get("home_assistant"):
        yield f"  It follows {', '.join(node['home_assistant']['entities'])} in Home Assistant"
        return
    # Temperature alone: a made-up smoke or CO value could be taken for the sensor's clean air.
    room = {"temperature": ROOM_TEMPERATURE[node["units"]["temperature"]]}
    reading = json.dumps({"voltage": node["nominal_voltage"]} if node["kind"] == "circuit" else room)
    header = f"Authorization: Bearer {node['token']}"
    yield f"  Its token, shown only this once: {node['token']}"
    yield f"  {shlex.join(['curl', '-sS', f'{url}/v1/readings', '-H', header, '-d', reading])}"
    if "raw" in node["units"].values():
        yield f"  Once it reports in clean air: POST /v1/nodes/{node['id']}/clean-air, in {url}/docs"
