"""Serves one HTTP connection, checking each request's head against the limits before uvicorn parses it."""

import asyncio
import re
from math import inf
from typing import Any

import httptools
import msgspec
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from app.api import limits
from app.api.application import Application
from app.api.connections import ConnectionTable
from app.api.credentials import basic_password
from app.api.readings import BULK_BYTES, PATH, extra_headers
from app.domain.node import Node

_FIELDS = re.compile(
    rb"\n(?:content-length:[ \t]*(\d{1,18}+)(?!\d)|authorization:[ \t]*bearer ([^\r]+)"
    rb"|(content-length:|transfer-encoding:|upgrade:|authorization:[ \t]*basic [^\r]+))",
    re.IGNORECASE,
)
_PLAIN_READING = re.compile(
    rb"POST %b HTTP/1\.(?:1|(0))\r\n(?i:(?:"
    rb"(?(3)(?!))authorization: ?(?:bearer|(basic)) ([!-~]{1,200}+)"  # `(?(3)(?!))` refuses a second one.
    rb"|(?(4)(?!))content-length: ?(\d{1,4}+)"
    rb"|connection: ?(close)"
    rb"|(?!authorization|content-length|connection:.*close|expect|transfer-encoding)"
    rb"[a-z0-9-]{1,50}+:[ -~]{0,400}+"
    rb")\r\n){1,30}\r\n" % PATH.encode()
)
"""The head of a reading that is within every limit, and asks nothing more of HTTP than an answer."""
_UPGRADE = re.compile(rb"\r\nupgrade:[^\r]*", re.IGNORECASE)
_HEAD_TOO_LARGE = f"A request may have {limits.HEADERS} headers, in {limits.HEAD_BYTES // 1024} KiB."


class LimitedProtocol(HttpToolsProtocol):
    """Hands uvicorn one request at a time, and an anonymous one only in its turn.

    The app finds the holder of the token in its scope as `caller`, and the body's declared length as
    `content_length`. A known node's plain reading skips uvicorn and ASGI, which saves 18 % of its processor
    time (47 µs against 57). Its answer leaves in one packet, for boards that read only once.
    """

    def __init__(self, table: ConnectionTable, app: Application, **options: Any) -> None:
        super().__init__(**options)
        self._table, self._identify, self._take = table, app.identify, app.readings.take
        self._sender: Node | None = None
        """The node whose plain reading is arriving or being answered."""
        self._last_request = False
        self._unread = b""
        self._request_left = self._content_length = 0
        self._caller: object = None
        self._trusted = self._answering = self._starting = self._chunked = False
        self._read_by: float = table.now + limits.HEAD_S
        self._write_by = inf

    @property
    def is_idle(self) -> bool:
        return self._trusted and not (self._answering or self._request_left or self._unread)

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.address = self.client[0] if self.client else ""
        self._table.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._table.remove(self)
        self._unread = b""
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if not self._request_left:
            if not self._unread:
                data = data.lstrip(b"\r\n")  # Some boards end a body with a line break that they don't count.
                if not data:
                    return
                self._read_by = self._table.now + limits.HEAD_S
            self._unread += data
            if self._answering:
                self.flow.pause_reading()
                self._note_buffered()
                return
            if not (self._expect_reading() or self._check_head()):
                return
        else:
            self._unread += data
        if self._sender:
            self._take_reading(self._sender)
        elif self._caller:
            self._parse()
        elif self._unread:
            self.flow.pause_reading()
            self._table.queue(self)
            self._note_buffered()

    def take_turn(self) -> None:
        if not self.transport.is_closing():
            self.flow.resume_reading()
            self._parse()
            self._note_buffered()

    def on_response_complete(self) -> None:
        """Move on to the next request, without the timer that uvicorn would set for each."""
        self._answering = False
        if self.cycle and self.cycle.body:
            self.cycle.body.clear()
        if self.transport.is_closing():
            return
        if self.flow.read_paused:
            self.flow.resume_reading()
        if not self._request_left:
            self._await_request()

    def shutdown(self) -> None:
        if self._sender:
            self._last_request = True
        else:
            super().shutdown()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._write_by = self._table.now + limits.UNREAD_ANSWER_S
        self.loop.call_soon(self._note_buffered)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._write_by = inf
        self.loop.call_soon(self._note_buffered)

    def check_deadlines(self) -> None:
        now = self._table.now
        if now > self._write_by:
            self.drop()
        elif self.transport.is_closing():
            self._write_by = min(self._write_by, now + limits.UNREAD_ANSWER_S)
        elif now > self._read_by:
            if self._request_left or (self._unread and not self._answering):
                self._refuse(408, "The request took too long to arrive.")
            elif not self._answering:
                self.transport.close()

    def drop(self) -> None:
        self._table.remove(self)
        self._unread = b""
        self.transport.abort()

    def _expect_reading(self) -> bool:
        """True if the head is that of a known node's plain reading. Notes the node and the length."""
        head = _PLAIN_READING.match(self._unread)
        if not head or self.flow.write_paused:
            return False
        is_1_0, basic, token, digits, close = head.groups()
        if not (token and digits) or (length := int(digits)) > BULK_BYTES:
            return False
        if type(node := self._identify(basic_password(token) if basic else token)) is not Node:
            return False
        self._sender, self._last_request = node, bool(close or is_1_0)
        self._begin(node, head.end(), length)
        return True

    def _take_reading(self, sender: Node) -> None:
        unread, end = self._unread, self._request_left
        if len(unread) >= end:
            self._unread, self._request_left, self._answering = unread[end:].lstrip(b"\r\n"), 0, True
            self._take(sender, unread[end - self._content_length : end], self._answer_reading)

    def _answer_reading(self, status: int, body: bytes) -> None:
        self._sender = None
        self._write(status, body, close=self._last_request)
        self.on_response_complete()

    def _check_head(self) -> bool:
        """True once a whole head is here and within the limits. Notes its caller and the request's length."""
        unread = self._unread
        end = unread.find(b"\r\n\r\n", 0, limits.HEAD_BYTES)
        if end < 0:
            if len(unread) >= limits.HEAD_BYTES:
                self._refuse(431, _HEAD_TOO_LARGE)
            elif b"\n\n" in unread or not unread[:1].isalpha():
                self._refuse(400, "This port speaks plain HTTP, in lines that end with CR LF.")
            else:
                self._note_buffered()
            return False
        if end > 2 * limits.HEADERS and unread.count(b"\n", 0, end) > limits.HEADERS:
            self._refuse(431, _HEAD_TOO_LARGE)
            return False

        length, token, password, rewrite = 0, b"", b"", False
        for digits, bearer, other in _FIELDS.findall(unread, 0, end):
            if digits:
                length = int(digits)
            elif bearer:
                token = token or bearer.strip()
            elif other[:1] in b"Aa":
                password = password or basic_password(other.split()[-1])
            elif other.lower() == b"content-length:":
                self._refuse(400, "Content-Length must be a number of bytes.")
                return False
            else:
                rewrite = True
                self._chunked |= other.lower() == b"transfer-encoding:"
        caller = self._identify(token) if token else None
        if password and not token and isinstance(holder := self._identify(password), Node):
            caller = holder  # Never the admin: a browser resends a Basic password unasked.
        most = 0
        if rewrite:
            # The parser would take the body after an offer to upgrade for another protocol's data.
            head = _UPGRADE.sub(b"", unread[:end])
            if self._chunked:  # Only the parser knows where it ends, so no request may follow it.
                head += b"\r\nConnection: close"
                most = limits.CHUNKED_BYTES if caller else limits.ANONYMOUS_CHUNKED_BYTES
            self._unread, end = head + unread[end:], len(head)
        self._begin(caller, end + 4, length)
        if most:
            self._request_left = end + 4 + most
        return True

    def _begin(self, caller: object, head_length: int, content_length: int) -> None:
        self._caller, self._content_length, self._starting = caller, content_length, True
        self._request_left = head_length + content_length
        self._read_by = self._table.now + (limits.BODY_S if caller else limits.ANONYMOUS_BODY_S)
        if caller and not self._trusted:
            self._trusted = True
            self._table.trust(self)
            self._table.note_buffered(self, 0)

    def _parse(self) -> None:
        data, left = self._unread, self._request_left
        if len(data) > left:
            data, self._unread = data[:left], data[left:].lstrip(b"\r\n")
        else:
            self._unread = b""
        self._request_left = left - len(data)
        previous, valid = self.cycle, True
        try:
            self.parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            valid = False
        if self.cycle is not previous:
            self._starting, self._answering = False, True
            scope: Any = self.scope
            scope["caller"], scope["content_length"] = self._caller, self._content_length
        if not valid or self._starting:
            self._refuse(400, "This is not a valid HTTP/1.1 request.")
        elif self._chunked:
            if not self.cycle.more_body:
                self._request_left = 0
            elif not self._request_left or len(self.headers) > 2 * limits.HEADERS:
                self._refuse(413, "The chunked body is too large.")
        elif not self._answering and not self._request_left:
            self._await_request()

    def _await_request(self) -> None:
        self._read_by = self._table.now + limits.IDLE_S
        if self._unread:
            sent_early, self._unread = self._unread, b""
            self._table.note_buffered(self, 0)
            self.data_received(sent_early)

    def _note_buffered(self) -> None:
        if not self.transport.is_closing():
            size = len(self._unread) + self.flow.write_paused * limits.UNREAD_ANSWER_BYTES
            self._table.note_buffered(self, 0 if self._trusted and self._caller else size)

    def _refuse(self, status: int, detail: str) -> None:
        begun = self._request_left and not self._starting
        if not ((begun or self._answering) and self.cycle.response_started):
            self._write(status, msgspec.json.encode({"detail": detail}), close=True)
        self._unread = b""
        self.transport.close()

    def _write(self, status: int, body: bytes, close: bool) -> None:
        if self.transport.is_closing():
            return
        head = STATUS_LINE[status]
        for header in self.server_state.default_headers:
            head += b"%b: %b\r\n" % header
        for name, value in extra_headers(status).items() if status != 200 else ():
            head += f"{name}: {value}\r\n".encode()
        if close:
            head += b"connection: close\r\n"
        self.transport.write(
            b"%bcontent-type: application/json\r\ncontent-length: %d\r\n\r\n%b" % (head, len(body), body)
        )
        if close:
            self.transport.close()
