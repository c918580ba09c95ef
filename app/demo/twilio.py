"""A stand-in for Twilio's REST API and webhooks, close enough for the real SDK. It reaches no phone."""

import asyncio
import base64
import operator
import re
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, urldefrag, urlencode

import aiohttp
from aiohttp import web
from twilio.request_validator import RequestValidator
from yarl import URL

from app.demo.standin import Request, StandIn
from app.demo.twilio_records import Call, Record, Text

__all__ = ["Call", "StandInTwilio", "Text", "WebhookAnswer"]

OPT_OUT = {"STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"}
OPT_IN = {"START", "UNSTOP", "YES"}
ERRORS = {
    20003: "Authenticate",
    20404: "The requested resource was not found",
    20429: "Too Many Requests",
    21205: "Url or Twiml is required",
    21211: "The 'To' number is not a valid phone number",
    21602: "Message body is required",
    21606: "The 'From' number is not a number of this account",
    21610: "Attempt to send to unsubscribed recipient",
    21617: "The message body exceeds the 1600 character limit",
    32018: "Twiml size exceeded maximum allowed value",
}
_DATE_FILTERS = {"DateSent": operator.eq, "DateSent>": operator.ge, "DateSent<": operator.le}


@dataclass(frozen=True)
class WebhookAnswer:
    """What the service answered to a reply or a key press."""

    status: int
    body: str


class StandInTwilio(StandIn):
    """`texts` and `calls` list what it accepted. Each moves on one status every `step_seconds`."""

    def __init__(self, step_seconds: float = 0.02) -> None:
        super().__init__()
        self.account_sid = "AC" + secrets.token_hex(16)
        self.auth_token = secrets.token_hex(16)
        self.number = "+12025550100"
        self.account = {"type": "Full", "status": "active"}
        self.capabilities = {"sms": True, "voice": True}
        self.sms_url = "https://handler.twilio.com/twiml/EH" + "0" * 32  # A TwiML Bin. It is only listed.
        self.inbound_url: str | None = None
        self.step_seconds = step_seconds
        self.listing_delay_s = 0.0
        """How long a new text is missing from the list. Twilio promises no limit."""
        self.texts: list[Text] = []
        self.calls: list[Call] = []
        self._records: dict[str, Record] = {}
        self._rejections: dict[tuple[str, str], int] = {}
        self._undelivered: dict[str, int] = {}
        self._call_endings: dict[str, str] = {}
        self._progressing: set[asyncio.Task[None]] = set()

    @property
    def settings(self) -> dict[str, str]:
        """The environment that points a Hearthwatch server here."""
        return {
            "HEARTHWATCH_TWILIO_ACCOUNT_SID": self.account_sid,
            "HEARTHWATCH_TWILIO_AUTH_TOKEN": self.auth_token,
            "HEARTHWATCH_TWILIO_FROM": self.number,
            "HEARTHWATCH_TWILIO_BASE_URL": self.url,
        }

    def texts_to(self, phone: str) -> list[Text]:
        return [text for text in self.texts if text.to == phone]

    def calls_to(self, phone: str) -> list[Call]:
        return [call for call in self.calls if call.to == phone]

    def reject(self, phone: str, code: int = 21211, *, calls: bool = True) -> None:
        """Refuse texts to this phone, and calls too unless told otherwise, with HTTP 400."""
        self._rejections["Messages", phone] = code
        if calls:
            self._rejections["Calls", phone] = code

    def undeliver(self, phone: str, code: int = 30034) -> None:
        """Accept texts to this phone, then report them `undelivered`."""
        self._undelivered[phone] = code

    def end_calls(self, phone: str, status: str = "no-answer") -> None:
        """End calls to this phone as `no-answer`, `busy` or `failed`."""
        self._call_endings[phone] = status

    def restore(self, phone: str) -> None:
        """Let texts and calls reach this phone again."""
        for kind in ("Messages", "Calls"):
            self._rejections.pop((kind, phone), None)
        self._undelivered.pop(phone, None)
        self._call_endings.pop(phone, None)

    def reply(self, phone: str, body: str) -> WebhookAnswer | None:
        """A text from this phone. It can be polled, and is posted to `inbound_url` if that is set."""
        text = Text(to=self.number, from_=phone, body=body, status="received", direction="inbound")
        self._records[text.sid] = text
        word = body.strip().upper()
        if word in OPT_OUT:
            self.reject(phone, 21610, calls=False)
        elif word in OPT_IN and self._rejections.get(("Messages", phone)) == 21610:
            del self._rejections["Messages", phone]
        if self.inbound_url is None:
            return None
        fields = {"MessageSid": text.sid, "SmsStatus": "received", "Body": body, "NumMedia": "0"}
        return self._run(self._post(self.inbound_url, text, fields))

    def press(self, call: Call, digit: int | str) -> WebhookAnswer:
        """A key pressed during this call."""
        if not call.gather_action:
            raise ValueError("the call has no <Gather action>, so a key press goes nowhere")
        fields = {"CallSid": call.sid, "CallStatus": "in-progress", "Digits": str(digit)}
        return self._run(self._post(call.gather_action, call, fields))

    def _refuse(self, status: int, code: int | None = None) -> web.Response:
        code = code or (20003 if status == 401 else 20000 + status)
        error = {"code": code, "message": ERRORS.get(code, f"Error {code}"), "status": status}
        return web.json_response(error, status=status)

    def _respond(self, request: Request) -> web.Response:
        credentials = base64.b64encode(f"{self.account_sid}:{self.auth_token}".encode()).decode()
        if request.headers.get("Authorization") != f"Basic {credentials}":
            return self._refuse(401)
        route = request.path.removeprefix(f"/2010-04-01/Accounts/{self.account_sid}/")
        match request.method, route.removesuffix(".json").split("/"):
            case "POST", ["Messages" | "Calls" as kind]:
                return self._create(kind, dict(parse_qsl(request.body.decode())))
            case "GET", ["", "2010-04-01", "Accounts", self.account_sid]:
                return web.json_response({"sid": self.account_sid, **self.account})
            case "GET", ["IncomingPhoneNumbers"]:
                # Like Twilio's, the filter takes part of a number.
                sms_url = self.inbound_url or self.sms_url
                own = [{"phone_number": self.number, "capabilities": self.capabilities, "sms_url": sms_url}]
                listed = own if request.query.get("PhoneNumber", "") in self.number else []
                return web.json_response({"incoming_phone_numbers": listed, "next_page_uri": None})
            case "GET", ["Messages"]:
                return self._list_texts(request)
            case "GET", ["Messages" | "Calls", sid] if sid in self._records:
                return web.json_response(self._resource(self._records[sid]))
        return self._refuse(404)

    def _resource(self, record: Record) -> dict[str, object]:
        return record.resource() | {"account_sid": self.account_sid, "api_version": "2010-04-01"}

    def _objection(self, kind: str, form: Mapping[str, str]) -> int | None:
        if not re.fullmatch(r"\+[1-9]\d{6,14}", form.get("To", "")):
            return 21211
        if form.get("From") != self.number and "MessagingServiceSid" not in form:
            return 21606
        if kind == "Messages" and not 0 < len(form.get("Body", "")) <= 1600:
            return 21617 if "Body" in form else 21602
        if kind == "Calls" and "Url" not in form and not 0 < len(form.get("Twiml", "")) <= 4000:
            return 32018 if "Twiml" in form else 21205
        return self._rejections.get((kind, form["To"]))

    def _create(self, kind: str, form: dict[str, str]) -> web.Response:
        if code := self._objection(kind, form):
            return self._refuse(400, code)
        record: Text | Call
        if kind == "Messages":
            record = Text(to=form["To"], from_=self.number, body=form["Body"], form=form)
            self.texts.append(record)
            task = asyncio.create_task(self._deliver(record, self._undelivered.get(record.to)))
        else:
            record = Call(to=form["To"], from_=self.number, twiml=form.get("Twiml", ""), form=form)
            self.calls.append(record)
            task = asyncio.create_task(self._ring(record, self._call_endings.get(record.to, "completed")))
        self._records[record.sid] = record
        self._progressing.add(task)
        task.add_done_callback(self._progressing.discard)
        return web.json_response(self._resource(record), status=201)

    def _list_texts(self, request: Request) -> web.Response:
        query = request.query
        records = list(self._records.values())[::-1]
        if token := query.get("PageToken"):
            records = records[records.index(self._records[token.removeprefix("PA")]) + 1 :]
        records = [record for record in records if record.at <= time.monotonic() - self.listing_delay_s]
        texts = [record for record in records if isinstance(record, Text) and _matches(record, query)]
        size, page = min(int(query.get("PageSize", 50)), 1000), int(query.get("Page", 0))
        next_page = None
        if len(texts) > size:
            following = {**query, "Page": page + 1, "PageToken": "PA" + texts[size - 1].sid}
            next_page = f"{request.path}?{urlencode(following)}"
        messages = [self._resource(text) for text in texts[:size]]
        return web.json_response(
            {"messages": messages, "page": page, "page_size": size, "next_page_uri": next_page}
        )

    async def _deliver(self, text: Text, error_code: int | None) -> None:
        await asyncio.sleep(self.step_seconds)
        text.status = "sent"
        await self._call_back(text, {"MessageSid": text.sid, "MessageStatus": text.status})
        await asyncio.sleep(self.step_seconds)
        text.error_code, text.status = error_code, "undelivered" if error_code else "delivered"
        error = {"ErrorCode": str(error_code)} if error_code else {}
        await self._call_back(text, {"MessageSid": text.sid, "MessageStatus": text.status, **error})

    async def _ring(self, call: Call, ending: str) -> None:
        for status in ["ringing", "in-progress", ending] if ending == "completed" else ["ringing", ending]:
            await asyncio.sleep(self.step_seconds)
            call.status = status
        await self._call_back(call, {"CallSid": call.sid, "CallStatus": call.status})

    async def _call_back(self, record: Record, fields: dict[str, str]) -> None:
        if url := record.form.get("StatusCallback"):
            # As with Twilio, a callback that finds nobody is lost.
            with suppress(aiohttp.ClientError, TimeoutError):
                await self._post(url, record, fields)

    async def _post(self, url: str, record: Record, fields: dict[str, str]) -> WebhookAnswer:
        target = URL(urldefrag(url).url, encoded=True)
        if target.host not in ("127.0.0.1", "localhost"):
            raise aiohttp.InvalidURL(url, "the stand-in posts only to this machine")
        form = {"AccountSid": self.account_sid, "From": record.from_, "To": record.to, **fields}
        headers = {
            "X-Twilio-Signature": RequestValidator(self.auth_token).compute_signature(str(target), form)
        }
        async with aiohttp.request(
            "POST",
            target,
            data=form,
            headers=headers,
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(15),
        ) as response:
            return WebhookAnswer(response.status, await response.text())


def _matches(text: Text, query: Mapping[str, str]) -> bool:
    sent = text.created.strftime("%Y-%m-%dT%H:%M:%SZ")
    return (
        query.get("To", text.to) == text.to
        and query.get("From", text.from_) == text.from_
        # Cutting to the filter's length compares days with days and seconds with seconds.
        and all(
            text.status != "queued" and compare(sent[: len(query[name])], query[name])
            for name, compare in _DATE_FILTERS.items()
            if name in query
        )
    )
