"""Makes a plan from flags or questions, and stores it through the running server if there is one."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from app.admin.client import AdminError, Client, FoundServer, admin_token, find_server
from app.admin.plan import MODELS, Part, Plan, find_home
from app.admin.stopped import stopped_server
from app.settings import Settings


@contextmanager
def connect(settings: Settings, given_url: str | None) -> Iterator[tuple[Client, FoundServer | None]]:
    """Reach the running server, or else the database: SQLite before 3.51.3 is unsafe with two writers."""
    if server := find_server(settings, given_url):
        yield Client(server.url, admin_token(settings)), server
    else:
        with stopped_server(settings) as client:
            yield client, None


def plan_from_flags(fields: Mapping[str, str], homes: list[dict[str, Any]]) -> Plan:
    """Make a plan from `fields`, named as the API names them, such as `node.units.smoke`."""
    parts = {kind: Part(kind) for kind in MODELS}
    for name, value in fields.items():
        kind, _, path = name.partition(".")
        if kind not in parts or not path:
            raise AdminError("--set takes a field of home, node, contact or siren, such as contact.tier=2")
        parts[kind].put(path, value)

    home = parts.pop("home")
    if "name" in home.body:
        home_id = find_home(homes, home.body["name"])
    elif len(homes) == 1:
        home_id = homes[0]["id"]
    else:
        raise AdminError("name the home with --home")
    if stored := next((each for each in homes if each["id"] == home_id), None):
        Part("home", home.body | {"name": stored["name"]}).check_same_as(stored)
    plan = Plan(home, home_id, [part for part in parts.values() if part.body])
    if home_id is None and not plan.parts and home.body["name"].isdecimal():
        raise AdminError(f"there is no home with id {home.body['name']}")
    return plan
