"""Keeps two kinds of time: one for timers, which never steps, and one for people to read."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Moment(NamedTuple):
    monotonic: float
    """Seconds that only run forward. Every timer uses these, so a stepping system clock moves none."""
    wall: float
    """Unix seconds, for records."""

    def to_wall(self, monotonic: float) -> float:
        return self.wall + monotonic - self.monotonic


class Clock:
    """Tells the time. Monotonic time is stored too, so it outlasts restarts and is shared by replicas."""

    def __init__(
        self, monotonic: Callable[[], float] = time.monotonic, wall: Callable[[], float] = time.time
    ) -> None:
        self.uptime = monotonic
        """This process's own seconds, which are not stored or shared."""
        self._wall = wall
        self._offset = wall() - monotonic()

    def now(self) -> Moment:
        return Moment(self.uptime() + self._offset, self._wall())

    def resume(self, last: Moment) -> None:
        """Carry on from a stored moment, counting the time since then if the system clock shows any."""
        self._offset = last.monotonic + max(0.0, self._wall() - last.wall) - self.uptime()

    def catch_up(self, monotonic: float) -> float:
        """Move forward to another replica's time, and say by how much."""
        behind = max(0.0, monotonic - self.now().monotonic)
        self._offset += behind
        return behind
