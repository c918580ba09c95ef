"""Runs writes on one thread. An executor would do, but its hand-overs cost a twentieth of a full load."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class Writer:
    def __init__(self) -> None:
        self._queue: SimpleQueue[tuple[Callable[[], Any], asyncio.Future[Any]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="writer", daemon=True)
        self._thread.start()

    async def run(self, work: Callable[[], T], patience_s: float | None = None) -> T:
        """Run work on the thread. After a `TimeoutError` the work goes on, and may yet succeed."""
        loop = asyncio.get_running_loop()
        done: asyncio.Future[T] = loop.create_future()
        timer = patience_s and loop.call_later(patience_s, _settle, done, None, TimeoutError())
        self._queue.put((work, done))
        try:
            return await done
        finally:
            if timer:
                timer.cancel()

    def stop(self) -> None:
        self._queue.put(None)

    def _work(self) -> None:
        for work, done in iter(self._queue.get, None):
            result, error = None, None
            try:
                result = work()
            except Exception as raised:
                error = raised
            with suppress(RuntimeError):  # The loop has closed.
                done.get_loop().call_soon_threadsafe(_settle, done, result, error)


def _settle(done: asyncio.Future[Any], result: object, error: Exception | None) -> None:
    if done.done():
        return
    if error:
        done.set_exception(error)
    else:
        done.set_result(result)
