"""Puts the routes together, and turns errors into plain answers."""

import asyncio
import hmac
from collections.abc import AsyncIterator, Coroutine, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from fastapi import FastAPI, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Message, Receive, Scope, Send

from app.api import (
    actions,
    contacts,
    drills,
    errors,
    examples,
    forecast,
    health,
    history,
    homes,
    incidents,
    limits,
    logbook,
    models,
    nodes,
    readings,
    set_up,
    sirens,
    status,
    twilio,
)
from app.domain.node import Node
from app.ingest.parsing import MAX_BODY_BYTES
from app.runtime.readings import hash_token
from app.runtime.service import Service
from app.web import invite, links, who
from app.web import logbook as logbook_pages
from app.web import routes as page
from app.web.rendering import STATIC

DESCRIPTION = """
A self-hosted fire alarm service. **It adds to certified smoke alarms and does not replace them.**

To set up a home, open each route below, press *Try it out*, then *Execute*:

1. Press **Authorize** and paste the admin token. The server said where it is when it started.
2. **Homes**: add a home, and note its `id`.
3. **Nodes**: add a node for each room, and copy its `token`.
4. **Contacts** and **Sirens**: add who is to be told, and what is to sound.
5. **Tests**: test the home.
6. **Readings**: authorize again with a node's token under *NodeToken*, and post a reading.
7. **Homes**: make the household's sign-in code for the [live page](./).
"""

ROUTES = (
    homes,
    nodes,
    contacts,
    sirens,
    actions,
    drills,
    logbook,
    readings,
    history,
    incidents,
    models,
    forecast,
    status,
    health,
)
ADMIN = "admin"


class Application(FastAPI):
    readings: readings.ReadingsEndpoint
    node_tokens: Mapping[str, Node]

    def identify(self, token: bytes) -> Node | str | None:
        """Return the node that holds a token, or `ADMIN`, from memory alone so that guesses are cheap."""
        if node := self.node_tokens.get(hash_token(token)):
            return node
        is_admin = hmac.compare_digest(token.decode("latin-1").encode(), self.state.admin_token.encode())
        return ADMIN if is_admin else None

    def __call__(self, scope: Scope, receive: Receive, send: Send) -> Coroutine[Any, Any, None]:
        """Route a request. Not being `async` saves a frame, so uvicorn must be told that this is ASGI 3."""
        if scope.get("path") == readings.PATH and scope.get("method") == "POST":
            return self.readings.__call__(scope, receive, send)
        if scope.get("path", "").startswith("/v1/") and scope.get("caller") is not ADMIN:
            receive = _without_body(receive)  # FastAPI would parse it before it checks the token.
        return super().__call__(scope, receive, send)


def _without_body(receive: Receive) -> Receive:
    unsent: list[Message] = [{"type": "http.request"}]

    async def receive_none() -> Message:
        return unsent.pop() if unsent else await receive()

    return receive_none


def create_app(service: Service, admin_token: str) -> Application:
    sms_problem = service.settings.sms_problem
    app = Application(
        title="Hearthwatch",
        version=version("hearthwatch"),
        description=DESCRIPTION + (f"\n**{sms_problem}**" if sms_problem else ""),
        lifespan=lambda app: _running(service),
        max_body_size=MAX_BODY_BYTES,
        openapi_url=None,
        redoc_url=None,
        docs_url=None,  # FastAPI's own loads its scripts from the internet.
    )
    app.state.service, app.state.admin_token = service, admin_token
    app.readings = app.state.readings = readings.ReadingsEndpoint(service)
    app.node_tokens = service.homes.nodes_by_token_hash
    for module in ROUTES:
        app.include_router(module.router)
    app.include_router(set_up.router, max_body_size=set_up.MAX_BYTES)
    app.include_router(links.router, max_body_size=limits.FORM_BYTES)
    app.include_router(twilio.router, max_body_size=limits.TWILIO_FORM_BYTES)
    app.include_router(page.router, max_body_size=limits.FORM_BYTES)
    app.include_router(logbook_pages.router)
    app.include_router(who.router, max_body_size=limits.FORM_BYTES)
    app.include_router(invite.router, max_body_size=limits.FORM_BYTES)
    _serve_schema(app)
    app.mount("/static", StaticFiles(directory=STATIC))

    errors.answer_all(app)
    return app


def _serve_schema(app: FastAPI) -> None:
    """Serve the OpenAPI schema. It is slow to build and open to anyone, so it is built once, on a thread."""
    building = asyncio.Lock()

    @cache
    def build() -> bytes:
        schema = app.openapi()
        examples.make_safe(schema)
        return msgspec.json.encode(schema)

    @app.get("/openapi.json", include_in_schema=False)
    async def schema() -> Response:
        async with building:
            return Response(await asyncio.to_thread(build), media_type="application/json")


@asynccontextmanager
async def _running(service: Service) -> AsyncIterator[None]:
    async with AsyncExitStack() as parts:
        if url := service.settings.mqtt_url:
            from app.devices import link

            await parts.enter_async_context(link.running(service, url.get_secret_value()))
        else:
            await parts.enter_async_context(service.running())
        if service.settings.home_assistant_url:
            from app.devices.home_assistant.link import following

            await parts.enter_async_context(following(service))
        yield
