"""Tells whether two sirens or actions switch the same thing, however each is written. It looks nothing up."""

import re
from functools import lru_cache
from typing import NamedTuple

import msgspec
from yarl import URL

from app.domain.delivery import Siren

ORDERS = ("on", "off")
_RELAY_REQUESTS = {
    "shelly": (
        r"/relay/(?P<relay>\d+)\?turn=(?P<order>on|off)",
        r"/rpc/Switch\.Set\?id=(?P<relay>\d+)&on=(?P<order>true|false)",
    ),
    "tasmota": (r"/cm\?cmnd=Power(?P<relay>\d*) (?P<order>on|off|1|0|true|false)",),
    "esphome": (r"/switch/(?P<relay>[^/?]+)/turn_(?P<order>on|off)\?",),
}
"""Each make's own order, as the `http` preset may spell it out: the end of its path, and its sorted query."""
_TIMERS = ("timer", "toggle_after")


class Command(NamedTuple):
    """One order, without the name, passwords and spelling of the siren that it is for."""

    place: tuple[object, ...]
    says: object
    method: str | None = None


def output(siren: Siren) -> tuple[object, ...]:
    """Identify what a siren switches. Its "off" is no part of that."""
    return command(siren, "on")[:2]


def same(one: Siren, other: Siren) -> bool:
    return output(one) == output(other)


def overlap(one: Siren, other: Siren) -> bool:
    """Whether the two switch the same thing, even with "on" and "off" swapped."""
    mine, theirs = ([command(each, order) for order in ORDERS] for each in (one, other))
    if "token" in one.options and "entity" in one.options:
        return mine[0].place == theirs[0].place
    return any(each in theirs for each in mine)


def command(siren: Siren, order: str) -> Command:
    """Identify where an "on" or "off" goes and what it says, however the two are labelled."""
    options = siren.options
    if siren.preset == "mqtt":
        return Command((options["topic"],), options.get(f"{order}_payload", order.upper()))
    request = options.get(order, {})
    address, query = _split(request.get("url", siren.url))
    if siren.preset == "http":
        by_make = None if request.get("body") else _relay_command(address, query)
        return by_make or Command((address, query), request.get("body"), request.get("method"))
    if (make := siren.preset.partition("_")[0]) in _RELAY_REQUESTS:
        return Command(_relay(make, address, options.get("entity", options.get("relay", ""))), order)
    if "token" not in options:
        return Command((address, query), order)
    place, prefix = (address, options.get("entity", "").lower()), "" if order == "on" else "reset_"
    if "service" not in options:
        return Command(place, order)
    call = options.get(f"{prefix}service", options["service"]), options.get(f"{prefix}data")
    return Command(place, msgspec.json.encode(call, order="sorted"))


@lru_cache(16_384)
def _split(text: str) -> tuple[str, tuple[tuple[str, str], ...]]:
    """Give a URL's address and sorted query, without its scheme, default port, login or trailing slash."""
    url = URL(text)
    port = "" if url.is_default_port() else url.port
    login = ("user", "password") if "password" in url.query else ()  # A `user` alone may name a home.
    query = sorted(pair for pair in url.query.items() if pair[0] not in login)
    return f"{(url.raw_host or '').rstrip('.')}:{port}{url.path.rstrip('/')}", tuple(query)


def _relay_command(address: str, query: tuple[tuple[str, str], ...]) -> Command | None:
    """Recognise a request that one of the presets would have made."""
    request = address + "?" + "&".join(f"{name}={value}" for name, value in query if name not in _TIMERS)
    for make, patterns in _RELAY_REQUESTS.items():
        for pattern in patterns:
            if found := re.search(f"{pattern}$", request, re.IGNORECASE):
                order = "on" if found["order"].lower() in ("on", "true", "1") else "off"
                return Command(_relay(make, request[: found.start()], found["relay"]), order)
    return None


def _relay(make: str, address: str, relay: str | int) -> tuple[str, ...]:
    """Identify a relay by its number, which is the first unless given, or by ESPHome's slug of its name."""
    first = "1" if make == "tasmota" else "0"
    return make, address, re.sub(r"[^\w-]", "_", str(relay).lower()) or first
