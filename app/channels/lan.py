"""Finds the address at which a phone on the home network can reach this server."""

from ipaddress import ip_address, ip_network
from pathlib import Path

from yarl import URL

HOME_NETWORKS = tuple(map(ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
"""The likeliest first."""
VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "podman", "cni", "tun", "utun", "wg")
CONTAINER_MARKS = (Path("/.dockerenv"), Path("/run/.containerenv"))


def for_phones(url: str) -> str | None:
    """Turn the address that the server listens on into one for a link, if a phone can reach it.

    >>> for_phones("http://192.168.1.10:8000/"), for_phones("http://127.0.0.1:8000/")
    ('http://192.168.1.10:8000', None)
    """
    address = URL(url)
    if address.host == "0.0.0.0":
        host = _own_address()
        return str(address.with_host(host)).rstrip("/") if host else None
    nowhere = address.host in ("localhost", "::1", "::") or (address.host or "").startswith("127.")
    return None if nowhere else url.rstrip("/")


def _own_address() -> str | None:
    """Look it up each time, since a router may give another. A container's is of no use outside it."""
    import ifaddr

    if any(mark.exists() for mark in CONTAINER_MARKS):
        return None
    real = (each for each in ifaddr.get_adapters() if not each.name.startswith(VIRTUAL_ADAPTERS))
    own = [each.ip for adapter in real for each in adapter.ips if isinstance(each.ip, str)]
    return next((ip for network in HOME_NETWORKS for ip in own if ip_address(ip) in network), None)
