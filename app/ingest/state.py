"""What is remembered of a node between its readings."""

import logging
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from app.detect.circuit import CircuitState
from app.detect.coarse import CoarseState
from app.detect.state import DetectorState
from app.domain.verdict import State
from app.ingest.health import Health
from app.ingest.heard import Hearing
from app.ingest.node_clock import NodeClock


class NodeState(msgspec.Struct, array_like=True, gc=False):
    """Stored with every reading. Add fields only at the end, with defaults, so that old rows still open."""

    detector: DetectorState = msgspec.field(default_factory=DetectorState)
    timeline: NodeClock = msgspec.field(default_factory=NodeClock)
    health: Health = msgspec.field(default_factory=Health)
    state: State = "clear"
    reason: str = ""
    fire_probability: float = 0.0
    clear_for: float = 0.0
    confirm_by: float | None = None
    """When to judge the node's silence next, if that could change its verdict."""
    coarse: CoarseState | None = None
    mqtt: Hearing | None = None
    behind: "Behind | None" = None
    circuit: CircuitState | None = None
    unconfirmed: bool = False
    silence: tuple[float, float] | None = None
    """How many seconds since the last reading have been judged, and when that was done."""
    doubts: dict[str, str] = {}
    """By sensor, why the node cannot vouch for its room."""
    unknown_since: float | None = None
    """Since when it has had doubts."""
    awaited_since: float | None = None
    """Since when its first report has been waited for."""

    @property
    def is_calm(self) -> bool:
        """Nothing shows danger, whether or not every sensor works."""
        return self.state in ("clear", "unknown")

    @property
    def reports_rarely(self) -> bool:
        return self.coarse is not None and self.coarse.reports_rarely


class Behind(msgspec.Struct, array_like=True):
    """Readings dated well before the latest. They are a backlog, or the clock has stepped back."""

    state: NodeState
    requests: int = 0
    """In a row, with nothing newer between them."""
    since: float = 0.0
    since_at: float = 0.0


IDENTITY_FIELDS = 10


class ReadingRow(NamedTuple):
    node_time: float | None
    temperature: float | None
    smoke: float | None
    co: float | None
    smoke_detected: bool | None
    co_detected: bool | None
    leakage: float | None
    voltage: float | None
    current: float | None
    cable_temperature: float | None
    time: float
    received_at: float
    state: State
    fire_probability: float

    @property
    def identity(self) -> tuple[Any, ...]:
        return self[:IDENTITY_FIELDS]


pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder(NodeState).decode


def unpack(packed: bytes | None) -> NodeState:
    try:
        return _unpack(packed) if packed else NodeState()
    except msgspec.DecodeError as error:
        logging.getLogger("hearthwatch").error(
            "A node's state cannot be read (%s), so it starts afresh.", error
        )
        return NodeState()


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

    def edit(self) -> NodeState:
        self.opened = self.opened or unpack(self.ahead or self.saved_state)
        return self.opened

    def rest(self) -> bytes | None:
        """Pack what was edited. Gives the state, if the database does not have it yet."""
        if self.opened:
            self.ahead, self.opened = pack(self.opened), None
        return self.ahead
