"""Which of a machine's addresses goes into the link of a push."""

import ifaddr
import pytest

from app.channels import lan

ADAPTERS = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "virbr0": "192.168.122.1", "eth0": "10.0.0.7"}


@pytest.mark.parametrize(("in_container", "expected"), [(False, "http://10.0.0.7:8000"), (True, None)])
def test_a_server_on_every_address_links_to_the_home_network(monkeypatch, tmp_path, in_container, expected):
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in ADAPTERS.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(lan, "CONTAINER_MARKS", (tmp_path,) if in_container else ())

    assert lan.for_phones("http://0.0.0.0:8000/") == expected


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::1]"])
def test_a_server_on_loopback_gives_no_link(host):
    assert lan.for_phones(f"http://{host}:8000/") is None
