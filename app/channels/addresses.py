"""Where a siren may be, and how its address is shown without its secrets."""

import ipaddress
import re
import socket
from contextlib import suppress

from aiohttp import AddrInfoType
from yarl import URL

HIDDEN = "***"
LINK_LOCAL = "link-local addresses are refused, because cloud metadata services live there"
_AWS_METADATA = ipaddress.ip_address("fd00:ec2::254")
_SECRET_NAME = re.compile("pass|pwd|token|key|secret|auth", re.IGNORECASE)
_SECRET_PATH = re.compile("(/(?:webhooks?|key|token)/).+", re.IGNORECASE)


class ForbiddenAddressError(OSError):
    pass


def check_url(text: str) -> str:
    """The home network is allowed. Looks nothing up: names are checked when they are connected to."""
    url = URL(text)
    if url.scheme not in ("http", "https") or not url.raw_host or re.search(r"[\x00-\x1f\x7f]", text):
        raise ValueError("it must be an http:// or https:// address")
    if is_forbidden(url.raw_host):
        raise ValueError(LINK_LOCAL)
    if HIDDEN in text:
        raise ValueError(f"write the secret in place of {HIDDEN}")
    return text


def is_forbidden(host: str) -> bool:
    with suppress(OSError, ValueError):
        host = socket.inet_ntoa(socket.inet_aton(host.rstrip(".")))  # Also 0xa9fe0001 and the like.
    try:
        address = ipaddress.ip_address(host.partition("%")[0])
    except ValueError:
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_link_local or address == _AWS_METADATA


def guarded_socket(address: AddrInfoType) -> socket.socket:
    """Sees the address that a name has resolved to, just before the connection is made."""
    family, kind, protocol, _, destination = address
    if is_forbidden(str(destination[0])):
        raise ForbiddenAddressError(LINK_LOCAL)
    return socket.socket(family, kind, protocol)


def redact(text: str) -> str:
    url = URL(text)
    path = _SECRET_PATH.sub(rf"\g<1>{HIDDEN}", url.path)
    if not url.password and path == url.path and not any(_SECRET_NAME.search(name) for name in url.query):
        return text
    query = [(name, HIDDEN if _SECRET_NAME.search(name) else value) for name, value in url.query.items()]
    return str(url.with_password(HIDDEN if url.password else None).with_path(path).with_query(query))
