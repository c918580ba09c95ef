"""What is remembered of a node between its readings."""

import logging
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from app.detect.state import DetectorState
from app.domain.reading import Identity
from app.domain.verdict import State, Verdict
from app.ingest.health import NodeHealth
from app.ingest.heard import Hearing
from app.ingest.node_clock import NodeClock
from app.ingest.parsing import WHOLE_MESSAGE
from app.ingest.state_v1 import upgrade
from app.messages import Text, message

VERSION = 2
REGULAR_AFTER_REPORTS = 100


class NodeState(msgspec.Struct, array_like=True, omit_defaults=True, tag=VERSION, gc=False):
    """A node's latest verdict, and all that the next depends on. It is stored with every reading.

    It and its parts are packed as arrays. A field may be added at the end of any, with a default. Any other
    change needs a new `VERSION`, and an upgrade from the one before.
    """

    detector: DetectorState = msgspec.field(default_factory=DetectorState)
    clock: NodeClock = msgspec.field(default_factory=NodeClock)
    health: NodeHealth = msgspec.field(default_factory=NodeHealth)
    state: State = "unknown"
    reason: Text = ""
    clear_for: float = 0.0
    fire_probability: float = 0.0
    mqtt: Hearing | None = None
    regular_reports: int = 0
    """How many times running a node with a detector has reported without a long gap."""
    awaited_since: float | None = None
    """Since when its first report has been waited for."""
    unknown_since: float | None = None
    unconfirmed: bool = False
    silence_due: float | None = None
    """When to judge the node's silence next, if that could change its verdict."""
    silence: tuple[float, float] | None = None
    """How many seconds since the last reading have been judged, and when that was done."""
    alarmed: tuple[str, ...] = ()
    """The sensors that raised its last alarm."""
    backfill: "Backfill | None" = None

    @property
    def is_calm(self) -> bool:
        """Whether nothing shows danger, whether or not every sensor works."""
        return self.state in ("clear", "unknown")

    @property
    def reports_rarely(self) -> bool:
        """Whether it is a battery detector, which speaks when something changes and about once a day."""
        return self.regular_reports < REGULAR_AFTER_REPORTS and self.health.has_detector


class Backfill(msgspec.Struct, array_like=True):
    """The state of readings dated well before the latest: an old buffer, or a clock that stepped back."""

    state: NodeState
    requests: int = 0
    """In a row, with nothing newer between them."""
    since: float = 0.0
    since_at: float = 0.0


class ReadingRow(NamedTuple):
    """A reading that has been judged, as it is stored."""

    node_time: float | None
    values: dict[str, float]
    time: float
    received_at: float
    verdict: Verdict

    @property
    def identity(self) -> Identity:
        return self.node_time, frozenset(self.values.items())


class _UpToVerdict(msgspec.Struct, array_like=True, tag=VERSION, gc=False):
    """The first fields of a packed `NodeState`."""

    detector: msgspec.Raw
    clock: msgspec.Raw
    health: msgspec.Raw
    state: State = "unknown"


pack = msgspec.msgpack.Encoder().encode
_unpack_verdict = msgspec.msgpack.Decoder(_UpToVerdict).decode
_unpack = msgspec.msgpack.Decoder(NodeState).decode


def unpack(packed: bytes | None) -> NodeState:
    """Open a state of any version. One that cannot be read is a fault, so its room is not called clear."""
    try:
        return _unpack(packed) if packed else NodeState()
    except msgspec.DecodeError as first_error:
        try:
            return _unpack(pack(upgrade(msgspec.msgpack.decode(packed or b""))))
        except (ValueError, TypeError, LookupError):
            logging.getLogger("hearthwatch").error("A node's state cannot be read (%s).", first_error)
            health = NodeHealth(faults={WHOLE_MESSAGE: "lost"})
            return NodeState(health=health, reason=message("fault", fault=health.describe(WHOLE_MESSAGE)))


@dataclass(slots=True)
class NodeLog:
    """A node's state, and how much of it the database has.

    The state rests packed. That takes a tenth of the memory, and unpacking it is quicker than fetching a
    hundred scattered objects back into the processor's cache.
    """

    saved_count: int = 0
    saved_state: bytes | None = None
    attempted_state: bytes | None = None
    ahead: bytes | None = None
    """The state, if the database does not have it yet."""
    opened: NodeState | None = None
    """The state while it is being changed."""
    unsaved: list[ReadingRow] = field(default_factory=list)

    @property
    def state(self) -> NodeState:
        """For reading only."""
        return self.opened or unpack(self.ahead or self.saved_state)

    @property
    def last_verdict(self) -> State:
        """The same as `state.state`, without the cost of unpacking the rest."""
        if not self.opened and (packed := self.ahead or self.saved_state):
            with suppress(msgspec.DecodeError):
                return _unpack_verdict(packed).state
        return self.state.state

    def edit(self) -> NodeState:
        self.opened = self.opened or unpack(self.ahead or self.saved_state)
        return self.opened

    def rest(self) -> bytes | None:
        """Pack what was edited. Gives the state, if the database does not have it yet."""
        if self.opened:
            self.ahead, self.opened = pack(self.opened), None
        return self.ahead
