"""Works out the edits that bring the stored set-up to a file's, and every fault in that file."""

import json
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache, reduce
from operator import getitem
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from app.api.access import new_token
from app.api.actions import effect
from app.api.set_up_kinds import (
    ACTION,
    CONTACT,
    HOME,
    NODE,
    PARTS,
    Kind,
    Path,
    Stored,
    by_home,
    masked,
    secret_places,
)
from app.api.set_up_renames import Described, home_contents, likely_renames, part_contents
from app.api.siren_settings import new_secret
from app.channels import push
from app.domain.names import REFERENCE, identity, spellings
from app.runtime.readings import hash_token
from app.storage.whole_setup import Edit, Row


class Fault(BaseModel):
    path: list[str | int] = Field(examples=[["homes", 0, "name"]])
    text: str = Field(examples=["it must not be blank"])


class Change(BaseModel):
    verb: Literal["add", "change", "remove", "keep"] = Field(description="`keep`: the file lacks it")
    kind: str
    name: str
    home: str | None
    fields: list[str] = []
    old: dict[str, Any] = Field(default={}, description="Those fields, without secrets or defaults")
    new: dict[str, Any] = {}
    effect: str | None = Field(
        default=None, description="What an alarm does to an action; who shares a siren"
    )
    secret: str | None = Field(default=None, description="A new token, secret or sign-in code, shown once")


class Planner:
    def __init__(self, stored: Stored, variables: dict[str, str], remove: bool) -> None:
        self.faults: list[Fault] = []
        self.changes: list[tuple[Change, Edit]] = []
        self.paths: dict[Edit, Path] = {}
        self._stored, self._variables, self._remove = by_home(stored), variables, remove
        self._nodes: list[tuple[str, Edit]] = []
        self._push_problem = cache(push.problem_with)

    def plan(self, homes: list[Any]) -> None:
        self._list(HOME, homes, ("homes",), None, None)

    def _fault(self, path: Path, text: str) -> None:
        self.faults.append(Fault(path=list(path), text=text))

    def _list(self, kind: Kind, items: Any, path: Path, home: Edit | None, home_name: str | None) -> None:
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            self._fault(path, "it must be a list, with `- name:` at the start of each entry")
            return
        rows = [] if home and home.id is None else self._stored[kind.table, home.id if home else None]
        left = {row["id"]: row for row in rows}
        added: dict[Path, Described] = {}
        for index, row in enumerate(self._match(kind, items, path, left)):
            item, here = dict(items[index]), (*path, index)
            name = str(item.get("name"))
            parts = [(part, item.pop(part.table.name, None)) for part in PARTS if kind is HOME]
            edit = Edit(kind.table, row["id"] if row else None, home)
            if change := self._fill(kind, edit, item, row, here):
                change.home, change.secret = home_name, None if row else _add_secret(kind, edit)
                change.effect = effect(edit.values) if kind is ACTION else None
                if not row and self._remove and left:
                    added[here] = change.name, _contents(kind, edit.values, parts)
                self.changes.append((change, edit))
                self.paths[edit] = here
            if kind is NODE:
                self._nodes.append((identity(name), edit))
            if kind is HOME:
                self._nodes = []
            for part, listed in parts:
                self._list(part, [] if listed is None else listed, (*here, part.table.name), edit, name)
        if added:
            self._refuse_renames(kind, added, list(left.values()))
        for row in left.values():
            edit = Edit(kind.table, row["id"], home, remove=self._remove)
            fate: Literal["remove", "keep"] = "remove" if self._remove else "keep"
            self.changes.append((Change(verb=fate, kind=kind.name, name=row["name"], home=home_name), edit))
            if kind is NODE and not self._remove:
                self._nodes.append((identity(row["name"]), edit))

    def _refuse_renames(self, kind: Kind, added: dict[Path, Described], rows: list[Row]) -> None:
        removed = [
            (row["name"], _contents(kind, row, [(p, self._stored[p.table, row["id"]]) for p in PARTS]))
            for row in rows
        ]
        for path, old in likely_renames(added, removed):
            text = (
                f'this would add "{added[path][0]}" and remove "{old}", with its secrets and history. To '
                f"rename that {kind.name}, add `was: {old}`. To replace it, first apply without --remove"
            )
            self._fault((*path, "name"), text)

    def _match(self, kind: Kind, items: list[Row], path: Path, left: dict[int, Row]) -> list[Row | None]:
        """Find each item's stored row, and take it out of `left`."""
        named: dict[str, list[Row]] = {}
        for row in left.values():
            named.setdefault(identity(row["name"]), []).append(row)
        names = [_text(item.get("name")) for item in items]
        found: list[Row | None] = []
        seen: set[str] = set()
        for index, (item, name) in enumerate(zip(items, names, strict=True)):
            key, problem = "name", ""
            rows = named.get(identity(name), [])
            if "id" in item:
                key, rows = "id", [row for row in left.values() if row["id"] == item["id"]]
            elif name and identity(name) in seen:
                problem = f'the file has a {kind.name} called "{name}" already'
            elif "was" in item:
                key, old = "was", named.get(identity(_text(item["was"])), [])
                rows = rows if old == rows else rows + old
            if len(rows) > 1:
                ids = " or ".join(f"`id: {row['id']}`" for row in rows)
                problem = problem or f"that fits more than one {kind.name} on the server. Add {ids}"
            elif key != "name" and not rows:
                problem = f"the server has no such {kind.name}. For a new one, leave out `{key}`"
            elif rows and left.pop(rows[0]["id"], None) is None:
                problem = problem or f"an earlier entry is the same {kind.name}"
            if problem:
                self._fault((*path, index, key), problem)
            seen.add(identity(name))
            found.append(rows[0] if rows else None)
        others = [row["name"] for row in left.values()]
        others += [name for name, row in zip(names, found, strict=True) if row and kind is HOME]
        alike = {spelling: name for name in others for spelling in spellings(name)}
        for index, name in enumerate(names):
            if name and not found[index]:
                other = next((alike[each] for each in spellings(name) if each in alike), name)
                if identity(other) != identity(name):
                    advice = f"Spell it that way, or rename that {kind.name} with `was: {other}`"
                    self._fault((*path, index, "name"), f'"{name}" looks like "{other}". {advice}')
                if kind is HOME:
                    alike |= dict.fromkeys(spellings(name), name)
        return found

    def _fill(self, kind: Kind, edit: Edit, item: Row, row: Row | None, path: Path) -> Change | None:
        """Give the edit its values, and return the change. None if there is nothing to do."""
        faults, before = len(self.faults), kind.settings(row) if row else {}
        item.pop("id", None)
        item.pop("was", None)
        unresolved = list(self._resolve(item, before, path, is_new=not row))
        if "node_id" in kind.form.model_fields:
            self._link(edit, item, path)
        if kind is NODE and row:
            _keep_clean_air(item, before)
        form = self._validate(kind, item, path, unresolved)
        if form is None:
            return None
        after = form.model_dump(mode="json", exclude_defaults=True)
        if kind is NODE and row and before.get("kind") != after.get("kind"):
            self._fault((*path, "kind"), "a node's kind cannot be changed. Add a node with another name")
        if kind is CONTACT and not unresolved:
            if "apprise_url" in after and (problem := self._push_problem(after["apprise_url"])):
                self._fault((*path, "apprise_url"), problem)
            elif not after.keys() & {"phone", "apprise_url"}:
                self._fault(path, "give a `phone`, an `apprise_url` or both")
        if before.get("node_id") not in [node.id for _, node in self._nodes if node.id]:
            before.pop("node_id", None)  # That node has been removed.
        fields = [name for name in before | after if before.get(name, ...) != after.get(name, ...)]
        fields += ["node"] if edit.node else []
        if len(self.faults) > faults or not fields:
            return None
        edit.values = form.columns() if hasattr(form, "columns") else form.model_dump(mode="json")
        change = Change(verb="change" if row else "add", kind=kind.name, name=edit.values["name"], home=None)
        if row:
            change.fields = fields
            change.old, change.new = (
                masked({name: each[name] for name in fields if name in each}) for each in (before, after)
            )
        return change

    def _resolve(self, item: Row, before: Row, path: Path, is_new: bool) -> Iterator[Path]:
        """Put each secret in place of its reference, and yield the places where there is none."""
        stored = {place: holder[str(place[-1])] for place, holder in secret_places(before)}
        for place, holder in secret_places(item):
            if reference := REFERENCE.fullmatch(text := _text(holder[name := str(place[-1])])):
                if (secret := self._variables.get(reference[1]) or stored.get(place)) is not None:
                    holder[name] = secret
                else:
                    advice = ". If you renamed this or its home, add `was:` with the old name" * is_new
                    self._fault(
                        (*path, *place), f"set the variable {reference[1]}: nothing is stored yet{advice}"
                    )
                    yield place
            elif REFERENCE.search(text) and holder[name] != stored.get(place):
                self._fault((*path, *place), "a reference must be the whole value")

    def _link(self, edit: Edit, item: Row, path: Path) -> None:
        if (name := item.pop("node", None)) is not None:
            nodes = [node for known, node in self._nodes if known == identity(_text(name))]
            if len(nodes) != 1:
                self._fault((*path, "node"), "it must name one node of this home")
            elif nodes[0].id is None:
                edit.node = nodes[0]
            else:
                item["node_id"] = nodes[0].id
        elif item.get("node_id") not in [None, *(node.id for _, node in self._nodes)]:
            self._fault((*path, "node_id"), "this home has no such node")

    def _validate(self, kind: Kind, item: Row, path: Path, skip: list[Path]) -> BaseModel | None:
        try:
            return kind.form.model_validate(item)
        except ValidationError as error:
            faults = error.errors()
        for fault in faults:  # YAML cannot know that a flat called 12 is text.
            if fault["type"] == "string_type" and isinstance(fault["input"], int | float):
                with suppress(LookupError, TypeError):
                    holder: Any = reduce(getitem, fault["loc"][:-1], item)  # type: ignore[arg-type]
                    holder[fault["loc"][-1]] = _text(holder[fault["loc"][-1]])
        try:
            return kind.form.model_validate(item)
        except ValidationError as error:
            for fault in (fault for fault in error.errors() if fault["loc"] not in skip):
                text = fault["msg"].removeprefix("Value error, ")
                if fault["type"] == "extra_forbidden":
                    near = get_close_matches(str(fault["loc"][-1]), _keys(kind, len(fault["loc"]) > 1), 1)
                    text = "there is no such key" + (f". Did you mean `{near[0]}`?" if near else "")
                self._fault((*path, *fault["loc"]), text)
        return None


def _contents(kind: Kind, columns: Row, parts: list[tuple[Kind, Any]]) -> str | None:
    if kind is not HOME:
        return part_contents(kind, columns)
    listed = ((part, item) for part, items in parts if isinstance(items, list) for item in items)
    return home_contents((part, item.get("name")) for part, item in listed if isinstance(item, dict))


def _text(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


@cache
def _keys(kind: Kind, nested: bool) -> list[str]:
    if nested:
        inner = kind.form.model_json_schema().get("$defs", {}).values()
        return [name for form in inner for name in form.get("properties", ())]
    return [*kind.form.model_fields, "was", *(part.table.name for part in PARTS if kind is HOME)]


def _keep_clean_air(item: Row, before: Row) -> None:
    """Keep each `zero` that the file does not give, since it was measured after the file was written."""
    for sensor, own in before.get("calibration", {}).items():
        with suppress(AttributeError, KeyError):  # The form names whatever is misshapen.
            if str(item["units"][sensor]).lower() == before["units"][sensor] == "raw":
                item["calibration"][sensor].setdefault("zero", own["zero"])


def _add_secret(kind: Kind, edit: Edit) -> str | None:
    if kind is NODE:
        token = new_token("node")
        edit.values["token_hash"] = hash_token(token.encode())
        return None if edit.values["mqtt"] or edit.values["home_assistant"] else token
    if "secret" in kind.table.c:
        edit.values["secret"] = secret = new_secret()
        return secret if edit.values["preset"] == "webhook" else None
    return None
