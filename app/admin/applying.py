"""Sends a set-up file to the server, and words what comes back."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from app.admin.client import AdminError, Client
from app.admin.set_up_file import MAX_BYTES, Reader, UnreadableError
from app.domain.names import REFERENCE

PAST = {"add": "Added", "change": "Changed", "remove": "Removed"}
SECRETS = {"home": "sign-in code", "node": "token"}


def apply_file(file: Path, client: Client, dry_run: bool, remove: bool) -> dict[str, Any]:
    """Apply a file and return the outcome. Raises `AdminError` with every fault, each by its line."""
    reader = Reader()
    try:
        with file.open("rb") as opened:
            root = reader.read(opened.read(MAX_BYTES + 1))
    except UnreadableError as error:
        raise _refusal(file, [*reader.faults, error.args]) from None
    faults, document = reader.faults, root.plain()
    document = document if isinstance(document, dict) else {}
    for key in document.keys() - {"homes", "shared"}:
        near = get_close_matches(key, ["homes", "shared"], 1, 0)[0]
        faults.append((root.line_of([key]), f"{key}: there is no such key. Did you mean `{near}`?"))
    homes = document.get("homes")
    if not homes or not isinstance(homes, list) or not all(isinstance(home, dict) for home in homes):
        text = "the file needs `homes:`, and under it `- name:` for each home"
        raise _refusal(file, [*faults, (root.line_of(["homes"]), text)])
    variables = {name: os.environ.get(name, "") for name in REFERENCE.findall(json.dumps(homes))}
    body = {"homes": homes, "variables": variables, "dry_run": dry_run or bool(faults)}
    outcome = client.call("POST", "/set-up", body | {"remove": remove and not faults})
    for fault in outcome["faults"]:
        path = fault["path"]
        key = ".".join(map(str, path[4:] if path[3:] and isinstance(path[3], int) else path[2:]))
        faults.append((root.line_of(path), f"{key}: {fault['text']}" if key else fault["text"]))
    if faults:
        raise _refusal(file, faults)
    changes, notes = outcome["changes"], outcome["notes"]
    if sharing := {each["home"]: None for each in changes if each["kind"] == "siren" and each["effect"]}:
        notes.append(f"Check that these homes are meant to share a siren: {', '.join(sharing)}.")
    return {"changes": changes, "notes": notes}


def _refusal(file: Path, faults: list[tuple[int, str]]) -> AdminError:
    lines = (f"{file}:{line}: {text}" for line, text in sorted(set(faults)))
    return AdminError("\n".join(("nothing was changed, because of these faults.", *lines)))


def report(outcome: dict[str, Any], dry_run: bool) -> Iterator[str]:
    changes = outcome["changes"]
    said = {verb: f"Would {verb}" for verb in PAST} if dry_run else PAST
    for change in changes:
        verb, kind = change["verb"], change["kind"]
        what = f"{kind} {change['name']}" + (f" in {change['home']}" if change["home"] else "")
        if verb == "keep":
            yield f"Not in the file, and kept without --remove: {what}"
            continue
        fields = f": {', '.join(change['fields'])}" if change["fields"] else ""
        effect = f", which is {change['effect']}" if change["effect"] else ""
        yield f"{said[verb]} {what}{effect}{fields}"
        for name in change["fields"] if dry_run else ():
            if name in change["old"] or name in change["new"]:
                yield f"  {name}: {_shown(change['old'], name)} -> {_shown(change['new'], name)}"
        if change["secret"]:
            yield f"  Its {SECRETS.get(kind, 'signing secret')}, shown only this once: {change['secret']}"
    yield from (f"Note: {note}" for note in outcome["notes"])
    counts = Counter(change["verb"] for change in changes if change["verb"] != "keep")
    yield " ".join(f"{said[verb]}: {count}." for verb, count in counts.items()) or "Nothing to change."
    if counts and dry_run:
        yield "This was a dry run, so nothing was changed."


def _shown(values: dict[str, Any], name: str) -> str:
    return json.dumps(values[name], ensure_ascii=False) if name in values else "(default)"
