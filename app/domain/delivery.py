"""Contacts and sirens, what is sent to them, and what comes back."""

from typing import Any, Literal

from msgspec import Struct, field
from yarl import URL

from app.domain.hazards import Hazard
from app.messages import ENGLISH, Text

Purpose = Literal["alarm", "hush", "all_clear", "warning", "trouble", "answer", "test"]
Status = Literal["pending", "sending", "sent", "delivered", "failed", "not_set_up", "cancelled"]

REPEAT_SIRENS_S = 30.0
SOUND_FOR_S = 300
"""What a siren that stops by itself is asked for. It outlasts many repeats, and a restart of the server."""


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


class SendResult(Struct, frozen=True):
    """The result of one attempt: `sent` if the provider took it, `retry` if another attempt may work."""

    status: Literal["sent", "delivered", "retry", "failed", "not_set_up"]
    detail: str
    provider_id: str | None = None
    provider_time: float | None = None
    unreachable: bool = False
    """The fault lies with the siren or the phone, so the household should hear of it."""
    no_effect: bool = False
    """The siren certainly did not act on the order."""
    account: Literal["login", "sender"] | None = None
    """The fault lies with this part of the Twilio account, and stays until the admin mends it."""

    @property
    def clause(self) -> str:
        """The detail without its full stop, for use inside a trouble."""
        return self.detail.rstrip(".")


class Reply(Struct, frozen=True):
    """A text that a phone sent to our number."""

    id: str
    phone: str
    body: str
    sent_at: float | None = None
    """By Twilio's clock; None for a reply that was passed on as it came."""
