"""Reaches the server, or its database when it is stopped, and finds a home there by name."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from app.admin.client import AdminError, Client, FoundServer, admin_token, find_server
from app.domain.names import identity, spellings
from app.settings import Settings


@contextmanager
def connect(settings: Settings, given_url: str | None) -> Iterator[tuple[Client, FoundServer | None]]:
    """Reach the running server, or else the database: SQLite before 3.51.3 is unsafe with two writers."""
    if server := find_server(settings, given_url):
        yield Client(server.url, admin_token(settings)), server
    else:
        from app.admin.stopped import stopped_server  # The whole server, which takes most of a second.

        with stopped_server(settings) as client:
            yield client, None


def find_home(homes: list[dict[str, Any]], name_or_id: str) -> int | None:
    wanted = identity(name_or_id)
    named = [home["id"] for home in homes if identity(home["name"]) == wanted]
    ids: list[int] = named or [home["id"] for home in homes if str(home["id"]) == wanted]
    if len(ids) > 1:
        raise AdminError(f"several homes have that name, so give its id: {', '.join(map(str, ids))}")
    for home in () if ids else homes:
        if spellings(home["name"]) & spellings(name_or_id):
            raise AdminError(
                f'"{name_or_id}" looks like the home "{home["name"]}". '
                f"Give that name or its id, {home['id']}, or a name that is clearly another"
            )
    return ids[0] if ids else None
