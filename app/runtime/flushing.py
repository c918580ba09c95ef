"""Moves what crowded commits have left waiting to where it belongs."""

import asyncio

from app.runtime.store import Store
from app.storage import arrivals


async def flush_readings(store: Store, pause_s: float = 0) -> None:
    for partition in await store.read(arrivals.waiting_partitions):
        await store.write(arrivals.flush_partition, partition)
        await asyncio.sleep(pause_s)


async def flush_states(store: Store) -> None:
    if await store.read(arrivals.any_states_wait):
        await store.write(arrivals.flush_states)
