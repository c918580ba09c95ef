"""Sleeps until the next of the homes' timers is out."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from app.clock import Clock
from app.incidents.home import Home

SHORTEST_SLEEP_S, LONGEST_SLEEP_S = 0.02, 1.0
"""The clock may jump, so it is read again now and then."""
SWEEP_ANYWAY_AFTER_S = 5.0
"""A sweep also shows that the commit loop is running."""


class SweepTimer:
    def __init__(self, clock: Clock) -> None:
        self._clock, self._until = clock, 0.0
        self._sooner = asyncio.Event()

    async def sleep(self, due: float, swept_at: float) -> bool:
        """Sleep some of the way to `due`. False if it is time to sweep instead."""
        self._until = min(due, swept_at + SWEEP_ANYWAY_AFTER_S)
        if (left := self._until - self._clock.now().monotonic) <= 0:
            return False
        self._sooner.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(min(max(left, SHORTEST_SLEEP_S), LONGEST_SLEEP_S)):
                await self._sooner.wait()
        return True

    def wake_for(self, homes: Iterable[Home]) -> None:
        """End the sleep if one of these has set an earlier timer."""
        for home in homes:
            if home.due is not None and home.due < self._until:
                self._sooner.set()
