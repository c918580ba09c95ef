"""Finds who sent readings, limits their rate, and holds the commands that take them in."""

import hashlib
from itertools import chain

from msgspec import Struct

from app import pipeline
from app.clock import Clock, Moment
from app.domain.hazards import Hazard
from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.verdict import State
from app.incidents import echoes, routine, supervision
from app.incidents.home import Home
from app.ingest.node_clock import span_of
from app.ingest.parsing import UnusableError
from app.messages import render
from app.runtime.cache import log_of
from app.runtime.commands import Command
from app.runtime.commit_loop import CommitLoop
from app.runtime.detectors import Detectors
from app.storage import loading
from app.storage.database import StorageError

REQUESTS_PER_S = 100.0


class UnknownTokenError(Exception):
    pass


class Answer(Struct, omit_defaults=True, gc=False):
    state: State
    reason: str
    fire_probability: float
    stored: int
    hazards: tuple[Hazard, ...] = ()
    faults: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()


def hash_token(token: bytes) -> str:
    """Hash a token. Tokens are long and random, so a fast hash is as good as a slow one."""
    return hashlib.sha256(token).hexdigest()


async def find_sender(commit_loop: CommitLoop, token_hash: str) -> Node:
    """Look a token up in the database, since it may have just been made on another replica."""
    if commit_loop.store.problem:
        raise StorageError(commit_loop.store.problem)
    if home_id := await commit_loop.store.read(loading.home_of_token, token_hash):
        await commit_loop.refresh(home_id)
    if node := commit_loop.homes.nodes_by_token_hash.get(token_hash):
        return node
    raise UnknownTokenError


class RateLimiter:
    """A leaky bucket for each node, which holds one second's worth of requests."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._empty_at: dict[int, float] = {}

    def admits(self, node: Node) -> bool:
        now = self._clock.uptime()
        empty_at = self._empty_at.get(node.id, now)
        if empty_at - now >= 1:
            return False
        self._empty_at[node.id] = (empty_at if empty_at > now else now) + 1 / REQUESTS_PER_S
        return True


class TakeReadings(Command[Answer]):
    """Judges and stores a node's readings, and lets the home act on the verdicts."""

    def __init__(self, detectors: Detectors, sender: Node, readings: list[Reading]) -> None:
        self.home_id, self.node_id, self.size = sender.home_id, sender.id, len(readings)
        self.stamps, self.recalled = span_of([reading.stamp for reading in readings]), []
        self.detectors, self.sender, self.readings = detectors, sender, readings

    def apply(self, home: Home, now: Moment) -> Answer:
        # Checked again under the home's lock, so a revoked token fails at once on every replica.
        node = home.nodes.get(self.sender.id)
        if node is None or node.token_hash != self.sender.token_hash:
            raise UnknownTokenError
        log = log_of(home, node.id)
        state = log.edit()
        if home.incident:
            supervision.restore_lost_alarm(home, node, state)
        if home.memory.snoozes or state.detector.snoozed:
            supervision.follow_snooze(home, node, log, state, now)
        stored = chain(self.recalled, (row.identity for row in log.unsaved)) if self.stamps else ()
        readings = self.readings
        if home.memory.echoes:
            readings = echoes.screen(home, node, state, readings, now)
        for reading in readings:
            if reading.status and reading.status.get("test") and state.detector.test_since is None:
                routine.note_self_test(home, node, now)
        state, verdicts, rows = pipeline.judge(node, state, readings, self.detectors.of(node), now, stored)
        log.opened = state
        log.unsaved += rows
        supervision.observe(home, node, state, verdicts, now)
        hazards = verdicts[-1].hazards if verdicts else ()
        probability = state.fire_probability and round(state.fire_probability, 4)
        return Answer(
            state.state, render(state.reason), probability, len(rows), hazards, self.readings[-1].faults
        )


class NoteUnusable(Command[None]):
    """Records that a node sent a message which could not be judged."""

    def __init__(self, sender: Node, error: UnusableError) -> None:
        self.home_id, self.node_id, self._sender, self._error = sender.home_id, sender.id, sender, error

    def apply(self, home: Home, now: Moment) -> None:
        if node := home.nodes.get(self._sender.id):
            state = log_of(home, node.id).edit()
            supervision.observe_unusable(home, node, state, self._error.unreadable, now)
