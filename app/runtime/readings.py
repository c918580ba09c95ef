"""The way in for readings: whose they are, whether they may come so fast, and what they mean."""

import hashlib
from functools import partial

from msgspec import Struct

from app.clock import Moment
from app.domain.hazards import Hazard
from app.domain.node import Node
from app.domain.verdict import State
from app.incidents import supervision
from app.incidents.home import Home
from app.ingest.node_clock import in_order, span_of
from app.ingest.report import Report, UnusableError
from app.ingest.taking import take
from app.runtime.commit_loop import CommitLoop
from app.runtime.job import Job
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
    """Tokens are long and random, so a fast hash is as good as a slow one."""
    return hashlib.sha256(token).hexdigest()


class Intake:
    def __init__(self, commit_loop: CommitLoop) -> None:
        self._commit_loop = commit_loop
        self._rested_at: dict[int, float] = {}

    async def look_up(self, token_hash: str) -> Node:
        """A token that this process has not seen may have just been made on another replica."""
        if self._commit_loop.store.problem:
            raise StorageError(self._commit_loop.store.problem)
        if home_id := await self._commit_loop.store.read(loading.home_of_token, token_hash):
            await self._commit_loop.refresh(home_id)
        if node := self._commit_loop.cache.tokens.get(token_hash):
            return node
        raise UnknownTokenError

    def admits(self, node: Node) -> bool:
        """A leaky bucket that holds one second's worth of requests."""
        now = self._commit_loop.clock.uptime()
        rested_at = self._rested_at.get(node.id, now)
        if rested_at - now >= 1:
            return False
        self._rested_at[node.id] = (rested_at if rested_at > now else now) + 1 / REQUESTS_PER_S
        return True

    def job(self, sender: Node, reports: list[Report]) -> Job:
        """Its result is the `Answer`."""
        reports, span = in_order(reports), span_of([report.stamp for report in reports])
        recalled: loading.Recalled = []
        judge = partial(self._judge, sender, reports, span and span[0], recalled)
        done = self._commit_loop.loop.create_future()
        return Job(sender.home_id, judge, done, sender.id, False, len(reports), span, recalled)

    def refusal(self, sender: Node, error: UnusableError) -> Job:
        """Make a job that records a message which could not be judged."""

        def note(home: Home, now: Moment) -> None:
            if node := home.nodes.get(sender.id):
                state = self._commit_loop.cache.log_of(home, node.id).edit()
                supervision.observe_unusable(home, node, state, error.unreadable, now)

        return Job(sender.home_id, note, self._commit_loop.loop.create_future(), sender.id)

    def _judge(
        self,
        sender: Node,
        reports: list[Report],
        oldest: float | None,
        recalled: loading.Recalled,
        home: Home,
        now: Moment,
    ) -> Answer:
        # Checked again under the home's lock, so a revoked token fails at once on every replica.
        node, commit_loop = home.nodes.get(sender.id), self._commit_loop
        if node is None or node.token_hash != sender.token_hash:
            raise UnknownTokenError
        log = commit_loop.cache.log_of(home, node.id)
        verdicts, count = take(node, log, reports, oldest, recalled, commit_loop.detectors.of(node), now)
        state = log.edit()
        supervision.observe(home, node, state, verdicts, now)
        hazards = verdicts[-1].hazards if verdicts else ()
        probability = state.fire_probability and round(state.fire_probability, 4)
        return Answer(state.state, state.reason, probability, count, hazards, reports[-1].faults)
