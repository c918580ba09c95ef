"""One HTTP connection. It checks each request's head against the limits before uvicorn parses it."""

import asyncio
import re
from collections.abc import Callable
from math import inf
from typing import Any, cast

import msgspec
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from app.api import limits
from app.api.connections import ConnectionTable

_FIELDS = re.compile(rb"\n(authorization|content-length|transfer-encoding|upgrade):([^\r]*)")
_UPGRADE = re.compile(rb"\r\nupgrade:[^\r]*", re.IGNORECASE)
_HEAD_TOO_LARGE = f"A request may have {limits.HEADERS} headers, in {limits.HEAD_BYTES // 1024} KiB."


class LimitedProtocol(HttpToolsProtocol):
    """uvicorn is given one request at a time, and an anonymous one only in its turn.

    `identify` gives the holder of a token, or None. The app finds that in its scope as `caller`, and the
    body's declared length as `content_length`.
    """

    def __init__(self, table: ConnectionTable, identify: Callable[[bytes], object], **options: Any) -> None:
        super().__init__(**options)
        self._table, self._identify = table, identify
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
        self._socket, self.address = transport, self.client[0] if self.client else ""
        self.transport = cast(asyncio.Transport, _Joining(transport, self.loop))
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
            if not self._check_head():
                return
        else:
            self._unread += data
        if self._caller:
            self._parse()
        elif self._unread:
            self.flow.pause_reading()
            self._table.queue(self)
            self._note_buffered()

    def take_turn(self) -> None:
        if not self._socket.is_closing():
            self.flow.resume_reading()
            self._parse()
            self._note_buffered()

    def on_response_complete(self) -> None:
        """In place of uvicorn's, which sets a timer for every request."""
        self._answering = False
        self.cycle.body = bytearray()
        if self.transport.is_closing():
            self._write_by = self._table.now + limits.UNREAD_ANSWER_S
            return
        self.flow.resume_reading()
        if not self._request_left:
            self._await_request()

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
        elif self._socket.is_closing():
            self._write_by = min(self._write_by, now + limits.UNREAD_ANSWER_S)
        elif now > self._read_by:
            if self._request_left or (self._unread and not self._answering):
                self._refuse(408, "The request took too long to arrive.")
            elif not self._answering:
                self.transport.close()

    def drop(self) -> None:
        self._table.remove(self)
        self._unread = b""
        self._socket.abort()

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
        head = unread[:end]
        if head.count(b"\n") > limits.HEADERS:
            self._refuse(431, _HEAD_TOO_LARGE)
            return False

        length, caller, rewrite = 0, None, False
        for field in _FIELDS.finditer(head.lower()):
            name, value = field.groups()
            if name == b"content-length":
                value = value.strip()
                if len(value) > 18 or not value.isdigit():
                    self._refuse(400, "Content-Length must be a number of bytes.")
                    return False
                length = int(value)
            elif name == b"authorization":
                value = head[field.start(2) : field.end()].lstrip()
                if value[:7].lower() == b"bearer ":
                    caller = self._identify(value[7:].strip())
            else:
                rewrite = True
                self._chunked |= name == b"transfer-encoding"
        self._caller, self._content_length, self._starting = caller, length, True
        if rewrite:
            # The parser would take the body after an offer to upgrade for another protocol's data.
            head = _UPGRADE.sub(b"", head)
            if self._chunked:  # Only the parser knows where it ends, so no request may follow it.
                head += b"\r\nConnection: close"
                length = limits.CHUNKED_BYTES if caller else limits.ANONYMOUS_CHUNKED_BYTES
            self._unread, end = head + unread[end:], len(head)
        self._request_left = end + 4 + length
        self._read_by = self._table.now + (limits.BODY_S if caller else limits.ANONYMOUS_BODY_S)
        if caller and not self._trusted:
            self._trusted = True
            self._table.trust(self)
            self._table.note_buffered(self, 0)
        return True

    def _parse(self) -> None:
        left = self._request_left
        data, self._unread = self._unread[:left], self._unread[left:].lstrip(b"\r\n")
        self._request_left = left - len(data)
        super().data_received(data)
        if self._starting:
            self._starting, self._answering = False, True
            if self.scope:
                self.scope.update(caller=self._caller, content_length=self._content_length)  # type: ignore[call-arg]
        if self._chunked and not self._socket.is_closing():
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
        if not self._socket.is_closing():
            size = len(self._unread) + self.flow.write_paused * limits.UNREAD_ANSWER_BYTES
            self._table.note_buffered(self, 0 if self._trusted and self._caller else size)

    def _refuse(self, status: int, detail: str) -> None:
        begun = self._request_left and not self._starting
        if not ((begun or self._answering) and self.cycle.response_started):
            body = msgspec.json.encode({"detail": detail})
            head = b"content-type: application/json\r\ncontent-length: %d\r\nconnection: close\r\n\r\n"
            self.transport.write(STATUS_LINE[status] + head % len(body) + body)
        self._unread = b""
        self.transport.close()


class _Joining:
    """Joins what is written in one turn of the event loop, so that an answer leaves in one packet.

    It has as much of a transport as uvicorn uses.
    """

    __slots__ = ("_call_soon", "_transport", "_unsent", "is_closing")

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport, self._call_soon, self.is_closing = transport, loop.call_soon, transport.is_closing
        self._unsent = b""

    def write(self, data: bytes) -> None:
        if not self._unsent:
            self._call_soon(self._flush)
        self._unsent += data

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        unsent, self._unsent = self._unsent, b""
        if not self.is_closing():
            self._transport.write(unsent)
