"""One HTTP request to a siren, and what each way of failing means."""

import base64
from collections.abc import Mapping
from typing import Any

import aiohttp
import msgspec
from yarl import URL

from app.channels.addresses import LINK_LOCAL, ForbiddenAddressError
from app.domain.delivery import SendResult, Siren

MOST_REPLY_BYTES = 65_536
NO_CONNECTION = SendResult(
    "retry", "Cannot connect. Check its power, Wi-Fi and URL.", unreachable=True, no_effect=True
)


class SirenError(Exception):
    def __init__(self, result: SendResult, http_status: int | None = None) -> None:
        self.result, self.http_status = result, http_status


class HttpResponse(msgspec.Struct):
    status: int
    body: bytes
    challenge: str

    def field(self, name: str) -> Any:
        """None, unless the reply is a JSON object that has it."""
        try:
            return msgspec.json.decode(self.body, type=dict).get(name)
        except (ValueError, RecursionError):
            return None


class Exchange:
    """Makes one device's requests, and reuses its Digest nonce: a Shelly hands out only 32 an hour."""

    def __init__(self, session: aiohttp.ClientSession, siren: Siren) -> None:
        self._session = session
        self._user, self._password = siren.options.get("user", "admin"), siren.options.get("password")
        self._digests: dict[URL, aiohttp.DigestAuthMiddleware] = {}

    async def ask(
        self,
        method: str,
        url: URL,
        headers: Mapping[str, str] = {},
        body: str | None = None,
        read: bool = True,
    ) -> HttpResponse:
        """A 2xx reply, or SirenError. Basic shows the password, so it waits until Digest is not offered."""
        reply = await self._request(method, url, headers, body, read)
        if reply.status == 401 and self._password and "digest" not in reply.challenge:
            pair = base64.b64encode(f"{self._user}:{self._password}".encode()).decode()
            reply = await self._request(
                method, url, {**headers, "Authorization": f"Basic {pair}"}, body, read
            )
        if not 200 <= reply.status < 300:
            raise SirenError(_of_refusal(reply.status), reply.status)
        return reply

    def _digest(self, url: URL) -> tuple[aiohttp.DigestAuthMiddleware, ...]:
        """One for each origin, since each answers only the origin that it first met."""
        if not self._password:
            return ()
        fresh = aiohttp.DigestAuthMiddleware(self._user, self._password)
        return (self._digests.setdefault(url.origin(), fresh),)

    async def _request(
        self, method: str, url: URL, headers: Mapping[str, str], body: str | None, read: bool
    ) -> HttpResponse:
        # The errors' own messages are left out, because they quote the URL and any password in it.
        try:
            async with self._session.request(
                method,
                url,
                headers=headers,
                data=body,
                allow_redirects=False,
                middlewares=self._digest(url),
            ) as response:
                content = b""
                while read and (more := await response.content.read(MOST_REPLY_BYTES - len(content))):
                    content += more
                return HttpResponse(
                    response.status, content, response.headers.get("WWW-Authenticate", "").lower()
                )
        except aiohttp.ClientSSLError:
            result = SendResult(
                "failed",
                "Its TLS certificate is not trusted. Mend that, or use http:// at home.",
                no_effect=True,
            )
        except aiohttp.ClientConnectorError as error:
            forbidden = isinstance(error.os_error, ForbiddenAddressError)
            result = (
                SendResult("failed", f"Not sent: {LINK_LOCAL}. Change its URL.", no_effect=True)
                if forbidden
                else NO_CONNECTION
            )
        except (aiohttp.ClientError, ValueError) as error:
            result = SendResult("retry", f"The connection broke ({type(error).__name__}).")
        raise SirenError(result)


def _of_refusal(status: int) -> SendResult:
    if 300 <= status < 400:
        return SendResult(
            "failed", f"It redirects (HTTP {status}), which is not followed. Give its final URL."
        )
    if status in (408, 429) or status >= 500:
        return SendResult("retry", f"It answered HTTP {status}.")
    return SendResult(
        "failed", f"It refused the request (HTTP {status}). Check its URL and password.", no_effect=True
    )
