import socket
from concurrent.futures import ThreadPoolExecutor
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


def test_an_offer_of_http_2_is_ignored_and_the_body_judged(home, wire):
    offer = (
        "Connection: Upgrade, HTTP2-Settings",
        "Upgrade: h2c",
        "HTTP2-Settings: AAMAAABkAAQCAAAAAAIAAAAA",
    )
    for _ in range(2):
        wire.sendall(head(home.kitchen, BODY, *offer) + BODY)
        assert wire.recv(4096).endswith(b'"stored":1}')


def test_a_board_may_send_a_byte_at_a_time_and_a_line_break_after_the_body(home, wire):
    wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for _ in range(2):
        for byte in head(home.kitchen, BODY) + BODY + b"\r\n":
            wire.sendall(bytes([byte]))
        assert wire.recv(4096).endswith(b'"stored":1}')


def test_readings_and_other_requests_are_answered_in_order(home, wire):
    reading, icon = head(home.kitchen, BODY) + BODY, b"HEAD /static/icon.svg HTTP/1.1\r\n\r\n"
    wire.sendall(reading + icon + reading + head(home.kitchen, b"{}", "Connection: close") + b"{}")

    answers = wire.makefile("rb").read().split(b"HTTP/1.1 ")[1:]
    assert [answer[:3] for answer in answers] == [b"200", b"200", b"200", b"422"]
    assert [b"svg" in answer for answer in answers] == [False, True, False, False]


@pytest.mark.parametrize("header", ["Content-Length: 2", "Transfer-Encoding: chunked", "Bad Name: 1"])
def test_a_reading_with_a_malformed_head_is_refused(home, wire, header):
    wire.sendall(head(home.kitchen, BODY, header) + BODY)

    assert wire.recv(4096).startswith(b"HTTP/1.1 400")


def test_a_long_run_of_requests_sent_without_waiting_is_answered_to_the_end(home, wire):
    request = head(home.kitchen, BODY) + BODY
    wire.sendall(request * 499 + head(home.kitchen, BODY, "Connection: close") + BODY)

    assert wire.makefile("rb").read().count(b"HTTP/1.1 ") == 500


def test_a_reading_that_is_arriving_when_the_server_stops_is_still_answered(home, wire):
    wire.sendall(head(home.kitchen, BODY) + BODY + head(home.kitchen, BODY))
    assert wire.recv(4096).endswith(b'"stored":1}')

    with socket.create_connection(wire.getpeername(), timeout=30) as idle, ThreadPoolExecutor() as pool:
        idle.sendall(head(home.kitchen, BODY) + BODY)
        idle.recv(4096)
        pool.submit(home.server.stop)
        assert idle.recv(4096) == b""
        wire.sendall(BODY)
        answer = wire.makefile("rb").read()

    assert b"connection: close" in answer and answer.endswith(b'"stored":1}')


def test_a_chunked_body_is_judged(home):
    answer = home.api.call("POST", "/v1/readings", home.kitchen.token, data=iter([BODY[:5], BODY[5:]]))

    assert answer["stored"] == 1
