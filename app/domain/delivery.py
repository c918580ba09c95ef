"""Contacts and sirens, what is sent to them, and what comes back."""

from typing import Any, Literal, cast

from msgspec import Struct, field

from app.domain.hazards import Hazard
from app.messages import ENGLISH, Text

Purpose = Literal["alarm", "hush", "all_clear", "warning", "trouble", "answer", "test", "action", "reset"]
Status = Literal["pending", "sending", "sent", "delivered", "failed", "not_set_up", "cancelled"]

REPEAT_SIRENS_S = 30.0
SOUND_FOR_S = 300
"""What a siren that stops by itself is asked for. It outlasts many repeats, and a restart of the server."""
RUN_ONCE = ("script", "scene")
"""Home Assistant's entities that are run, and have no state to confirm or undo."""


class Contact(Struct, frozen=True):
    id: int
    name: str
    phone: str | None
    tier: int = 1
    warnings: bool = False
    troubles: bool = True
    apprise_url: str | None = None
    language: str = ENGLISH
    can_hush: bool = True


class Siren(Struct, frozen=True):
    id: int
    name: str
    url: str
    secret: str
    preset: str = "webhook"
    options: dict[str, Any] = {}


class Action(Siren, frozen=True):
    """An output that its hazards switch, and that stays so until it is reset."""

    hazards: list[Hazard] = []
    switch: Literal["on", "off"] = "on"
    auto_reset: bool = False

    @property
    def meaning(self) -> tuple[object, ...]:
        """The settings that decide which way it is switched."""
        names = ("on", "off", "on_payload", "off_payload", "service", "data")
        return self.switch, *map(self.options.get, names)

    @property
    def can_undo(self) -> bool:
        return "reset_service" in self.options or not self.runs_once

    @property
    def repeat_s(self) -> float | None:
        """How often an alarm repeats it. By default, only what reports a state is sure to bear that."""
        reports = "token" in self.options or self.preset not in ("webhook", "home_assistant", "mqtt", "http")
        default = REPEAT_SIRENS_S if reports and not self.runs_once else None
        return cast(float | None, self.options.get("repeat_s", default))

    @property
    def runs_once(self) -> bool:
        entity = self.options.get("entity", "") if "token" in self.options else ""
        return "service" in self.options or entity.partition(".")[0].lower() in RUN_ONCE


class Delivery(Struct):
    id: str
    channel: str
    target_id: int
    target_name: str
    purpose: Purpose
    text: Text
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
    is_escalation: bool = field(default=False, name="rousing")
    """It is meant to wake someone, as a call is."""
    device: Siren | None = None
    """The siren that an order is for, as it was set up. Kept only until it is finished, as is `address`."""
    address: str | None = None
    """The phone number or Apprise URL of a message's latest attempt."""
    language: str = ENGLISH
    action: Literal["on", "off"] | None = None
    """The order, where `target_id` and `device` are an action's. `siren` is then None."""
    can_hush: bool = True
    """Whether the message offers a hush."""
    relayed: bool = False
    """Only a go-between, such as a broker or a push service, has confirmed it."""

    @property
    def known_status(self) -> Status | Literal["taken"]:
        """The status to show a person, which claims no more than is known."""
        return "taken" if self.relayed and self.status == "delivered" else self.status


class SendResult(Struct, frozen=True):
    """The result of one attempt: `sent` if the provider took it, `retry` if another attempt may work."""

    status: Literal["sent", "delivered", "retry", "failed", "not_set_up"]
    detail: str
    provider_id: str | None = None
    provider_time: float | None = None
    unreachable: bool = False
    """The fault lies with the siren or the phone, so the household should hear of it."""
    relayed: bool = False
    no_effect: bool = False
    """The siren certainly did not act on the order."""
    account: Literal["login", "sender"] | None = None
    """The fault lies with this part of the Twilio account, and stays until the admin mends it."""

    @property
    def clause(self) -> str:
        """The detail without its full stop, for use inside a trouble."""
        return self.detail.rstrip(".")


MOVING = SendResult("retry", "It took the order, and is still moving.")


class Reply(Struct, frozen=True):
    """A text that a phone sent to our number."""

    id: str
    phone: str
    body: str
    sent_at: float | None = None
    """By Twilio's clock; None for a reply that was passed on as it came."""
