"""Looks up sirens' names on threads of their own.

The event loop has only a few for look-ups. A `.local` name whose device has lost power takes seconds
to fail, so a handful of those would keep Twilio's name, and with it every text, waiting.
"""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aiohttp.abc import AbstractResolver, ResolveResult

MOST_LOOK_UPS = 200


class SirenNames(AbstractResolver):
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(MOST_LOOK_UPS, "names")

    async def addresses(self, host: str, port: int, family: int = socket.AF_UNSPEC) -> list[Any]:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(
            self._threads, socket.getaddrinfo, host, port, family, socket.SOCK_STREAM
        )

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        return [
            ResolveResult(hostname=host, host=where[0], port=where[1], family=kind, proto=protocol, flags=0)
            for kind, _, protocol, _, where in await self.addresses(host, port, family)
        ]

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
