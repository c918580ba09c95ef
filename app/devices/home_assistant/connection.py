"""Speaks Home Assistant's WebSocket API, and says why that failed without giving away the token."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
import msgspec
from yarl import URL

from app.settings import Settings

PING_EVERY_S = 10.0
PATIENCE_S = 15.0
MAX_MESSAGE_BYTES = 64 * 1024 * 1024
"""A large home's list of entities comes as one message."""


class HomeAssistantError(ConnectionError):
    """Says what is wrong, and how to mend it."""


class TokenRefusedError(HomeAssistantError):
    pass


class Connection:
    """For one task at a time. Events that come while a command is awaited are kept in order."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket, self._last_id = socket, 0
        self._events: deque[dict[str, Any]] = deque()

    async def call(self, command: str, **fields: Any) -> Any:
        self._last_id += 1
        async with asyncio.timeout(PATIENCE_S):
            await self._socket.send_json({"id": self._last_id, "type": command, **fields})
            while (message := await self._receive())["type"] == "event":
                self._events.append(message)
        if not message["success"]:
            raise HomeAssistantError(f"Home Assistant refused {command} ({message['error']['message']}).")
        return message["result"]

    async def subscribe(self, entity_ids: list[str]) -> int:
        """Ask for these entities' states and then their changes. Gives the id that those events carry."""
        await self.call("subscribe_entities", entity_ids=entity_ids)
        return self._last_id

    async def next_event(self) -> dict[str, Any]:
        return self._events.popleft() if self._events else await self._receive()

    async def sign_in(self, token: str) -> None:
        await self._receive()
        await self._socket.send_json({"type": "auth", "access_token": token})
        if (await self._receive())["type"] != "auth_ok":
            raise TokenRefusedError(
                "Home Assistant refused the token. Make a long-lived access token on your profile's "
                "page there, and put it in HEARTHWATCH_HOME_ASSISTANT_TOKEN."
            )

    async def _receive(self) -> dict[str, Any]:
        frame = await self._socket.receive()
        if frame.type != aiohttp.WSMsgType.TEXT:
            raise ConnectionResetError("the connection was closed")
        message: dict[str, Any] = msgspec.json.decode(frame.data)
        return message


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Connection]:
    """Connect and sign in. A failure, then or later, is a `HomeAssistantError`."""
    if not (settings.home_assistant_url and settings.home_assistant_token):
        raise HomeAssistantError(
            "Home Assistant needs both HEARTHWATCH_HOME_ASSISTANT_URL and HEARTHWATCH_HOME_ASSISTANT_TOKEN."
        )
    url = URL(str(settings.home_assistant_url)) / "api/websocket"
    try:
        async with aiohttp.ClientSession() as session:
            async with asyncio.timeout(PATIENCE_S):
                socket = await session.ws_connect(url, heartbeat=PING_EVERY_S, max_msg_size=MAX_MESSAGE_BYTES)
                connection = Connection(socket)
                await connection.sign_in(settings.home_assistant_token.get_secret_value())
            yield connection
    except HomeAssistantError:
        raise
    except (aiohttp.ClientError, OSError) as error:
        cause = f"HTTP {error.status}" if isinstance(error, aiohttp.ClientResponseError) else str(error)
        raise HomeAssistantError(
            f"Home Assistant at {url.host}:{url.port} cannot be reached ({cause or 'no answer'}). "
            "Check that it runs, and the address in HEARTHWATCH_HOME_ASSISTANT_URL."
        ) from None
