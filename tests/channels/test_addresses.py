"""The guard alone: nothing here connects anywhere."""

import socket

import pytest

from app.channels.addresses import ForbiddenAddressError, check_url, guarded_socket, redact


@pytest.mark.parametrize(
    "url",
    [
        "http://169.254.1.1/",
        "http://169.254.1.1./",
        "http://0xa9fe0101/",
        "http://2851995905/",
        "http://0251.0376.1.1/",
        "http://[fe80::1]/",
        "http://[::ffff:169.254.1.1]/",
        "http://siren.example@169.254.1.1/",
        "file:///etc/hosts",
        "gopher://siren.example/",
        "siren.example/on",
        "http:///on",
        "http://siren.example:99999/",
        "http://siren.example/\r\nHost: other",
    ],
)
def test_refused(url):
    with pytest.raises(ValueError):
        check_url(url)


@pytest.mark.parametrize(
    "url", ["http://192.168.1.40/on", "https://siren.example/on?a=1", "http://[::1]:8080/"]
)
def test_the_home_network_is_allowed(url):
    assert check_url(url) == url


def test_a_name_that_resolves_to_a_link_local_address_gets_no_socket():
    with pytest.raises(ForbiddenAddressError):
        guarded_socket((socket.AF_INET, socket.SOCK_STREAM, 0, "", ("169.254.1.1", 80)))


def test_passwords_are_hidden_and_a_hidden_one_cannot_be_saved_back():
    shown = redact("http://admin:hunter2@siren.example/cm?user=admin&password=hunter2")

    assert shown == "http://admin:***@siren.example/cm?user=admin&password=***"
    with pytest.raises(ValueError, match="in place of"):
        check_url(shown)
