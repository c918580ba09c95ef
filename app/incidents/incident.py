"""An incident, and the rooms that have alarmed in it."""

from collections.abc import Sequence

from msgspec import Struct, field

from app.domain.hazards import Hazard
from app.messages import Text


class Room(Struct):
    """A node that has alarmed in an incident."""

    name: str
    reason: Text
    hazards: list[Hazard] = []
    danger: bool = True
    over_limit: bool = False
    cleared: bool = False
    severity: dict[str, int] = {}
    """The furthest that each of its present signs of danger has gone."""
    present: tuple[Hazard, ...] = ()

    @property
    def latest_hazards(self) -> Sequence[Hazard]:
        """Those of its last alarm verdict, where `hazards` has all that it has had."""
        return self.present or self.hazards


class Incident(Struct):
    """Fields that end in `_due` are in monotonic time; those that end in `_at` are Unix seconds."""

    id: str
    kind: Hazard
    opened_at: float
    secret: str
    opened_monotonic: float = field(default=0.0, name="opened_steady")
    close_due: float | None = None
    rooms: dict[int, Room] = {}
    notified: list[str] = field(default_factory=list, name="told")
    """The channel and link of each notice of this revision. Older records hold a link, or an id and phone."""
    acknowledged_by: Text | None = None
    seen_by: list[int] = []
    """The contacts who cannot hush and have acknowledged this revision. They alone are called no more."""
    hush_due: float | None = None
    told_hush_due: float | None = None
    """The end of the hush, as the contacts were last told it."""
    sirens_due: float | None = None
    escalation_due: float | None = None
    escalations: int = 0
    called_early: list[int] = []
    twilio_opened_at: float | None = None
    """When it opened, by Twilio's clock. Only replies from then on are about this incident."""
    twilio_revised: tuple[int, float] | None = None
    """A revision, and when its first text or call left, by Twilio's clock."""
    closed_at: float | None = None
    closed_by: Text | None = None
    revision: int = 0
    """Counts the times that the alarm was raised. An answer covers the revision that its sender saw."""
    revised_monotonic: float = 0.0

    @property
    def over_limit(self) -> bool:
        """Whether a room is past a fixed limit, so that a hush is refused."""
        return any(room.over_limit for room in self.rooms.values())

    @property
    def hazards(self) -> set[Hazard]:
        """Every hazard that it has had."""
        return {self.kind, *(hazard for room in self.rooms.values() for hazard in room.hazards)}
