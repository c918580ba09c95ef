"""The commands that the commit loop applies, each to one locked home."""

import asyncio
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from app.clock import Moment
from app.incidents.home import Home
from app.storage.loading import Recalled

T = TypeVar("T")


class Command(Generic[T]):
    """One change to one home. Its attributes say what must be loaded before it is applied."""

    home_id: int
    node_id: int | None = None
    """The one node whose state it needs."""
    every_node = False
    size = 1
    """How many readings it counts as in a commit."""
    stamps: tuple[float, float] | None = None
    """If the node may have sent this span of stamps before, what is stored of it goes into `recalled`."""
    recalled: Recalled
    result: T
    done: asyncio.Future[tuple[T, bool]]

    def apply(self, home: Home, now: Moment) -> T:
        """Change the home in memory, with no I/O."""
        raise NotImplementedError


class CallFunction(Command[T]):
    """Calls `function(home, *args, now)`."""

    def __init__(
        self, home_id: int, function: Callable[..., T], *args: Any, every_node: bool = False
    ) -> None:
        self.home_id, self.every_node = home_id, every_node
        self._function, self._args = function, args

    def apply(self, home: Home, now: Moment) -> T:
        return self._function(home, *self._args, now)
