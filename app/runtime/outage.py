"""Notifies the households when the database is away, and when it is back."""

import asyncio
from functools import partial

from app.clock import Moment
from app.incidents import troubles
from app.incidents.home import Home
from app.messages import Text, message
from app.runtime.commit_loop import CommitLoop

NOTIFY_AFTER_S = 60.0
"""Long enough for PostgreSQL to restart."""
BOOT_GRACE_S = 10.0
"""After a power cut, PostgreSQL may come up a little later than we do."""
HOMES_AT_ONCE = 50
TEXT = message("trouble-database")


class OutageNotices:
    def __init__(self, commit_loop: CommitLoop) -> None:
        self._commit_loop = commit_loop
        self._notify_at: float | None = None
        self._notified: bool | None = None
        if commit_loop.store.problem:
            self._notify_at = commit_loop.clock.now().monotonic + (
                0 if commit_loop.store.database.is_sqlite else BOOT_GRACE_S
            )

    async def update(self) -> None:
        commit_loop, now = self._commit_loop, self._commit_loop.clock.now().monotonic
        away = bool(commit_loop.store.problem or commit_loop.backlog.homes)
        self._notify_at = (self._notify_at or now + NOTIFY_AFTER_S) if away else None
        if away == self._notified or (self._notify_at and now < self._notify_at):
            return
        self._notified, action = away, partial(_note, TEXT if away else None)
        homes = [i for i, home in commit_loop.homes.items() if away or _key(home) in home.memory.troubles]
        for start in range(0, len(homes), HOMES_AT_ONCE):
            changes = (commit_loop.run(home_id, action) for home_id in homes[start : start + HOMES_AT_ONCE])
            await asyncio.gather(*changes, return_exceptions=True)  # A home may have been removed.


def _key(home: Home) -> str:
    return troubles.key("home", home.id, "database")


def _note(text: Text | None, home: Home, now: Moment) -> None:
    troubles.update(home, _key(home), text, now)
