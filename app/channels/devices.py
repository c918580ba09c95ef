"""How each make of relay is switched, and asked for its state. None is ever told to toggle."""

import asyncio
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, urlencode

from msgspec.structs import replace
from yarl import URL

from app.channels.exchange import Exchange, HttpResponse, SirenError
from app.channels.home_assistant import MOVING_STATES, NOT_SWITCHES, SWITCH, domain
from app.domain.delivery import MOVING, RUN_ONCE, SOUND_FOR_S, SendResult, Siren

READ_BACK_AFTER_S = (0, 0.1, 0.4, 1.5)
"""ESPHome and Home Assistant answer before they act."""


class Device(ABC):
    """A relay that can be switched and asked for its state. Both raise SirenError."""

    make: str
    settings_to_check: str
    resetting = False
    """The order is an action's reset."""

    def __init__(self, exchange: Exchange, siren: Siren) -> None:
        self.exchange, self.options, self.base = exchange, siren.options, URL(siren.url)

    @abstractmethod
    async def is_on(self) -> bool:
        """Ask for its state, without changing it."""

    @abstractmethod
    async def switch(self, on: bool) -> bool | None:
        """Gives the state that the device reports afterwards, or None if it has none."""

    async def check(self) -> None:
        await self.is_on()

    def word(self, on: bool) -> str:
        return "on" if on else "off"

    def url(self, path: str, **query: Any) -> URL:
        address = f"{self.base.origin()}{self.base.raw_path.rstrip('/')}/{path}"
        return URL(f"{address}?{urlencode(query, quote_via=quote)}".rstrip("?"), encoded=True)

    def state(self, value: Any, on: Any = True, off: Any = False) -> bool:
        if value not in (on, off):
            detail = f"Its answer is not that of {self.make}. {self._advice()}"
            raise SirenError(SendResult("failed", detail, no_effect=value is None))
        return bool(value == on)

    async def read_back(self, on: bool) -> bool:
        for pause_s in READ_BACK_AFTER_S:
            await asyncio.sleep(pause_s)
            try:
                if await self.is_on() == on:
                    return on
            except SirenError as error:
                # It took the order, so it may have acted, unless there is no such switch.
                error.result = replace(error.result, no_effect=error.http_status == 404)
                raise
        return not on

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns an HTTP status into the setting that is likely to be wrong."""
        try:
            yield
        except SirenError as error:
            status = error.http_status
            if status in (401, 403):
                secret = "`token`" if "token" in self.options else "`user` and `password`"
                detail = f"It refused the password (HTTP {status}). Check its {secret}."
            elif status in (400, 404, 500):
                detail = f"It answered HTTP {status}. {self._advice()}"
            else:
                raise
            raise SirenError(replace(error.result, detail=detail)) from None

    def _advice(self) -> str:
        return f"Check its `preset`, `url` and {self.settings_to_check}."


class ShellyGen1(Device):
    make, settings_to_check = "a Gen1 Shelly relay", "`relay`, which counts from 0"

    async def is_on(self) -> bool:
        return await self._relay()

    async def switch(self, on: bool) -> bool:
        return await self._relay(turn="on" if on else "off")

    async def _relay(self, **query: str) -> bool:
        reply = await self.exchange.ask("GET", self.url(f"relay/{self.options.get('relay', 0)}", **query))
        return self.state(reply.field("ison"))


class ShellyGen2(Device):
    make, settings_to_check = "a Gen2 or later Shelly relay", "`relay`, which counts from 0"

    async def is_on(self) -> bool:
        return self.state((await self._call("GetStatus")).field("output"))

    async def switch(self, on: bool) -> bool:
        try:
            await self._call("Set", on=json.dumps(on))  # Answers only with the state before.
        except SirenError as error:
            if error.http_status == 500:  # How it refuses a relay that it does not have.
                error.result = replace(error.result, no_effect=True)
            raise
        return await self.read_back(on)

    async def _call(self, method: str, **query: str) -> HttpResponse:
        url = self.url(f"rpc/Switch.{method}", id=self.options.get("relay", 0), **query)
        return await self.exchange.ask("GET", url)


class Tasmota(Device):
    make, settings_to_check = "a Tasmota relay", "`relay`, which counts from 1"

    async def is_on(self) -> bool:
        return await self._power("")

    async def switch(self, on: bool) -> bool:
        return await self._power(" On" if on else " Off")

    async def _power(self, order: str) -> bool:
        relay = self.options.get("relay", 1)
        query = {"cmnd": f"Power{relay}{order}"}
        if "password" in self.options:
            query |= {"user": self.options.get("user", "admin"), "password": self.options["password"]}
        # Unless `SetOption128 1` is set, it obeys only requests that seem to come from its own page.
        reply = await self.exchange.ask("GET", self.url("cm", **query), {"Referer": f"{self.base.origin()}/"})
        if "password" in str(reply.field("WARNING")):
            detail = "It refused the password. Check its `user` and `password`."
            raise SirenError(SendResult("failed", detail, no_effect=True))
        alone = reply.field("POWER") if relay == 1 else None
        return self.state(reply.field(f"POWER{relay}") or alone, "ON", "OFF")


class ESPHome(Device):
    make, settings_to_check = "an ESPHome switch", "`entity`, which is the switch's name"

    async def is_on(self) -> bool:
        return self.state((await self._ask("GET", "")).field("value"))

    async def switch(self, on: bool) -> bool:
        await self._ask("POST", "/turn_on" if on else "/turn_off")
        return await self.read_back(on)

    async def _ask(self, method: str, action: str) -> HttpResponse:
        """Firmware knows a switch by its name or, if older, by a slug, and an update must not silence it."""
        name = self.options["entity"]
        try:
            return await self.exchange.ask(method, self.url(f"switch/{quote(name, safe='')}{action}"))
        except SirenError as error:
            if error.http_status != 404:
                raise
        slug = re.sub("[^a-z0-9_-]", "_", name.lower())
        return await self.exchange.ask(method, self.url(f"switch/{slug}{action}"))


class HomeAssistant(Device):
    make, settings_to_check = "a Home Assistant entity that can be switched", "`entity`, such as siren.hall"

    def __init__(self, exchange: Exchange, siren: Siren) -> None:
        super().__init__(exchange, siren)
        self._domain = domain(self.options.get("entity"))
        self._services = NOT_SWITCHES.get(self._domain, SWITCH)
        self._runs_once = "service" in self.options or self._domain in RUN_ONCE
        if "service" in self.options:
            self.settings_to_check = "`service`, with its `entity` and `data`"

    def word(self, on: bool) -> str:
        return self._services.on_states[0] if on else self._services.off_state

    async def check(self) -> None:
        if "entity" not in self.options:
            await self._ask("GET", "api/")
        elif await self._state() not in MOVING_STATES and not self._runs_once:
            await self.is_on()

    async def is_on(self) -> bool:
        state = await self._state()
        if state in MOVING_STATES:
            raise SirenError(MOVING)
        if state == "jammed":
            raise SirenError(SendResult("retry", "Home Assistant says that it is jammed."))
        return state in self._services.on_states or self.state(state, "on", self._services.off_state)

    async def switch(self, on: bool) -> bool | None:
        options, order = self.options, {}
        if "entity" in options:
            order["entity_id"] = options["entity"]
        if on and self._domain == "siren" and "service" not in options:
            # Home Assistant drops whichever of these is not among the siren's supported features.
            order |= {"duration": SOUND_FOR_S, "volume_level": 1.0}
        order |= options.get("reset_data" if self.resetting else "data", {})
        service = (
            options.get("service", self._services.on)
            if on
            else options.get("reset_service", self._services.off)
        )
        if self._runs_once and "entity" in options:
            await self._state()  # A call to an entity that is missing is answered as if it had worked.
        await self._ask("POST", f"api/services/{service.replace('.', '/')}", json.dumps(order))
        return None if self._runs_once else await self.read_back(on)

    async def _state(self) -> Any:
        reply = await self._ask("GET", f"api/states/{quote(self.options['entity'], safe='')}")
        state = reply.field("state")
        if state == "unavailable" or (state == "unknown" and not self._runs_once):
            detail = f"Home Assistant says that it is {state}. Check its power and radio."
            raise SirenError(SendResult("retry", detail, unreachable=True))
        return state

    async def _ask(self, method: str, path: str, body: str | None = None) -> HttpResponse:
        headers = {"Authorization": f"Bearer {self.options['token']}", "Content-Type": "application/json"}
        return await self.exchange.ask(method, self.url(path), headers, body)


_MAKES: dict[str, type[Device]] = {
    "shelly_gen1": ShellyGen1,
    "shelly_gen2": ShellyGen2,
    "tasmota": Tasmota,
    "esphome": ESPHome,
}


def device_of(exchange: Exchange, siren: Siren) -> Device | None:
    """None for a siren that cannot be asked for its state."""
    make = HomeAssistant if "token" in siren.options else _MAKES.get(siren.preset)
    return make(exchange, siren) if make else None
