"""Makes a plan from the flags of `setup`."""

from collections.abc import Mapping
from typing import Any

from app.admin.client import AdminError
from app.admin.connection import find_home
from app.admin.plan import MODELS, Part, Plan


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
    plan = Plan(home, home_id, [part for part in parts.values() if part.body])
    if stored := next((each for each in homes if each["id"] == home_id), None):
        described = Part("home", home.body | {"name": stored["name"]})
        given = described.request()
        plan.lacking = {at: given[at] for at in ("address", "time_zone") if at in given and not stored[at]}
        described.check_same_as(stored | plan.lacking)
    if home_id is None and not plan.parts and home.body["name"].isdecimal():
        raise AdminError(f"there is no home with id {home.body['name']}")
    return plan
