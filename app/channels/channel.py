"""The protocol of a channel: its traits, and one method that sends."""

from collections.abc import Awaitable, Callable, Iterable
from typing import ClassVar, NamedTuple, Protocol

from app.domain.delivery import Contact, Delivery, SendResult
from app.messages import Text, message
from app.settings import Settings

TROUBLE_AFTER_ATTEMPTS = 7
"""About 30 s of retries."""

Publish = Callable[[str, str], Awaitable[None]]
"""Sends a topic and a payload to the MQTT broker. Raises OSError or TimeoutError."""


class SendContext(NamedTuple):
    home_id: int
    home_name: str
    now: float
    publish: Publish | None


class Channel(Protocol):
    """A way to reach a contact or a siren. Subclass it for its defaults, and list it in `registry.py`."""

    name: ClassVar[str]
    """Stored with each delivery, and shown by the API."""
    written: ClassVar[bool] = False
    """It carries every notice to each contact who has an address for it."""
    escalates: ClassVar[bool] = False
    """It is used for each tier in turn while nobody acknowledges."""
    fallback: ClassVar[str | None] = None
    """The channel to escalate by at once when an alarm fails on this one."""
    short_lived: ClassVar[bool] = False
    """Its deliveries are given up after minutes, not after a day."""
    via_twilio: ClassVar[bool] = False
    trouble_parts: ClassVar[tuple[str, ...]] = ()
    """Names the troubles that it can raise about a contact. No other channel may use the same."""

    def __init__(self, settings: Settings) -> None: ...

    async def send(self, delivery: Delivery, context: SendContext) -> SendResult:
        """Make one attempt. Give `retry` if another may work, and `failed` if none can."""

    @staticmethod
    def address(contact: Contact) -> str | None:
        """Give the contact's address on this channel, if they have one."""
        return None

    @classmethod
    def troubles(cls, delivery: Delivery, result: SendResult) -> dict[str, Text | None]:
        """Give the troubles that a result starts, or with None ends, by their part."""
        if result.status == "delivered":
            return dict.fromkeys(cls.trouble_parts)
        failing = delivery.status == "failed" or delivery.attempts >= TROUBLE_AFTER_ATTEMPTS
        text = message("trouble-channel", channel=cls.name, name=delivery.target_name)
        return dict.fromkeys(cls.trouble_parts[:1], text) if failing and not delivery.superseded else {}

    async def poll(self, delivery: Delivery) -> SendResult | None:
        """Ask for the final result of a delivery that is `sent`. None if there is none yet."""
        return None

    async def prepare(self, addresses: Iterable[str | None]) -> None:
        """Load what these addresses need, so that an alarm does not have to."""
        return

    async def close(self) -> None:
        return None
