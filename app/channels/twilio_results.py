"""What Twilio's statuses and error codes mean for a delivery, and what to do about them."""

from typing import Literal, NamedTuple

from app.domain.delivery import SendResult


class Fault(NamedTuple):
    advice: str
    passing: bool = False
    phone: bool = False
    account: Literal["login", "sender"] | None = None


FAULTS = {
    20003: Fault(
        "Twilio refused the credentials. Check the account SID and the auth token.", account="login"
    ),
    20005: Fault("The Twilio account is not active. Reactivate it in Twilio's console.", account="login"),
    20429: Fault("Twilio is busy.", passing=True),
    21210: Fault("The sender cannot call. Check HEARTHWATCH_TWILIO_FROM.", account="sender"),
    21211: Fault("The phone number is not valid. Correct it.", phone=True),
    21212: Fault("The sender is not valid. Check HEARTHWATCH_TWILIO_FROM.", account="sender"),
    21215: Fault("Calls to this number are off. Enable them in Twilio's voice geo permissions.", phone=True),
    21408: Fault("Texts to this country are off. Enable it in Twilio's geo permissions.", phone=True),
    21606: Fault("The sender cannot text. Check HEARTHWATCH_TWILIO_FROM.", account="sender"),
    21608: Fault("The number is not verified. Verify it with Twilio, or upgrade the account.", phone=True),
    21610: Fault("They opted out. They must text START to the Twilio number.", phone=True),
    21611: Fault("The sender's queue is full.", passing=True),
    21614: Fault("The number is not a mobile. Give one that takes texts.", phone=True),
    30001: Fault("The sender's queue is full.", passing=True),
    30003: Fault("The phone is off or out of reach.", passing=True, phone=True),
    30004: Fault("The phone blocks this sender. Have them unblock it.", phone=True),
    30005: Fault("The carrier does not know the number. Correct it.", phone=True),
    30006: Fault("The number is a landline, or its carrier is out of reach. Give a mobile.", phone=True),
    30007: Fault("The carrier filtered the text as spam. Register the sender with Twilio.", phone=True),
    30032: Fault("The toll-free sender is not verified. Verify it with Twilio.", account="sender"),
    30034: Fault("The US sender lacks A2P 10DLC registration. Register it with Twilio.", account="sender"),
    572006: Fault("A trial account cannot send this text. Upgrade the Twilio account.", account="sender"),
}


def of_refusal(http_status: int, code: int | None) -> SendResult:
    """Twilio would not take the request. That costs nothing, so it is tried until the account is mended."""
    passing = http_status in (408, 429) or http_status >= 500
    fault = FAULTS.get(code or 0) or Fault(
        "Twilio has a fault." if passing else "See Twilio's error list.",
        passing,
        account="login" if http_status in (401, 403, 404) else None,
    )
    cause = f"Twilio error {code}" if code else f"HTTP {http_status}"
    return SendResult(
        "retry" if passing or fault.passing or fault.account else "failed",
        f"{fault.advice} ({cause})",
        unreachable=fault.phone,
        account=fault.account,
    )


def of_status(status: str | None, code: int | None, sid: str, created: float | None = None) -> SendResult:
    """Twilio took the text or call, and says how it stands."""
    if status in ("delivered", "read"):
        return SendResult("delivered", "Delivered to the phone.", sid, created)
    if status == "completed":
        return SendResult("delivered", "Answered, perhaps by voicemail.", sid, created)
    if status in ("busy", "no-answer", "canceled") or (status == "failed" and sid.startswith("CA")):
        return SendResult("failed", f"Not answered ({status}).", sid, created)
    if status in ("undelivered", "failed"):
        fault = FAULTS.get(code or 0) or Fault("The carrier dropped it.", passing=True, phone=True)
        detail = f"Undelivered. {fault.advice} (Twilio error {code or 'unknown'})"
        return SendResult(
            "retry" if fault.passing else "failed", detail, sid, created, fault.phone, account=fault.account
        )
    return SendResult("sent", "Twilio took it.", sid, created)
