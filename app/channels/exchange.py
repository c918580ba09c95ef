"""One HTTP request to a siren, and what each way of failing means."""

import base64
from collections.abc import Mapping
from typing import Any

import aiohttp
import msgspec
from yarl import URL

from app.channels.addresses import LINK_LOCAL, ForbiddenAddressError
from app.incidents.home import Siren
from app.incidents.results import Outcome

MOST_REPLY_BYTES = 65_536
NO_CONNECTION = Outcome(
    "retry", "Cannot connect. Check its power, Wi-Fi and URL.", unreachable=True, no_effect=True
)


class SirenError(Exception):
    def __init__(self, outcome: Outcome, http_status: int | None = None) -> None:
        self.outcome, self.http_status = outcome, http_status


class Reply(msgspec.Struct):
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
    """Keep one for each device. It reuses its Digest nonce, of which a Shelly hands out only 32 an hour."""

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
    ) -> Reply:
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
    ) -> Reply:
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
                return Reply(response.status, content, response.headers.get("WWW-Authenticate", "").lower())
        except aiohttp.ClientSSLError:
            outcome = Outcome(
                "failed",
                "Its TLS certificate is not trusted. Mend that, or use http:// at home.",
                no_effect=True,
            )
        except aiohttp.ClientConnectorError as error:
            forbidden = isinstance(error.os_error, ForbiddenAddressError)
            outcome = (
                Outcome("failed", f"Not sent: {LINK_LOCAL}. Change its URL.", no_effect=True)
                if forbidden
                else NO_CONNECTION
            )
        except (aiohttp.ClientError, ValueError) as error:
            outcome = Outcome("retry", f"The connection broke ({type(error).__name__}).")
        raise SirenError(outcome)


def _of_refusal(status: int) -> Outcome:
    if 300 <= status < 400:
        return Outcome("failed", f"It redirects (HTTP {status}), which is not followed. Give its final URL.")
    if status in (408, 429) or status >= 500:
        return Outcome("retry", f"It answered HTTP {status}.")
    return Outcome(
        "failed", f"It refused the request (HTTP {status}). Check its URL and password.", no_effect=True
    )
