"""Connects to the broker, and says why that failed without giving away its password."""

import asyncio
import logging
import secrets
import socket
import ssl
import sys
from collections.abc import Awaitable, Callable
from typing import TypeVar

import aiomqtt
from aiomqtt.exceptions import MqttConnectError
from paho.mqtt.client import MQTTMessage
from paho.mqtt.enums import MQTTErrorCode
from yarl import URL

KEEPALIVE_S = 10
PATIENCE_S = 5.0
MESSAGES_IN_A_TURN = 100
PORTS = {"mqtt": 1883, "mqtts": 8883}

T = TypeVar("T")

# The library's own log repeats what is raised, once for every attempt.
_quiet = logging.getLogger("hearthwatch.mqtt.client")
_quiet.setLevel(logging.CRITICAL)


class BadUrlError(ValueError):
    pass


class _Client(aiomqtt.Client):
    async def _wait_for(self, fut: Awaitable[T], timeout: float | None) -> T:  # noqa: ASYNC109
        """Wait for the broker's answer, for at most `PATIENCE_S`.

        The library uses `asyncio.wait_for`, which in Python 3.11 loses a cancellation that comes with the
        answer. The task would live on, and keep the link from ever connecting again.
        """
        try:
            async with asyncio.timeout(PATIENCE_S):
                return await fut
        except TimeoutError:
            raise aiomqtt.MqttError("Operation timed out") from None


def parse_url(text: str) -> URL:
    try:
        url = URL(text)
        if url.scheme in PORTS and url.host and url.path == "/" and not (url.fragment or url.query_string):
            return url.with_port(url.port or PORTS[url.scheme])
    except ValueError:
        pass
    raise BadUrlError(
        "HEARTHWATCH_MQTT_URL must look like mqtt://user:password@host:1883, or mqtts:// for TLS. "
        "In a password, write / as %2F, # as %23, ? as %3F and % as %25."
    )


def connect(
    url: URL,
    on_message: Callable[[MQTTMessage], None] = lambda message: None,
    client_id: str | None = None,
    persistent: bool = False,
) -> aiomqtt.Client:
    """Connect. Messages are handed over as they are read, so a flood waits at the broker, not here.

    For a `persistent` session, the broker keeps QoS 1 messages while the client with this id is away.
    """

    received = 0

    def hand_over(client: object, userdata: object, sent: MQTTMessage) -> None:
        nonlocal received
        received += 1
        on_message(sent)

    def read_and_acknowledge(max_packets: int = 1) -> MQTTErrorCode:
        """Read what has come, and have TCP acknowledge it now.

        Mosquitto by default holds a message until the last is acknowledged (Nagle's algorithm), and Linux
        puts that off for 40 ms. The option does not last, and the library has no hook for setting it again.
        """
        for _ in range(MESSAGES_IN_A_TURN):
            before, outcome = received, read()
            if outcome or received == before:
                break
        if sys.platform == "linux" and isinstance(connection := paho.socket(), socket.socket):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        return outcome

    client = _Client(
        url.host or "",
        url.port or 0,
        username=url.user,
        password=url.password,
        identifier=client_id or f"hearthwatch-{secrets.token_hex(5)}",
        clean_session=not persistent,
        tls_context=ssl.create_default_context() if url.scheme == "mqtts" else None,
        keepalive=KEEPALIVE_S,
        logger=_quiet,
        socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
    )
    paho = client._client
    paho.disable_logger()
    paho.on_message, read = hand_over, paho.loop_read
    paho.loop_read = read_and_acknowledge  # type: ignore[method-assign]
    return client


def explain(url: URL, error: BaseException) -> str:
    broker = f"The MQTT broker at {url.host}:{url.port}"
    if isinstance(error, MqttConnectError):
        return f"{broker} refused us ({error}). Check the user and password in HEARTHWATCH_MQTT_URL."
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return (
            f"{broker} has a certificate that is not trusted ({error}). "
            "Use the host name that is on it, and set SSL_CERT_FILE to your own authority's certificate."
        )
    return (
        f"{broker} cannot be reached ({error}). "
        "Check that it runs, and the host, port and mqtt:// or mqtts:// in HEARTHWATCH_MQTT_URL."
    )


async def check_broker(url: str) -> str | None:
    """Say what is wrong and how to mend it, or return None if the broker lets us in."""
    try:
        parsed = parse_url(url)
        async with connect(parsed):
            return None
    except BadUrlError as error:
        return str(error)
    except (aiomqtt.MqttError, UnicodeError) as error:
        return explain(parsed, error)
