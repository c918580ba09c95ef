"""Moves what crowded commits have left waiting to where it belongs."""

import asyncio

from app.runtime.store import Store
from app.storage import arrivals


async def file_readings(store: Store, pause_s: float = 0) -> None:
    for lane in await store.read(arrivals.waiting_lanes):
        await store.write(arrivals.file_lane, lane)
        await asyncio.sleep(pause_s)


async def file_states(store: Store) -> None:
    if await store.read(arrivals.any_states_wait):
        await store.write(arrivals.file_states)
