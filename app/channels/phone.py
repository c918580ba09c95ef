"""The text and call channels. Twilio's SDK is imported only if an account is set up."""

from typing import TYPE_CHECKING

from app.channels.channel import Channel, SendContext
from app.domain.delivery import Contact, Delivery, SendResult
from app.messages import Text, message
from app.settings import Settings

if TYPE_CHECKING:
    from app.channels.twilio import Twilio


class _PhoneChannel(Channel):
    via_twilio = True

    def __init__(self, settings: Settings) -> None:
        self._not_set_up = SendResult("not_set_up", f"Not sent. {settings.sms_problem}")
        self.twilio: Twilio | None = None
        if not settings.sms_problem:
            from app.channels import twilio

            self.twilio = twilio.Twilio(settings)

    @staticmethod
    def address(contact: Contact) -> str | None:
        return contact.phone

    async def poll(self, delivery: Delivery) -> SendResult | None:
        return await self.twilio.poll(delivery, is_call=not self.written) if self.twilio else None

    async def close(self) -> None:
        if self.twilio:
            await self.twilio.close()


class SmsChannel(_PhoneChannel):
    name, written, fallback, trouble_parts = "sms", True, "call", ("phone", "sender")

    async def send(self, delivery: Delivery, context: SendContext) -> SendResult:
        return await self.twilio.text(context.home_id, delivery) if self.twilio else self._not_set_up

    @classmethod
    def troubles(cls, delivery: Delivery, result: SendResult) -> dict[str, Text | None]:
        if result.status == "delivered":
            return dict.fromkeys(cls.trouble_parts)
        if result.account == "sender":
            return {"sender": message("trouble-sender", name=delivery.target_name, why=result.clause)}
        if delivery.status == "failed" and (result.unreachable or result.status == "failed"):
            return {"phone": message("trouble-phone", name=delivery.target_name)}
        return {}


class CallChannel(_PhoneChannel):
    name, escalates, short_lived, trouble_parts = "call", True, True, ("call",)

    async def send(self, delivery: Delivery, context: SendContext) -> SendResult:
        return await self.twilio.call(context.home_id, delivery) if self.twilio else self._not_set_up

    @classmethod
    def troubles(cls, delivery: Delivery, result: SendResult) -> dict[str, Text | None]:
        # A call that Twilio placed has shown that calls work, whether or not it was answered.
        if result.status == "delivered" or result.provider_id:
            return {"call": None}
        if result.status == "failed" or result.account == "sender":
            return {"call": message("trouble-call", name=delivery.target_name, why=result.clause)}
        return {}
