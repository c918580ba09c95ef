"""The table of open connections: which one is dropped when it is full, and whose turn it is.

A request is anonymous if it has no valid token, and a connection is until it has shown one.
"""

import asyncio
from functools import cached_property
from typing import Protocol

from app.api import limits


class Connection(Protocol):
    address: str

    @property
    def is_idle(self) -> bool: ...

    def take_turn(self) -> None: ...

    def check_deadlines(self) -> None: ...

    def drop(self) -> None:
        """Close at once, and leave the table."""


class _ByAddress:
    """Connections in order of arrival from each address, so that one machine cannot crowd out another."""

    def __init__(self) -> None:
        self._groups: dict[str, dict[Connection, None]] = {}
        self.count = 0

    def add(self, connection: Connection) -> None:
        group = self._groups.setdefault(connection.address, {})
        self.count += connection not in group
        group[connection] = None

    def discard(self, connection: Connection) -> None:
        group = self._groups.get(connection.address, {})
        if connection in group:
            self.count -= 1
            del group[connection]
            if not group:
                del self._groups[connection.address]

    def oldest_of_the_busiest(self) -> Connection:
        busiest = max(self._groups.values(), key=len)
        return next(iter(busiest))

    def pop_round_robin(self) -> Connection:
        address = next(iter(self._groups))
        group = self._groups[address] = self._groups.pop(address)
        connection = next(iter(group))
        self.discard(connection)
        return connection


class ConnectionTable:
    def __init__(self) -> None:
        self.now = 0
        """Seconds, counted by `tick`. So a server that was held up does not blame its clients."""
        self._open: dict[Connection, None] = {}
        self._anonymous, self._waiting = _ByAddress(), _ByAddress()
        self._buffered: dict[Connection, int] = {}
        self._buffered_bytes = 0
        self._ticking = self._taking_turns = False

    @cached_property
    def capacity(self) -> int:
        """Return the table's size, read at the first connection, after `serve` has raised its file limit."""
        return limits.most_connections()

    def add(self, connection: Connection) -> None:
        """Add a connection. Room is always made, since it may be a node with a fire to report."""
        if len(self._open) >= self.capacity or self._anonymous.count >= limits.ANONYMOUS_CONNECTIONS:
            self._least_needed().drop()
        self._open[connection] = None
        self._anonymous.add(connection)
        if not self._ticking:
            self._keep_ticking()

    def trust(self, connection: Connection) -> None:
        self._anonymous.discard(connection)

    def remove(self, connection: Connection) -> None:
        self._open.pop(connection, None)
        self._anonymous.discard(connection)
        self._waiting.discard(connection)
        self.note_buffered(connection, 0)

    def queue(self, connection: Connection) -> None:
        """Queue an anonymous request. They are parsed singly, with a pause in which alarms get through."""
        self._waiting.add(connection)
        if not self._taking_turns:
            self._taking_turns = True
            asyncio.get_running_loop().call_soon(self._give_turn)

    def note_buffered(self, connection: Connection, size: int) -> None:
        """Count an anonymous request's memory. Past their shared allowance, the largest is dropped."""
        self._buffered_bytes += size - self._buffered.pop(connection, 0)
        if size:
            self._buffered[connection] = size
            while self._buffered_bytes > limits.ANONYMOUS_BUFFER_BYTES:
                max(self._buffered, key=self._buffered.__getitem__).drop()

    def tick(self) -> None:
        self.now += 1
        for connection in list(self._open):
            connection.check_deadlines()

    def _keep_ticking(self) -> None:
        self._ticking = bool(self._open)
        if self._ticking:
            asyncio.get_running_loop().call_later(1, self._keep_ticking)
            self.tick()

    def _give_turn(self) -> None:
        self._taking_turns = bool(self._waiting.count)
        if self._taking_turns:
            asyncio.get_running_loop().call_later(limits.ANONYMOUS_TURN_S, self._give_turn)
            self._waiting.pop_round_robin().take_turn()

    def _least_needed(self) -> Connection:
        """Choose one to drop. A few anonymous ones outrank idle ones: they may be nodes about to speak."""
        if self._anonymous.count < min(self.capacity // 4, limits.ANONYMOUS_CONNECTIONS):
            for connection in self._open:
                if connection.is_idle:
                    return connection
        return self._anonymous.oldest_of_the_busiest() if self._anonymous.count else next(iter(self._open))
