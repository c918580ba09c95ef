import socket
from urllib.parse import urlsplit

import pytest


@pytest.fixture
def wire(home):
    with socket.create_connection(("127.0.0.1", urlsplit(home.server.url).port), timeout=30) as connection:
        yield connection


def head(node, body, *headers, version="1.1"):
    lines = [f"POST /v1/readings HTTP/{version}", "Host: hearthwatch", f"Authorization: Bearer {node.token}"]
    return "\r\n".join([*lines, f"Content-Length: {len(body)}", *headers, "", ""]).encode()


BODY = b'{"smoke": 0}'


def test_a_node_that_reads_once_gets_the_whole_answer(home, wire):
    wire.sendall(head(home.kitchen, BODY) + BODY)

    assert wire.recv(4096).endswith(b'"stored":1}')


def test_the_answer_goes_out_before_the_connection_closes(home, wire):
    wire.sendall(head(home.kitchen, BODY, version="1.0") + BODY)

    assert wire.makefile("rb").read().endswith(b'"stored":1}')


def test_a_client_that_waits_to_be_asked_for_the_body_is_asked(home, wire):
    wire.sendall(head(home.kitchen, BODY, "Expect: 100-continue"))
    assert wire.recv(4096).startswith(b"HTTP/1.1 100")

    wire.sendall(BODY)
    assert wire.recv(4096).startswith(b"HTTP/1.1 200")


def test_requests_sent_without_waiting_are_each_answered(home, wire):
    request = head(home.kitchen, BODY) + BODY
    wire.sendall(request * 2 + head(home.kitchen, BODY, "Connection: close") + BODY)

    assert wire.makefile("rb").read().count(b'"stored":1}') == 3
