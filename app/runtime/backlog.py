"""Tracks the homes and readings that the database has not taken yet, and bounds their number."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from app.incidents.home import Home
from app.ingest.state import NodeLog
from app.storage.loading import RESEND_WINDOW, Recalled

MOST_READINGS = 50_000
"""Nodes got 503 for what is held, so any beyond this are theirs to send again."""
MOST_OF_ONE_NODE = RESEND_WINDOW // 2
"""Any more, and a resend of the oldest would not be recognised."""
CATCH_UP_HOMES = 50


class WriteBacklog:
    def __init__(self) -> None:
        self.homes: dict[int, dict[int, int]] = {}
        """For each home that is ahead of the database, how many readings are held of each node."""
        self._readings = 0

    def hold(self, home: Home) -> None:
        """Hold a home's unsaved readings: twice as many in an incident, so that a late fire is recorded."""
        held, share = self.homes.setdefault(home.id, {}), 2 if home.incident else 1
        for node_id, log in home.logs.items():
            before = held.get(node_id, 0)
            room = min(share * MOST_READINGS - self._readings, share * MOST_OF_ONE_NODE - before)
            del log.unsaved[before + max(room, 0) :]
            held[node_id] = len(log.unsaved)
            self._readings += len(log.unsaved) - before

    def next_homes(self) -> Iterable[int]:
        return islice(self.homes, CATCH_UP_HOMES)

    def release(self, home_ids: Iterable[int]) -> None:
        for home_id in self.homes.keys() & home_ids:
            self._readings -= sum(self.homes.pop(home_id).values())


def drop_resends(log: NodeLog, stored: Recalled) -> None:
    """Drop held readings that the database already had, which could not be known while it was away."""
    known, kept = Counter(stored), []
    for row in log.unsaved:
        known[row.identity] -= 1
        if known[row.identity] < 0:
            kept.append(row)
    log.unsaved = kept
