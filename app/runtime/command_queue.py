"""Decides which of the waiting commands share the next commit."""

from collections import deque
from collections.abc import Callable
from typing import Any

from app.runtime.commands import Command

BATCH_SIZE = 2000
"""Readings in one commit. It bounds how long an alarm can wait behind bulk uploads."""
RESENDS_AT_ONCE = 25
"""Each costs a search of the node's stored readings."""


class CommandQueue:
    """First in, first out, but that a crowd of resends gives way. A node's own commands keep their order."""

    def __init__(self, may_be_resend: Callable[[Command[Any]], bool]) -> None:
        self.arrived: deque[Command[Any]] = deque()
        self._may_be_resend = may_be_resend
        self._put_off: dict[int | None, list[Command[Any]]] = {}
        """By node, the first to have waited first."""

    def __bool__(self) -> bool:
        return bool(self.arrived or self._put_off)

    def take_batch(self) -> list[Command[Any]]:
        batch: list[Command[Any]] = []
        size, put_off = 0, self._put_off
        crowded = bool(put_off) or len(self.arrived) > RESENDS_AT_ONCE
        while self.arrived and size < BATCH_SIZE:
            command = self.arrived.popleft()
            if crowded and command.stamps and self._may_be_resend(command):
                put_off.setdefault(command.node_id, []).append(command)
                continue
            if put_off and (earlier := put_off.pop(command.node_id, None)):
                batch += earlier
                size += sum(each.size for each in earlier)
            batch.append(command)
            size += command.size
        for _ in range(RESENDS_AT_ONCE):
            if not put_off:
                break
            node_id, waiting = next(iter(put_off.items()))
            batch.append(waiting.pop(0))
            size += batch[-1].size
            if not waiting:
                del put_off[node_id]
            if size >= BATCH_SIZE:
                break
        return batch
