"""Notices an addition and a removal that are probably one thing under a new name."""

import json
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from app.api.set_up_kinds import Kind, Path
from app.domain.names import identity
from app.storage.whole_setup import Row

NEAR = 0.75
"""Two swapped letters in a name of four are still this alike."""
Described = tuple[str, str | None]
"""A name, and a text that is equal for things with the same contents."""


def part_contents(kind: Kind, columns: Row) -> str:
    return json.dumps(kind.settings(columns) | {"name": ""}, sort_keys=True)


def home_contents(parts: Iterable[tuple[Kind, object]]) -> str | None:
    """Describe a home by the names of its parts. An empty home is like no other."""
    names = sorted((kind.name, identity(str(name))) for kind, name in parts)
    return json.dumps(names) if names else None


def likely_renames(added: dict[Path, Described], removed: list[Described]) -> Iterator[tuple[Path, str]]:
    """Yield the place of each addition that resembles a removal, and the name that would be removed."""
    by_name = {identity(name): name for name, _ in removed}
    by_contents = {contents: name for name, contents in removed if contents}
    for path, (name, contents) in added.items():
        if near := get_close_matches(identity(name), by_name, 1, NEAR):
            yield path, by_name[near[0]]
        elif contents in by_contents:
            yield path, by_contents[contents]
