"""A home: its set-up, what is happening in it, and what of that is not yet stored."""

import secrets
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
from msgspec import Struct
from yarl import URL

from app.clock import Moment
from app.domain.hazards import Hazard
from app.domain.node import Node
from app.incidents.incident import Incident
from app.ingest.heard import Heard
from app.ingest.state import NodeLog

Channel = Literal["siren", "sms", "call", "push"]
Purpose = Literal["alarm", "hush", "all_clear", "warning", "trouble", "answer", "test"]
Status = Literal["pending", "sending", "sent", "delivered", "failed", "not_set_up", "cancelled"]


class RefusedError(Exception):
    """What was asked for would be unsafe or makes no sense now. The message says why."""


def new_id(prefix: str) -> str:
    """Made without the database, so that a fire can be handled while that is down."""
    return f"{prefix}_{secrets.token_hex(8)}"


class Contact(Struct, frozen=True):
    id: int
    name: str
    phone: str | None
    tier: int = 1
    warnings: bool = False
    troubles: bool = True
    apprise_url: str | None = None

    def address(self, channel: Channel) -> str | None:
        return self.apprise_url if channel == "push" else self.phone

    @property
    def channels(self) -> list[Channel]:
        """Those that everything they are told goes to."""
        written: tuple[Channel, ...] = ("sms", "push")
        return [channel for channel in written if self.address(channel)]


class Siren(Struct, frozen=True):
    id: int
    name: str
    url: str
    secret: str
    preset: str = "webhook"
    options: dict[str, Any] = {}

    @property
    def output(self) -> tuple[object, ...]:
        """Identifies what is switched. Its name, its passwords and its "off" are no part of that."""
        options, request = self.options, self.options.get("on", {})
        return (
            self.preset,
            str(URL(request.get("url", self.url)).with_user(None)).rstrip("/") if self.url else "",
            request.get("body"),
            options.get("relay", 1 if self.preset == "tasmota" else 0),
            options.get("entity"),
            options.get("topic"),
            options.get("on_payload", "ON"),
        )


class Delivery(Struct):
    id: str
    channel: Channel
    target_id: int
    target_name: str
    purpose: Purpose
    text: str
    created_at: float
    due: float | None
    """When to try it, take it over or ask after it next. None once there is nothing left to do."""
    give_up_due: float
    incident_id: str | None = None
    kind: Hazard | None = None
    siren: Literal["on", "off"] | None = None
    link: str | None = None
    status: Status = "pending"
    attempts: int = 0
    checks: int = 0
    superseded: bool = False
    detail: str = ""
    provider_id: str | None = None
    rousing: bool = False
    """A push that does the job of a call."""
    device: Siren | None = None
    """The siren that an order is for, as it was set up. Kept only until it is finished, as is `address`."""
    address: str | None = None
    """The phone number or Apprise URL of a message's latest attempt."""


class Event(Struct, frozen=True):
    """A line of the timeline."""

    id: str
    at: float
    kind: str
    detail: str
    incident_id: str | None = None
    delivery_id: str | None = None


class Trouble(Struct):
    text: str
    relapse: bool = False
    mended: bool = False
    due: float | None = None
    address: str | None = None
    """The phone number or Apprise URL that a contact's trouble is about."""


class Memory(Struct):
    """What the household has been told, and which outputs have yet to be switched off."""

    troubles: dict[str, Trouble] = {}
    warned: dict[int, float] = {}
    replies: list[str] = []
    last_notice: tuple[str, float] | None = None
    presses: list[Heard] = []
    may_be_on: list[Siren] = []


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
    nodes: dict[int, Node] = field(default_factory=dict)
    contacts: dict[int, Contact] = field(default_factory=dict)
    sirens: dict[int, Siren] = field(default_factory=dict)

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
        """Call this on every change, so that it is stored."""
        if self.unsaved is None:
            self.unsaved = Unsaved()
        return self.unsaved

    def save(self, item: Incident | Delivery) -> None:
        if isinstance(item, Incident):
            self.changes().incidents[item.id] = item
        else:
            self.changes().deliveries[item.id] = item

    def record(self, now: Moment, kind: str, detail: str, delivery: Delivery | None = None) -> None:
        incident_id = delivery.incident_id if delivery else self.incident.id if self.incident else None
        event = Event(new_id("evt"), now.wall, kind, detail, incident_id, delivery.id if delivery else None)
        self.changes().events.append(event)

    def wake_by(self, due: float | None) -> None:
        if due is not None and (self.due is None or due < self.due):
            self.due = due


def copy(delivery: Delivery) -> Delivery:
    return msgspec.structs.replace(delivery)
