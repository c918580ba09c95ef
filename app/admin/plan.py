"""What `setup` is to add. It is checked in full first, then stored whole or not at all."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from app.admin.client import AdminError, Client
from app.api.contacts import NewContact
from app.api.homes import NewHome
from app.api.node_fields import NewNode
from app.api.siren_settings import NewSiren, without_secrets
from app.channels import push
from app.domain.names import identity, spellings

Kind = Literal["home", "node", "contact", "siren"]
MODELS: dict[Kind, type[BaseModel]] = {
    "home": NewHome,
    "node": NewNode,
    "contact": NewContact,
    "siren": NewSiren,
}


@dataclass(eq=False)
class Part:
    """The body of one request to the API."""

    kind: Kind
    body: dict[str, Any] = field(default_factory=dict, repr=False)
    node: "Part | None" = None
    """Of a siren, the earlier part that is the same device."""
    stored_siren_id: int | None = None
    """Of a node, the existing siren that is the same device."""
    discovered: bool = False
    """It is known to be new by its source, whatever its name."""
    room_names: tuple[str, ...] = ()
    """Of a discovered node, the names to prefer to its device's, best first."""

    def put(self, path: str, value: object) -> None:
        """Set the field at `path`, such as `units.smoke`."""
        *outer, last = path.split(".")
        place = self.body
        for name in outer:
            if not isinstance(place.get(name), dict):
                place[name] = {}
            place = place[name]
        place[last] = value

    def faults(self) -> dict[str, str]:
        """Return the faults by field, with an empty name for the whole. None of them quotes the input."""
        try:
            MODELS[self.kind].model_validate(self.body)
        except ValidationError as error:
            return {
                ".".join(map(str, fault["loc"])): fault["msg"].removeprefix("Value error, ")
                for fault in error.errors()
            }
        if (url := self.body.get("apprise_url")) and (problem := push.problem_with(url)):
            return {"apprise_url": problem}
        return {}

    def request(self) -> dict[str, Any]:
        if faults := self.faults():
            raise AdminError("; ".join(f"{self.kind}.{at}".rstrip(".") + f": {faults[at]}" for at in faults))
        return MODELS[self.kind].model_validate(self.body).model_dump(mode="json", exclude_unset=True)

    def check_same_as(self, stored: dict[str, Any]) -> None:
        """Refuse to pass over a stored namesake that differs, as far as the API shows it."""
        given = self.request()
        shown = without_secrets(given) if self.kind == "siren" else given
        if url := given.get("apprise_url"):
            shown["apprise_url"] = push.redact(url)
        if differing := [at for at in shown if at != "name" and not _holds(stored.get(at), shown[at])]:
            raise AdminError(
                f"the {self.kind} {stored['name']} exists with another {' and '.join(differing)}, and setup "
                "only adds. Choose another name, or change it with `hearthwatch export` and `apply`"
            )


def _holds(stored: object, given: object) -> bool:
    if isinstance(stored, dict) and isinstance(given, dict):
        return all(_holds(stored.get(name), value) for name, value in given.items())
    return stored == given


@dataclass
class Plan:
    home: Part
    home_id: int | None = None
    """Of the existing home that is added to."""
    parts: list[Part] = field(default_factory=list)
    lacking: dict[str, Any] = field(default_factory=dict)
    """Fields to fill in, which the existing home has no value for."""


@dataclass
class StoredPlan:
    """The API's answers to a plan that was stored."""

    home: dict[str, Any]
    added: list[tuple[Kind, dict[str, Any]]]
    sign_in_code: str | None
    """Only for a new home: another would sign the household out."""
    existing: list[tuple[Kind, dict[str, Any]]] = field(default_factory=list)
    filled_in: dict[str, Any] = field(default_factory=dict)


def store(plan: Plan, client: Client) -> StoredPlan:
    _name_for_rooms(plan, client)
    requests = [(part, part.request()) for part in plan.parts]
    added: list[tuple[Kind, dict[str, Any]]] = []
    home_id, code = plan.home_id, None
    existing = _existing(plan, client)
    try:
        if home_id is None:
            added.append(("home", client.call("POST", "/homes", plan.home.request())))
            home_id = added[0][1]["id"]
            code = client.call("POST", f"/homes/{home_id}/sign-in-code")["code"]
        ids: dict[Part, int] = {part: item["id"] for part, item in existing.items()}
        for part, body in (request for request in requests if request[0] not in existing):
            link = {"node_id": ids[part.node]} if part.node else {}
            added.append((part.kind, client.call("POST", f"/homes/{home_id}/{part.kind}s", body | link)))
            ids[part] = added[-1][1]["id"]
        for part in (part for part in plan.parts if part.stored_siren_id):
            client.call("PATCH", f"/sirens/{part.stored_siren_id}", {"node_id": ids[part]})
        if plan.lacking:
            client.call("PATCH", f"/homes/{home_id}", plan.lacking)
        there = [(part.kind, item) for part, item in existing.items()]
        return StoredPlan(client.call("GET", f"/homes/{home_id}"), added, code, there, plan.lacking)
    except (AdminError, KeyboardInterrupt) as error:
        # A new home takes its parts with it, even one whose answer was lost.
        left = _take_back(added[:1] if plan.home_id is None else added[::-1], client)
        outcome = f"Could not take back {left}: remove that in /docs" if left else "Nothing was stored"
        raise AdminError(f"{str(error) or 'interrupted'}. {outcome}") from None


def _name_for_rooms(plan: Plan, client: Client) -> None:
    """Give each discovered node the best name that no other node has or wants, since alarms say it."""
    nodes = [part for part in plan.parts if part.kind == "node"]
    if not any(node.room_names for node in nodes):
        return
    names = [node["name"] for node in client.items(f"/homes/{plan.home_id}/nodes")] if plan.home_id else []
    claims = Counter(map(identity, names))
    for node in nodes:
        claims.update({identity(name) for name in (node.body["name"], *node.room_names)})
    for node in (node for node in nodes if node.room_names):
        free = (name for name in node.room_names if claims[identity(name)] == 1)
        node.body["name"] = next(free, node.body["name"])


def _existing(plan: Plan, client: Client) -> dict[Part, dict[str, Any]]:
    """Find the described parts that the home has already, so that a repeated `setup` doubles nothing."""
    found = {}
    for part in (part for part in plan.parts if plan.home_id and not part.discovered):
        name = spellings(part.request()["name"])
        for item in client.items(f"/homes/{plan.home_id}/{part.kind}s"):
            if spellings(item["name"]) & name and part not in found:
                part.check_same_as(item)
                found[part] = item
    return found


def _take_back(added: list[tuple[Kind, dict[str, Any]]], client: Client) -> str:
    left = []
    for kind, item in added:
        try:
            client.call("DELETE", f"/{kind}s/{item['id']}")
        except AdminError:
            left.append(f"{kind} {item['id']}")
    return ", ".join(left)
