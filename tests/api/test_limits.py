import json
import socket
import sys
from contextlib import ExitStack, suppress
from http.client import HTTPResponse
from urllib.parse import urlencode, urlsplit

import pytest

from app.api import limits
from app.demo.standin import wait_for
from tests.api.test_wire import BODY, head

HEALTH = b"GET /healthz HTTP/1.1\r\n\r\n"


@pytest.fixture
def connect(server):
    def connect(request=b"", source="127.0.0.1"):
        address = ("127.0.0.1", urlsplit(server.url).port)
        connection = connections.enter_context(socket.create_connection(address, 30, (source, 0)))
        connection.sendall(request)
        return connection

    with ExitStack() as connections:
        yield connect


@pytest.fixture
def table(server):
    return server._uvicorn.config.http.args[0]


@pytest.fixture
def pass_time(server, table):
    async def tick(seconds):
        for _ in range(seconds):
            table.tick()

    def pass_time(seconds):
        server.api.close()
        server.api.call("GET", "/healthz")  # By its answer, all that was sent before has been read.
        server.run(tick(seconds))

    return pass_time


def answer(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response.status, response.read()


def is_closed(connection):
    with suppress(ConnectionResetError):
        while connection.recv(2**20):
            pass
    return True


def post(path, length, token="none"):
    return (
        f"POST {path} HTTP/1.1\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}\r\n\r\n".encode()
    )


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        (b"X: " + b"x" * 16_000 + b"\r\n\r\n", 200),
        (b"X: " + b"x" * 17_000, 431),
        (b"X: x\r\n" * 100 + b"\r\n", 200),
        (b"X: x\r\n" * 101 + b"\r\n", 431),
        (b"Content-Length: -1\r\n\r\n", 400),
        (b"Content-Length: 1\r\nContent-Length: 2\r\n\r\n", 400),
        (b"Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400),
        (b"X: x\n\n", 400),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_head_is_limited_in_size_and_form(connect, rest, status):
    assert answer(connect(b"GET /healthz HTTP/1.1\r\n" + rest))[0] == status


@pytest.mark.parametrize("sent", [b"PRI * HTTP/2.0\r\n\r\n", b"\x16\x03\x01", b"CONNECT / HTTP/1.1\r\n\r\n"])
def test_another_protocol_is_refused_at_once(connect, sent):
    assert answer(connect(sent))[0] == 400


def test_a_token_earlier_on_the_connection_lifts_no_limit(home, connect):
    connection = connect(head(home.kitchen, BODY) + BODY + b"GET / HTTP/1.1\r\nX: " + b"x" * 17_000)

    assert b"HTTP/1.1 431" in connection.makefile("rb").read()


def test_a_body_past_its_routes_limit_is_refused_before_it_is_sent(home, connect):
    for path, most, token in [
        ("/sign-in", 8 * 1024, "none"),
        ("/a/1-abc?action=ack", 8 * 1024, "none"),
        ("/twilio/sms", 32 * 1024, "none"),
        ("/v1/readings", 2**20, home.kitchen.token),
        ("/v1/homes", 2**20, home.api.admin_token),
        ("/v1/models", 16 * 2**20, home.api.admin_token),
    ]:
        assert answer(connect(post(path, most + 1, token)))[0] == 413, path


def test_the_token_is_checked_before_the_body_is_sent(home, connect):
    for path in ("/v1/homes", "/v1/models", "/v1/forecast", "/v1/readings"):
        assert answer(connect(post(path, 1000)))[0] == 401, path
    assert answer(connect(post("/v1/homes", 1000, home.kitchen.token)))[0] == 401


def test_a_client_that_sends_all_of_a_refused_body_gets_its_answer_and_can_go_on(connect):
    connection = connect(post("/sign-in", 2**20) + b"x" * 2**20)
    assert answer(connection)[0] == 413

    connection.sendall(HEALTH)
    assert answer(connection)[0] == 200


def test_the_longest_text_fits_in_twilios_form(connect):
    form = urlencode({"Body": "火" * 1600, "Rest": "x" * 2000}).encode()

    assert answer(connect(post("/twilio/sms", len(form)) + form))[0] == 403


@pytest.mark.parametrize(
    "chunks", [b"2328\r\n" + b"x" * 9000 + b"\r\n", b"0\r\n" + b"X: x\r\n" * 300], ids=["body", "trailers"]
)
def test_chunks_are_no_way_round_a_limit(connect, chunks):
    assert answer(connect(b"POST /sign-in HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n" + chunks))[0] == 413


@pytest.mark.parametrize("begun", [b"GET / HTTP/1.1\r\nX", post("/sign-in", 100) + b"code"])
def test_a_request_that_never_ends_is_timed_out(connect, pass_time, begun):
    connection = connect(begun)
    pass_time(11)

    status, body = answer(connection)
    assert (status, json.loads(body)) == (408, {"detail": "The request took too long to arrive."})


def test_a_node_has_a_minute_for_its_body(home, connect, pass_time):
    slow, stuck = connect(head(home.kitchen, BODY)), connect(head(home.hall, BODY))
    pass_time(30)
    slow.sendall(BODY)
    assert answer(slow)[0] == 200

    pass_time(31)
    assert answer(stuck)[0] == 408


def test_idle_connections_are_closed(home, connect, pass_time, table):
    silent, used = connect(), connect(head(home.kitchen, BODY) + BODY)
    answer(used)
    pass_time(11)

    assert silent.recv(1) == used.recv(1) == b""


def test_a_full_table_drops_the_oldest_anonymous_connection_and_a_fire_gets_in(home, connect, table):
    table.capacity = 20
    trusted = connect(head(home.hall, BODY))
    idle = [connect() for _ in range(60)]
    fire = b'[{"smoke": 20}, {"smoke": 22}]'

    assert b'"alarm"' in answer(connect(head(home.kitchen, fire) + fire))[1]
    assert len(table._open) <= 20 and is_closed(idle[0])
    trusted.sendall(BODY)
    idle[-1].sendall(HEALTH)
    assert answer(trusted)[0] == answer(idle[-1])[0] == 200
    home.server.settle()
    assert home.siren.is_on


@pytest.mark.skipif(sys.platform != "linux", reason="It needs a second loopback address")
def test_one_machine_cannot_crowd_out_a_node_that_is_slow_to_speak(home, connect, table):
    table.capacity = 20
    slow = connect(source="127.0.0.2")
    for _ in range(60):
        connect()
    assert answer(connect(HEALTH))[0] == 200

    slow.sendall(head(home.kitchen, BODY) + BODY)
    assert answer(slow)[0] == 200


def test_anonymous_requests_wait_their_turn_and_a_node_does_not(home, connect, table, monkeypatch):
    monkeypatch.setattr(limits, "ANONYMOUS_TURN_S", 3600)
    assert answer(connect(HEALTH))[0] == 200
    connect(HEALTH)

    assert answer(connect(head(home.kitchen, BODY) + BODY))[0] == 200
    wait_for(lambda: table._waiting.count == 1, "the second to be queued")


def test_a_table_full_of_nodes_has_room_for_one_more(home, connect, table):
    table.capacity = 8

    assert [answer(connect(head(home.kitchen, BODY) + BODY))[0] for _ in range(20)] == [200] * 20
    assert len(table._open) <= 8


def test_answers_that_nobody_reads_are_limited_in_memory_and_in_time(connect, table, pass_time, monkeypatch):
    monkeypatch.setattr(limits, "ANONYMOUS_BUFFER_BYTES", limits.UNREAD_ANSWER_BYTES + 10_000)
    for _ in range(2):
        connect(b"GET /static/vendor/swagger-ui/swagger-ui-bundle.js HTTP/1.1\r\n\r\n" * 30)
    connect(HEALTH.replace(b"\r\n\r\n", b"\r\nConnection: close\r\n\r\n")).makefile("rb").read()
    wait_for(lambda: len(table._open) == 1 and table._buffered_bytes > 10_000, "one to be dropped")

    [stalled] = table._open
    pass_time(limits.UNREAD_ANSWER_S + 1)
    assert stalled not in table._open
