"""The kinds of thing in a set-up file, each described by the API's own form."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError
from sqlalchemy import Table

from app.api import actions, contacts, homes, nodes, sirens
from app.api.node_fields import NewNode
from app.api.siren_settings import NewSiren
from app.channels.addresses import HIDDEN, redact
from app.domain.names import identity
from app.incidents.home import Home
from app.storage import tables
from app.storage.whole_setup import Row

Path = tuple[str | int, ...]
Stored = dict[Table, list[Row]]
ADDRESSES = (("url",), ("on", "url"), ("off", "url"))
"""These are shown unless they hold a secret."""
SECRET_FIELDS = {"password", "token", "body", "headers", "apprise_url"}


@dataclass(frozen=True)
class Kind:
    name: str
    table: Table
    form: type[BaseModel]
    check_removal: Callable[[Home, int], None] = lambda home, item_id: None

    @property
    def columns(self) -> list[str]:
        wanted = {"id", "home_id", "options", *self.form.model_fields}
        return [str(column.name) for column in self.table.c if column.name in wanted]

    def settings(self, row: Row) -> Row:
        """Give a stored row as its form takes it, without the defaults."""
        flat = {**row, **row.get("options", {}), "url": row.get("url") or None}
        given = {name: flat[name] for name in self.form.model_fields if name in flat}
        try:
            return self.form.model_validate(given).model_dump(mode="json", exclude_defaults=True)
        except ValidationError:  # It was stored under older rules.
            return {name: value for name, value in given.items() if value is not None}


HOME = Kind("home", tables.homes, homes.NewHome, lambda home, _: homes.check_removal(home))
NODE = Kind("node", tables.nodes, NewNode, nodes.check_removal)
CONTACT = Kind("contact", tables.contacts, contacts.NewContact)
ACTION = Kind("action", tables.actions, actions.NewAction, actions.check_removal)
PARTS = (
    NODE,
    CONTACT,
    Kind("siren", tables.sirens, NewSiren, lambda home, _: sirens.check_removal(home)),
    ACTION,
)
KINDS = {kind.table: kind for kind in (HOME, *PARTS)}


def secret_places(value: Any, path: Path = ()) -> Iterator[tuple[Path, Row]]:
    """Yield the path of each value that may be a secret, and the mapping that holds it."""
    for name, inner in value.items() if isinstance(value, dict) else ():
        here = (*path, name)
        is_text = isinstance(inner, str) and (name == "url" or SECRET_FIELDS.intersection(here))
        if is_text or path in (("data",), ("reset_data",)):
            yield here, value
        else:
            yield from secret_places(inner, here)


def masked(settings: Row) -> Row:
    """Copy settings with a mask in place of each secret."""
    copy = deepcopy(settings)
    for path, holder in secret_places(copy):
        name = str(path[-1])
        holder[name] = holder[name] if _is_public(path, holder[name]) else HIDDEN
    return copy


def _is_public(path: Path, text: str) -> bool:
    return path in ADDRESSES and redact(text) == text


def by_home(stored: Stored) -> dict[tuple[Table, int | None], list[Row]]:
    grouped = defaultdict(list)
    for table, rows in stored.items():
        for row in rows:
            grouped[table, row.get("home_id")].append(row)
    return grouped


def describe(stored: Stored) -> Row:
    """Give the whole set-up, with a reference in place of each secret."""
    grouped = by_home(stored)
    variables: dict[tuple[str, Path, str], str] = {}

    def items(kind: Kind, home_id: int | None) -> Iterator[Row]:
        rows = grouped[kind.table, home_id]
        names = Counter(identity(row["name"]) for row in rows)
        for row in rows:
            item = kind.settings(row)
            for path, holder in secret_places(item):
                text = holder[name := str(path[-1])]
                if not _is_public(path, text):
                    variable = re.sub(
                        r"[^A-Za-z0-9]", "_", "_".join(map(str, (kind.name, row["id"], *path)))
                    ).upper()
                    holder[name] = (
                        "${" + variables.setdefault((row["name"], path, json.dumps(text)), variable) + "}"
                    )
            if node_id := item.pop("node_id", None):
                node_names = {node["id"]: node["name"] for node in grouped[NODE.table, home_id]}
                if node := node_names.get(node_id):
                    alike = sum(identity(other) == identity(node) for other in node_names.values())
                    item |= {"node": node} if alike == 1 else {"node_id": node_id}
            if names[identity(row["name"])] > 1:
                item["id"] = row["id"]
            for part in PARTS if kind is HOME else ():
                if found := list(items(part, row["id"])):
                    item[part.table.name] = found
            yield item

    return {"homes": list(items(HOME, None))}
