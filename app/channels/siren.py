"""Switches sirens, and checks them without a sound."""

import asyncio
import json
from collections.abc import Awaitable
from datetime import UTC, datetime
from typing import Any

import aiohttp
from standardwebhooks.webhooks import Webhook
from yarl import URL

from app.channels import identity
from app.channels.addresses import guarded_socket
from app.channels.channel import Channel, Publish, SendContext
from app.channels.devices import Device, device_of
from app.channels.exchange import NO_CONNECTION, Exchange, SirenError
from app.channels.names import SirenNames
from app.domain.delivery import Delivery, SendResult, Siren
from app.messages import render
from app.settings import Settings

TIMEOUT_S = 5.0
NO_BROKER = SendResult(
    "not_set_up", "MQTT is not set up. Set HEARTHWATCH_MQTT_URL and restart.", no_effect=True
)


class SirenChannel(Channel):
    name = "siren"

    def __init__(self, settings: Settings) -> None:
        self._has_broker = bool(settings.mqtt_url)
        # No limit on connections, or sirens that hang could use them all up. No keep-alive either:
        # small devices have few sockets, and drop idle ones without a word.
        self._names = SirenNames()
        connector = aiohttp.TCPConnector(
            limit=0, force_close=True, resolver=self._names, socket_factory=guarded_socket
        )
        self._session = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=["Accept-Encoding"],
        )
        self._exchanges: dict[tuple[object, ...], Exchange] = {}

    async def close(self) -> None:
        await self._session.close()
        await self._names.close()

    async def send(self, delivery: Delivery, context: SendContext) -> SendResult:
        siren, publish = delivery.device, context.publish
        assert siren, "an order is claimed only with its siren"
        exchange, on = self._exchange(siren), "on" in (delivery.siren, delivery.action)
        if siren.preset == "mqtt":
            return await _publish(publish, siren, on) if publish else NO_BROKER
        if device := device_of(exchange, siren):
            device.resetting = delivery.purpose == "reset"
            return await _in_time(_switch(device, on))
        if siren.preset == "http":
            return await _in_time(_request(exchange, siren, siren.options["on" if on else "off"]))
        return await _in_time(_post_signed(exchange, siren, delivery, context))

    async def check(self, siren: Siren) -> str | None:
        """What is wrong with its set-up, and how to mend it. Never sounds it."""
        fault = await self.fault(siren)
        return fault.detail if fault else None

    async def fault(self, siren: Siren) -> SendResult | None:
        if siren.preset == "mqtt":
            return None if self._has_broker else NO_BROKER
        if device := device_of(self._exchange(siren), siren):
            result = await _in_time(_query(device))
            return None if result.status == "delivered" else result
        urls = {siren.options.get(order, {}).get("url", siren.url) for order in ("on", "off")}
        return None if all([await self._connects(URL(url)) for url in urls]) else NO_CONNECTION

    def _exchange(self, siren: Siren) -> Exchange:
        login = (identity.output(siren), siren.options.get("user"), siren.options.get("password"))
        if login not in self._exchanges:
            self._exchanges[login] = Exchange(self._session, siren)
        return self._exchanges[login]

    async def _connects(self, url: URL) -> bool:
        """Try a connection. Nothing is sent, so nothing can sound."""
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(TIMEOUT_S):
                addresses = await self._names.addresses(url.raw_host or "", url.port or 0)
                for address in addresses:
                    try:
                        with guarded_socket(address) as connection:
                            connection.setblocking(False)
                            await loop.sock_connect(connection, address[4])
                            return True
                    except OSError:
                        continue
        except (OSError, UnicodeError):
            pass
        return False


class ActionChannel(SirenChannel):
    """Switches actions just as sirens are switched. Its name keeps their ids apart in the records."""

    name = "action"


async def _in_time(work: Awaitable[SendResult]) -> SendResult:
    try:
        async with asyncio.timeout(TIMEOUT_S):
            return await work
    except TimeoutError:
        return SendResult(
            "retry", f"No answer in {TIMEOUT_S:g} s. Check its power and Wi-Fi.", unreachable=True
        )
    except SirenError as error:
        return error.result


async def _switch(device: Device, on: bool) -> SendResult:
    with device.explained():
        is_on = await device.switch(on)
    if is_on is None:
        return SendResult(
            "delivered", "Home Assistant took it. That does not show what it did.", relayed=True
        )
    if is_on != on:
        return SendResult("retry", f"It took the order, but is still {device.word(is_on)}.")
    return SendResult("delivered", f"It reports that it is {device.word(on)}.")


async def _query(device: Device) -> SendResult:
    with device.explained():
        await device.check()
    return SendResult("delivered", "It reports its state.")


async def _publish(publish: Publish, siren: Siren, on: bool) -> SendResult:
    payload = siren.options.get("on_payload", "ON") if on else siren.options.get("off_payload", "OFF")
    try:
        async with asyncio.timeout(TIMEOUT_S):
            await publish(siren.options["topic"], payload)
    except OSError:
        return SendResult("retry", "The MQTT broker did not take it. Check the broker.", unreachable=True)
    return SendResult(
        "delivered", "The broker took it. That does not show that a siren is listening.", relayed=True
    )


async def _request(exchange: Exchange, siren: Siren, order: dict[str, Any]) -> SendResult:
    url = URL(order.get("url", siren.url))
    reply = await exchange.ask(
        order["method"], url, order["headers"], order.get("body"), read="expect" in order
    )
    if order.get("expect", "").encode() not in reply.body:
        return SendResult("retry", f"It answered HTTP {reply.status}, but without the text in `expect`.")
    return SendResult("delivered", f"Delivered (HTTP {reply.status}).")


async def _post_signed(
    exchange: Exchange, siren: Siren, delivery: Delivery, context: SendContext
) -> SendResult:
    """Post the order, signed as Standard Webhooks describes."""
    body = json.dumps(
        {
            "siren": delivery.siren or delivery.action,
            "kind": delivery.kind,
            "test": delivery.purpose == "test",
            "message": render(delivery.text, delivery.language),
            "home": {"id": context.home_id, "name": context.home_name},
            "incident_id": delivery.incident_id,
            "time": datetime.fromtimestamp(delivery.created_at, UTC).isoformat(),
        }
    )
    signature = Webhook(siren.secret).sign(delivery.id, datetime.fromtimestamp(int(context.now), UTC), body)
    headers = {
        "content-type": "application/json",
        "webhook-id": delivery.id,
        "webhook-timestamp": str(int(context.now)),
        "webhook-signature": signature,
    }
    reply = await exchange.ask("POST", URL(siren.url), headers, body, read=False)
    if siren.preset == "home_assistant":
        return SendResult(
            "delivered",
            "Home Assistant took it, as it would with a wrong webhook id. Test by ear.",
            relayed=True,
        )
    return SendResult("delivered", f"Delivered (HTTP {reply.status}).")
