"""Something to do to one home."""

import asyncio
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from app.clock import Moment
from app.incidents.home import Home
from app.storage.loading import Recalled


class Job(Struct):
    home_id: int
    action: Callable[[Home, Moment], Any]
    done: asyncio.Future[tuple[Any, bool]]
    """Gets the action's result, and whether that is stored."""
    node_id: int | None = None
    """The one node whose state the action needs."""
    every_node: bool = False
    size: int = 1
    stamps: tuple[float, float] | None = None
    """If the node may have sent this span of stamps before, what is stored of it goes into `recalled`."""
    recalled: Recalled = []
    result: Any = None

    def finish(self, stored: bool) -> None:
        if not self.done.done():
            self.done.set_result((self.result, stored))

    def fail(self, error: Exception) -> None:
        """If nobody awaits the job, asyncio logs the error."""
        if not self.done.done():
            self.done.set_exception(error)
