"""Puts the app on a socket."""

import asyncio
import socket
import sys
from functools import partial
from typing import cast

import uvicorn

from app.api.application import Application
from app.api.connections import ConnectionTable
from app.api.protocol import LimitedProtocol


def listen(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def http_server(app: Application) -> uvicorn.Server:
    protocol = partial(LimitedProtocol, ConnectionTable(), app)
    # No access log: it would be a line for every reading, and would hold the links that contacts are sent.
    config = uvicorn.Config(
        app,
        interface="asgi3",
        http=cast(type[asyncio.Protocol], protocol),
        loop="asyncio:SelectorEventLoop" if sys.platform == "win32" else "auto",  # MQTT needs it there.
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        lifespan="on",
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)
