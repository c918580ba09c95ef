"""Twilio's callbacks. They need `HEARTHWATCH_PUBLIC_URL`, and Twilio's signature."""

from contextlib import suppress
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request, Response

from app.api.access import problems
from app.channels import twilio_results
from app.domain.delivery import Reply
from app.incidents import results
from app.incidents.reply_words import KEYS
from app.messages import ENGLISH, render, voice
from app.runtime import replies
from app.storage.setup import NotFoundError
from app.web.dependencies import Running
from app.web.links import OVER, follow, holder


class TwiML(Response):
    media_type = "text/xml"


router = APIRouter(
    prefix="/twilio",
    tags=["For phones"],
    responses={
        200: {"content": {"text/xml": {"example": "<Response/>"}}},
        **problems({403: "The request is not signed by Twilio", 422: "A parameter is not usable"}),
    },
)


async def _signed_form(
    request: Request, service: Running, x_twilio_signature: Annotated[str, Header()] = ""
) -> dict[str, str]:
    form = dict(parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True))
    twilio, url = service.delivery_worker.twilio, request.url
    if not twilio or not twilio.signed(f"{url.path}?{url.query}".removesuffix("?"), form, x_twilio_signature):
        raise HTTPException(403, "The request is not signed by Twilio for HEARTHWATCH_PUBLIC_URL.")
    return form


Form = Annotated[dict[str, str], Depends(_signed_form)]


@router.post("/sms", summary="Take a contact's text reply")
async def take_reply(service: Running, form: Form) -> TwiML:
    """Set this as the Twilio number's "A message comes in" webhook."""
    reply = Reply(form.get("MessageSid", ""), form.get("From", ""), form.get("Body", ""))
    await replies.route(service.commit_loop, [reply])
    return TwiML("<Response/>")


@router.post("/key", summary="Take a key pressed during an alarm call")
async def take_key(service: Running, form: Form, link: str) -> TwiML:
    """A key answers the alarm as the call described it."""
    from twilio.twiml.voice_response import VoiceResponse

    language = contact.language if (contact := holder(service, link)) else ENGLISH
    speech = await follow(service, link, KEYS.get(form.get("Digits", "")), "key press") or OVER
    response = VoiceResponse()
    response.say(render(speech, language), **voice(language))
    return TwiML(response.to_xml(xml_declaration=False))


@router.post("/status", summary="Take the status of a text or a call")
async def take_status(
    service: Running, form: Form, home: Annotated[int, Query(ge=1, lt=2**31)], delivery: str, attempt: int
) -> TwiML:
    code = form.get("ErrorCode", "")
    result = twilio_results.of_status(
        form.get("MessageStatus") or form.get("CallStatus"),
        int(code) if code.isdecimal() else None,
        form.get("MessageSid") or form.get("CallSid", ""),
    )
    # The answer to our own request says "sent", and brings Twilio's time with it.
    if result.status != "sent":
        with suppress(NotFoundError):
            await service.commit_loop.run(
                home, lambda h, now: results.finish(h, delivery, attempt, result, now)
            )
    return TwiML("<Response/>")
