"""Asks Twilio, without sending anything, whether this account could send an alarm."""

from urllib.parse import urlsplit

from twilio.base.exceptions import TwilioException, TwilioRestException
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client

from app.admin.finding import Finding
from app.channels.twilio import TIMEOUT_S
from app.channels.twilio_results import of_refusal
from app.settings import Settings

SAMPLE_HOST = "demo.twilio.com"
SET_WEBHOOK = (
    "In Twilio's console, set the number's \"A message comes in\" to a TwiML Bin that holds <Response/>,"
    " or to HEARTHWATCH_PUBLIC_URL/twilio/sms."
)


def check_twilio(settings: Settings) -> list[Finding]:
    try:
        faults = _faults(settings)
    except TwilioRestException as error:
        faults = [of_refusal(error.status, error.code).detail]
    except (TwilioException, OSError, ValueError, KeyError) as error:
        faults = [
            f"No usable answer ({type(error).__name__}). "
            "Check the internet connection, and HEARTHWATCH_TWILIO_BASE_URL if it is set."
        ]
    works = Finding("ok", "Twilio", f"A paid account, which can text and call from {settings.twilio_from}.")
    return [Finding("FAIL", "Twilio", fault) for fault in faults] or [works]


def _faults(settings: Settings) -> list[str]:
    token = settings.twilio_auth_token.get_secret_value() if settings.twilio_auth_token else ""
    client = Client(settings.twilio_account_sid, token, http_client=TwilioHttpClient(timeout=TIMEOUT_S))
    if settings.twilio_base_url:
        client.api.base_url = str(settings.twilio_base_url).rstrip("/")

    account = client.api.account.fetch()
    if account.status != "active":
        return [f"The account is {account.status or 'unknown'}. Reactivate it in Twilio's console."]
    faults = []
    if account.type == "Trial":
        faults.append("A trial account cannot send these texts. Upgrade it in Twilio's console.")

    # Twilio's filter also matches part of a number.
    listed = client.incoming_phone_numbers.list(phone_number=settings.twilio_from, limit=50)
    sender = next((number for number in listed if number.phone_number == settings.twilio_from), None)
    if sender is None:
        faults.append(
            "HEARTHWATCH_TWILIO_FROM is not one of this account's numbers. "
            "Copy one from Twilio's console, with + and no spaces."
        )
    elif lacking := [name for name in ("sms", "voice") if not sender.capabilities.get(name)]:
        faults.append(f"The sender has no {' or '.join(lacking)} service. Use a number with sms and voice.")
    if sender and not sender.sms_application_sid:  # An application takes the place of the webhook.
        if not sender.sms_url:
            faults.append(
                f"The number has no incoming webhook, so replies such as HUSH are lost. {SET_WEBHOOK}"
            )
        elif urlsplit(sender.sms_url).hostname == SAMPLE_HOST:
            faults.append(f"The number answers each reply with Twilio's sample text. {SET_WEBHOOK}")
    return faults
