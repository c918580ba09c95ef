"""`POST /v1/readings`, apart from FastAPI, whose work per request costs more than judging and storing."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

import msgspec
from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field
from starlette.types import Receive, Scope, Send

from app.api.access import node_bearer, problems
from app.api.credentials import basic_password
from app.domain.hazards import Hazard
from app.domain.node import Node
from app.domain.sensors import SENSORS, STATUS
from app.domain.verdict import State
from app.ingest.mapping import parse_message
from app.ingest.parsing import MAX_BODY_BYTES, MAX_READINGS, UnusableError
from app.runtime import metrics
from app.runtime.readings import (
    REQUESTS_PER_S,
    Answer,
    NoteUnusable,
    TakeReadings,
    UnknownTokenError,
    find_sender,
    hash_token,
)
from app.runtime.service import LAST_MESSAGE_BYTES, Service
from app.storage.database import StorageError
from app.storage.setup import NotFoundError

PATH = "/v1/readings"
BULK_BYTES, BULK_AT_ONCE = 4096, 4
"""Large uploads wait their turn unparsed, so that they neither fill the memory nor queue ahead of a fire."""
TOO_LARGE = "A request may be at most 1 MiB."
NO_TOKEN = "This needs a node's token, sent as `Authorization: Bearer TOKEN` or as a Basic password."
_TOO_OFTEN = f"A node may make {REQUESTS_PER_S:g} requests a second. Send arrays instead."
_EXTRA_HEADERS = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}, 503: {"retry-after": "2"}}
_encode = msgspec.json.Encoder().encode

Respond = Callable[[int, bytes], None]
"""Takes an answer's status and its JSON."""

router = APIRouter(tags=["Readings"])


class ReadingsEndpoint(Response):
    """A response that reads its own request, so the app can also call it ahead of the router."""

    def __init__(self, service: Service) -> None:
        super().__init__()
        self._commit_loop, self._rate_limiter = service.commit_loop, service.rate_limiter
        self._submit, self._detectors = service.commit_loop.submit, service.commit_loop.detectors
        self._tokens = service.homes.nodes_by_token_hash
        self._last_messages = service.last_messages
        self._bulk_slots = asyncio.Semaphore(BULK_AT_ONCE)

    def take(self, node: Node, body: bytes, respond: Respond) -> None:
        """Judge and store a body. `respond` is called once, on a later turn of the event loop."""
        if not self._rate_limiter.admits(node):
            self._commit_loop.loop.call_soon(respond, *_refusal(429, _TOO_OFTEN))
            return
        self._last_messages[node.id] = body[:LAST_MESSAGE_BYTES]
        try:
            readings, ignored = parse_message(body, node)
        except UnusableError as error:
            self._submit(NoteUnusable(node, error)).add_done_callback(partial(_noted, respond, error))
        except Exception as error:
            self._commit_loop.loop.call_soon(respond, *_refusal_for(error))
        else:
            judged = self._submit(TakeReadings(self._detectors, node, readings))
            judged.add_done_callback(partial(_judged, respond, ignored))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            status, body = await self._answer(scope, receive)
        except Exception as error:
            status, body = _refusal_for(error)
        await Response(body, status, extra_headers(status), "application/json")(scope, receive, send)

    async def _answer(self, scope: Scope, receive: Receive) -> tuple[int, bytes]:
        if scope["content_length"] > MAX_BODY_BYTES:
            raise UnusableError(TOO_LARGE, too_large=True)
        node = scope["caller"]
        if not isinstance(node, Node):
            node = await self._look_up(scope)
        body = await _read_body(receive)
        answers = asyncio.Queue[tuple[int, bytes]]()
        async with self._bulk_slots if len(body) > BULK_BYTES else nullcontext():
            self.take(node, body, lambda *answer: answers.put_nowait(answer))
            return await answers.get()

    async def _look_up(self, scope: Scope) -> Node:
        for name, value in scope["headers"]:
            scheme, _, given = value.partition(b" ")
            if name == b"authorization" and scheme.lower() in (b"bearer", b"basic"):
                token = basic_password(given) if scheme.lower() == b"basic" else given.strip()
                token_hash = hash_token(token)
                return self._tokens.get(token_hash) or await find_sender(self._commit_loop, token_hash)
        raise UnknownTokenError


def extra_headers(status: int) -> dict[str, str]:
    return _EXTRA_HEADERS.get(status, {})


def _judged(respond: Respond, ignored: tuple[str, ...], done: asyncio.Future[tuple[Answer, bool]]) -> None:
    if error := done.exception():
        respond(*_refusal_for(error))
        return
    answer, stored = done.result()
    if stored:
        answer.problems = ignored
        respond(200, _encode(answer))
    else:
        detail = "Judged, but not stored: the database is unavailable. Send the reading again."
        respond(*_refusal(503, detail, state=answer.state, reason=answer.reason))


def _noted(respond: Respond, error: UnusableError, done: asyncio.Future[Any]) -> None:
    respond(*_refusal_for(done.exception() or error))


def _refusal_for(error: BaseException) -> tuple[int, bytes]:
    if isinstance(error, UnknownTokenError | NotFoundError):
        return _refusal(401, NO_TOKEN)
    if isinstance(error, UnusableError):
        return _refusal(413 if error.too_large else 422, str(error))
    if isinstance(error, StorageError):
        return _refusal(503, "The database is unavailable. Send the reading again.")
    logging.getLogger("hearthwatch").error("A reading could not be judged.", exc_info=error)
    return _refusal(500, "The reading could not be judged. The server's log says why.")


def _refusal(status: int, detail: str, **more: str) -> tuple[int, bytes]:
    metrics.REQUESTS_REFUSED.labels(status).inc()
    return status, _encode({"detail": detail, **more})


async def _read_body(receive: Receive) -> bytes:
    body = bytearray()
    while True:
        message = await receive()
        body += message.get("body", b"")
        if len(body) > MAX_BODY_BYTES:
            raise UnusableError(TOO_LARGE, too_large=True)
        if not message.get("more_body"):
            return bytes(body)


class Judgement(BaseModel):
    """The verdict on the request's last reading."""

    state: State
    reason: str = Field(examples=["No sign of fire or carbon monoxide."])
    fire_probability: float = Field(examples=[0.0])
    stored: int = Field(description="How many were new; a resent reading is stored once", examples=[1])
    hazards: list[Hazard] = Field([], description="What a warning or an alarm is about", examples=[[]])
    faults: list[str] = Field([], description="Sensors whose value could not be used", examples=[[]])
    problems: list[str] = Field(
        [], description="Fields, or readings of an array, that could not be used", examples=[[]]
    )


_FIELDS = {
    name: f"Of a {sensor.kind}: " + (f"{sensor.unit}, or the node's unit" if sensor.units else "yes or no")
    for name, sensor in SENSORS.items()
} | {"time": "Unix seconds or ISO 8601, by the node's own clock", **STATUS}
_reading = {
    "type": "object",
    "description": "Any of the node's sensors. Send `null` or `nan` for one that has failed.",
    "properties": {
        name: {"type": ["number", "string", "boolean", "null"], "description": description}
        for name, description in _FIELDS.items()
    },
}
_BODY = {
    "schema": {
        "anyOf": [_reading, {"type": "array", "items": _reading, "minItems": 1, "maxItems": MAX_READINGS}]
    },
    # These go to a real node. So none is a fire, and none has a temperature or a time that would be a jump.
    "examples": {
        "quiet": {"summary": "Clean air", "value": {"smoke": 0, "co": 0}},
        "buffered": {
            "summary": "A buffered upload, oldest first; give each its `time`",
            "value": [{"smoke": 0}, {"smoke": 0.1}],
        },
    },
}


@router.post(
    PATH,
    summary="Post readings, as a node",
    dependencies=[Depends(node_bearer)],
    response_model=Judgement,
    responses=problems(
        {
            401: "The node's token is missing or wrong",
            413: "More than 1 MiB or 5,000 readings",
            422: "Nothing in the body is usable; the message names the field",
            429: "More than 100 requests a second from this node",
            503: "Judged, but not stored: send it again",
        }
    ),
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": _BODY}}},
)
async def post_readings(request: Request) -> Response:
    """One reading, or an array of them. A 200 means that they are judged and safely on disk."""
    endpoint: ReadingsEndpoint = request.app.state.readings
    return endpoint
