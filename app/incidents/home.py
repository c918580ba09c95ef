"""A home: its set-up, what is happening in it, and what of that is not yet stored."""

import secrets
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from app.clock import Moment
from app.domain.delivery import Action, Contact, Delivery, Siren
from app.domain.hazards import Hazard
from app.domain.node import Node
from app.incidents.incident import Incident
from app.ingest.heard import Heard
from app.ingest.state import NodeLog
from app.messages import Text, render


class RefusedError(Exception):
    """What was asked for would be unsafe or makes no sense now. The message says why."""

    def __init__(self, text: Text) -> None:
        super().__init__(render(text))
        self.text = text


def new_id(prefix: str) -> str:
    """Make an id without the database, so that a fire can be handled while that is down."""
    return f"{prefix}_{secrets.token_hex(8)}"


class Event(Struct, frozen=True):
    """A line of the timeline."""

    id: str
    at: float
    kind: str
    detail: Text
    incident_id: str | None = None
    delivery_id: str | None = None


class Trouble(Struct):
    text: Text
    relapse: bool = False
    mended: bool = False
    due: float | None = None
    address: str | None = None
    """The phone number or Apprise URL that a contact's trouble is about."""


class Echo(Struct):
    """A detector that has had our orders as a siren, so that its yes or its silence may be our own doing."""

    due: float
    """When its yes counts again."""
    withheld: list[str] = []
    """Its sensors that say yes meanwhile."""
    sounding_since: float | None = None
    resting: bool = False
    """We have stopped sounding it for a moment, to hear whether it takes its yes back."""


class Engagement(Struct):
    """An action that an alarm or a test has ordered, until its reset is confirmed."""

    action: Action
    """Its settings, less any later edit that could undo it."""
    incident_id: str | None
    auto_reset: bool
    told: bool = False
    """The household needs no notice that it waits to be reset."""
    resetting: bool = False
    repeat_due: float | None = None


class Memory(Struct):
    """What the household has been told, and which outputs have yet to be switched off."""

    troubles: dict[str, Trouble] = {}
    warned: dict[int, float] = {}
    warned_of: dict[int, tuple[Hazard, ...]] = {}
    snoozes: dict[int, float] = {}
    """By node, when its snooze ends."""
    tested: dict[str, tuple[float, int]] = {}
    """When each device last passed a test, and a fingerprint of its address then."""
    reminder_from: float | None = None
    """The last test or reminder, in monotonic time."""
    sound_check_due: Moment | None = None
    sound_checked_at: float | None = None
    replies: list[str] = []
    explained: dict[int, float] = {}
    """When each contact was last told that a reply was not understood."""
    last_notice: tuple[str, float] | None = None
    presses: list[Heard] = []
    may_be_on: list[Siren] = []
    engaged: dict[int, Engagement] = {}
    echoes: dict[int, Echo] = {}


class Unsaved(Struct):
    incidents: dict[str, Incident] = {}
    deliveries: dict[str, Delivery] = {}
    events: list[Event] = []


@dataclass(slots=True)
class Home:
    id: int
    name: str
    escalate_after_s: float = 120
    sign_in_hash: str | None = None
    address: str | None = None
    time_zone: str | None = None
    remind_after_days: int | None = 30
    sound_check: dict[str, Any] | None = None
    nodes: dict[int, Node] = field(default_factory=dict)
    contacts: dict[int, Contact] = field(default_factory=dict)
    sirens: dict[int, Siren] = field(default_factory=dict)
    actions: dict[int, Action] = field(default_factory=dict)

    logs: dict[int, NodeLog] = field(default_factory=dict)
    incident: Incident | None = None
    deliveries: dict[str, Delivery] = field(default_factory=dict)
    """Those with something left to do, oldest first."""
    memory: Memory = field(default_factory=Memory)

    version: int = 0
    due: float | None = None
    """When the next timer runs out. It may be early, but is never late."""
    saved_due: float | None = None
    unsaved: Unsaved | None = None

    def changes(self) -> Unsaved:
        """Mark the home as changed, and give what is yet to be stored."""
        if self.unsaved is None:
            self.unsaved = Unsaved()
        return self.unsaved

    def save(self, item: Incident | Delivery) -> None:
        if isinstance(item, Incident):
            self.changes().incidents[item.id] = item
        else:
            self.changes().deliveries[item.id] = item

    def record(self, now: Moment, kind: str, detail: Text, delivery: Delivery | None = None) -> None:
        incident_id = delivery.incident_id if delivery else self.incident.id if self.incident else None
        event = Event(new_id("evt"), now.wall, kind, detail, incident_id, delivery.id if delivery else None)
        self.changes().events.append(event)

    def wake_by(self, due: float | None) -> None:
        if due is not None and (self.due is None or due < self.due):
            self.due = due
