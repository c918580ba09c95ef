"""Holds every home in memory: what this process decides on, and all it has while the database is away."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import inf

from app.clock import Moment
from app.domain.node import Node
from app.incidents.home import Home
from app.incidents.step import merge
from app.ingest.state import NodeLog, NodeState, unpack
from app.storage.loading import LoadedHomes
from app.storage.saving import mark_unsaved


class Cache:
    def __init__(self) -> None:
        self.homes: dict[int, Home] = {}
        self.nodes: dict[int, Node] = {}
        self.tokens: dict[str, Node] = {}
        self.changed = asyncio.Event()
        """Set when the last-known copy may be out of date."""
        self.on_touch: list[Callable[[int], None]] = []
        """Each is called with the id of a home that may have changed, and must only take note of it."""
        self.on_reload: list[Callable[[], None]] = []
        """The same when a home is loaded or forgotten, which is the only way that its nodes change."""
        self._touched: dict[int, bool] = {}
        self._verdicts: dict[int, tuple[str, bool]] = {}

    def touch(self, home_id: int, verdict_changed: bool = False) -> None:
        self._touched[home_id] = verdict_changed or self._touched.get(home_id, False)
        for note in self.on_touch:
            note(home_id)

    def announce(self) -> None:
        """Wake the copier. Called once deliveries are on their way, so that it takes no time from them."""
        if self._touched:
            self.changed.set()

    def note_verdict(self, home_id: int, node_id: int, state: NodeState) -> None:
        verdict = state.state, state.silence_due is None
        if verdict != self._verdicts.get(node_id):
            self._verdicts[node_id] = verdict
            self.touch(home_id, verdict_changed=True)

    def take_touched(self) -> dict[int, bool]:
        """Return the homes that may have changed since the last call, and whether a verdict did."""
        touched, self._touched = self._touched, {}
        self.changed.clear()
        return touched

    def restore(self, homes: Iterable[Home], now: Moment) -> None:
        """Take in homes from the last-known copy."""
        for home in homes:
            self._replace(home, now)

    def due_by(self, steady: float) -> list[int]:
        return [home.id for home in self.homes.values() if home.due is not None and home.due <= steady]

    def next_due(self) -> float:
        return min((home.due for home in self.homes.values() if home.due is not None), default=inf)

    def changed_logs(self, node_ids: set[int], home_ids: set[int]) -> dict[int, NodeLog]:
        """Return the changed logs of these nodes, and of every node in these homes."""
        logs = {i: log for h in home_ids if h in self.homes for i, log in self.homes[h].logs.items()}
        for node_id in node_ids:
            if node := self.nodes.get(node_id):
                logs[node_id] = log_of(self.homes[node.home_id], node_id)
        return {node_id: node_log for node_id, node_log in logs.items() if node_log.rest()}

    def absorb(self, found: LoadedHomes, now: Moment) -> None:
        """Take in what the database holds, keeping whatever it has not yet been given."""
        for home_id in found.gone:
            self._forget(home_id)
        for home in found.changed:
            self._replace(home, now)
        for home_id, due in found.due.items():
            home = self.homes[home_id]
            if home.due == home.saved_due:
                home.due = due
            home.saved_due = due
            home.wake_by(due)
        for node_id, count, state in found.states:
            if node := self.nodes.get(node_id):
                node_log = log_of(self.homes[node.home_id], node_id)
                if state != node_log.saved_state or count != node_log.saved_count:
                    _absorb_state(node_log, count, state)

    def _replace(self, home: Home, now: Moment) -> None:
        if old := self._forget(home.id):
            home.logs = {node_id: log for node_id, log in old.logs.items() if node_id in home.nodes}
            if old.due != old.saved_due:
                home.wake_by(old.due)
            if old.version > home.version:  # A backup was restored.
                mark_unsaved(old)
            if old.unsaved:
                merge(old, old.unsaved, home, now)
        self.homes[home.id] = home
        for node in home.nodes.values():
            self.nodes[node.id] = self.tokens[node.token_hash] = node

    def _forget(self, home_id: int) -> Home | None:
        home = self.homes.pop(home_id, None)
        self.touch(home_id)
        for note in self.on_reload:
            note()
        for node in home.nodes.values() if home else ():
            del self.nodes[node.id], self.tokens[node.token_hash]
        return home


class Homes(Mapping[int, Home]):
    """The cached homes by id, for reading only. To change one, give the commit loop a command."""

    def __init__(self, cache: Cache) -> None:
        self._homes = cache.homes
        self.nodes: Mapping[int, Node] = cache.nodes
        self.nodes_by_token_hash: Mapping[str, Node] = cache.tokens

    def __getitem__(self, home_id: int) -> Home:
        return self._homes[home_id]

    def __iter__(self) -> Iterator[int]:
        return iter(self._homes)

    def __len__(self) -> int:
        return len(self._homes)


def log_of(home: Home, node_id: int) -> NodeLog:
    """Return a node's log, starting one if it has none."""
    node_log = home.logs.get(node_id)
    if node_log is None:
        node_log = home.logs[node_id] = NodeLog()
    return node_log


def _absorb_state(node_log: NodeLog, count: int, packed: bytes) -> None:
    if packed == node_log.attempted_state:
        # A commit that we gave up on went through after all.
        del node_log.unsaved[: count - node_log.saved_count]
    elif ours := node_log.rest():
        node_log.ahead = max(ours, packed, key=lambda state: unpack(state).clock.heard_at or 0)
    node_log.saved_count, node_log.saved_state, node_log.attempted_state = count, packed, None
