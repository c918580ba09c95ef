"""Texts and calls through Twilio's SDK, and asks Twilio what became of them."""

import asyncio
from collections.abc import Awaitable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp
from twilio.base.exceptions import TwilioException, TwilioRestException
from twilio.http.async_http_client import AsyncTwilioHttpClient
from twilio.request_validator import RequestValidator
from twilio.rest import Client
from twilio.twiml.voice_response import VoiceResponse

from app.channels import twilio_results
from app.channels.segments import compose
from app.domain.delivery import Delivery, Reply, SendResult
from app.messages import message, render, voice
from app.settings import Settings

TIMEOUT_S = 10.0
RING_S = 30
VALID_S = {"warning": 300, "answer": 300}
"""How long a text may wait in Twilio's queue, where the default of 10 hours would be too long."""
MOST_REPLIES = 5000
REREAD_S = 600.0
"""Each poll goes back this far before the newest reply it has seen, for any that were listed late."""

NOT_DROPPED = ("sent", "delivered")
FAILURES = (TwilioException, aiohttp.ClientError, OSError, ValueError)


class Twilio:
    def __init__(self, settings: Settings) -> None:
        token = settings.twilio_auth_token.get_secret_value() if settings.twilio_auth_token else ""
        self._from, self._public = settings.twilio_from, settings.public_base
        self._newest_reply_at = 0.0
        self._validator = RequestValidator(token)
        self._http = AsyncTwilioHttpClient(pool_connections=False)
        # aiohttp's default of 100 connections would let requests that hang hold up other homes.
        self._http.session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        client = Client(settings.twilio_account_sid, token, http_client=self._http)
        if settings.twilio_base_url:
            client.api.base_url = str(settings.twilio_base_url).rstrip("/")
        # The SDK imports these on first use, which must not be in mid-alarm.
        self._messages, self._calls, self._account = client.messages, client.calls, client.api.account

    async def close(self) -> None:
        await self._http.close()

    async def text(self, home_id: int, delivery: Delivery) -> SendResult:
        """Send a text. Twilio has no idempotency key, so a second request is a second text."""
        body = self._body(delivery)
        options, valid_s = self._options(home_id, delivery), VALID_S.get(delivery.purpose, 3600)
        return await _ask(self._messages.create_async(body=body, validity_period=valid_s, **options))

    async def find_text(self, delivery: Delivery, age: float) -> SendResult | None:
        """Look for a text in these words that Twilio took in the last `age` seconds, and has not dropped.

        Twilio may list a text late, so None proves nothing. Its date filter goes by the day of sending,
        which a queued text lacks, so this reads the newest page. The result bears the time of the answer.
        Raises one of `FAILURES`.
        """
        answer = await self._messages.page_with_http_info_async(to=delivery.address, from_=self._from)
        now = parsedate_to_datetime(answer.headers.get("Date", "")).timestamp()
        body, since = self._body(delivery), now - age - 1  # Twilio's times are cut to whole seconds.
        for item in answer.data:
            result = twilio_results.of_status(item.status, item.error_code, item.sid, now)
            if item.body == body and (_created(item) or 0) >= since and result.status in NOT_DROPPED:
                return result
        return None

    async def call(self, home_id: int, delivery: Delivery) -> SendResult:
        options = self._options(home_id, delivery)
        return await _ask(self._calls.create_async(twiml=self._speech(delivery), timeout=RING_S, **options))

    async def poll(self, delivery: Delivery, is_call: bool) -> SendResult | None:
        """Fetch the final status, if there is one. A look-up that fails says nothing of the delivery."""
        resource = self._calls if is_call else self._messages
        result = await _ask(resource(delivery.provider_id).fetch_async())
        return result if result.provider_id and result.status != "sent" else None

    async def login_fault(self) -> SendResult | None:
        """Why Twilio refuses the account, if it does. Sends nothing. Raises one of `FAILURES` if in doubt."""
        try:
            async with asyncio.timeout(TIMEOUT_S):
                account = await self._account.fetch_async()
        except TwilioRestException as error:
            fault = twilio_results.of_refusal(error.status, error.code)
            if fault.account != "login":
                raise
            return fault
        return twilio_results.of_refusal(401, 20005) if account.status in ("suspended", "closed") else None

    async def replies(self, since: float) -> list[Reply]:
        """Like `received`, but without those that an earlier call gave long ago."""
        replies = await self.received(max(since, self._newest_reply_at - REREAD_S))
        if replies:
            self._newest_reply_at = replies[-1].sent_at or 0.0
        return replies

    async def received(self, since: float) -> list[Reply]:
        """Texts to our number, oldest first. Raises one of `FAILURES`."""
        day = datetime.fromtimestamp(since, UTC).replace(hour=0, minute=0, second=0, microsecond=0)
        replies = []
        async with asyncio.timeout(TIMEOUT_S):
            stream = await self._messages.stream_async(to=self._from, date_sent_after=day, limit=MOST_REPLIES)
            async for item in stream:
                sent_at = _created(item)
                if sent_at is None or sent_at < since:
                    break  # Twilio lists the newest first.
                replies.append(Reply(item.sid, item.from_, item.body or "", sent_at))
        return replies[::-1]

    def signed(self, path_and_query: str, form: dict[str, str], signature: str) -> bool:
        """Check Twilio's signature against the public URL, since a proxy changes the request's own."""
        if not self._public or not signature.isascii():
            return False
        return bool(self._validator.validate(f"{self._public}{path_and_query}", form, signature))

    def _options(self, home_id: int, delivery: Delivery) -> dict[str, Any]:
        options = {"to": delivery.address, "from_": self._from}
        if self._public:
            query = f"home={home_id}&delivery={delivery.id}&attempt={delivery.attempts}"
            options["status_callback"] = f"{self._public}/twilio/status?{query}"
        return options

    def _body(self, delivery: Delivery) -> str:
        link = f"{self._public}/a/{delivery.link}" if self._public and delivery.link else None
        return compose(delivery.text, delivery.link is not None, link, delivery.language, delivery.can_hush)

    def _speech(self, delivery: Delivery) -> str:
        speaker = response = VoiceResponse()
        prompt = "call-answer-by-text" if delivery.link else "call"
        if self._public and delivery.link:  # Twilio can report a key press only to a public address.
            speaker = response.gather(num_digits=1, action=f"{self._public}/twilio/key?link={delivery.link}")
            prompt = "call-answer-by-key" if delivery.can_hush else "call-answer-by-key-no-hush"
        words = render(message(prompt, text=delivery.text), delivery.language)
        speaker.say(words, loop=3, **voice(delivery.language))
        return str(response)


async def _ask(request: Awaitable[Any]) -> SendResult:
    try:
        # The SDK's asynchronous client ignores its own timeout.
        async with asyncio.timeout(TIMEOUT_S):
            item = await request
    except TwilioRestException as error:
        return twilio_results.of_refusal(error.status, error.code)
    except TimeoutError:
        return SendResult("retry", f"Twilio did not answer in {TIMEOUT_S:g} s.")
    except FAILURES as error:
        return SendResult("retry", f"Cannot reach Twilio ({type(error).__name__}).")
    if not item.sid:
        return SendResult(
            "retry", "The answer was not Twilio's. Check HEARTHWATCH_TWILIO_BASE_URL and any proxy."
        )
    return twilio_results.of_status(item.status, getattr(item, "error_code", None), item.sid, _created(item))


def _created(item: Any) -> float | None:
    return item.date_created.timestamp() if isinstance(item.date_created, datetime) else None
