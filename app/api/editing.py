"""Changes the set-up. Each change is in force, here and on every replica, by the time it is answered."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from sqlalchemy import RowMapping, Table

from app.clock import Moment
from app.incidents import outbox, outputs
from app.incidents.home import Home
from app.runtime.service import Service
from app.storage import setup, tables


async def get(service: Service, table: Table, item_id: int | str) -> RowMapping:
    return await service.store.read(setup.get, table, item_id)


async def create(service: Service, table: Table, **values: Any) -> RowMapping:
    return await _in_force(service, table, await service.store.write(setup.create, table, values))


async def change(service: Service, table: Table, item_id: int, **values: Any) -> RowMapping:
    return await _in_force(service, table, await service.store.write(setup.change, table, item_id, values))


async def remove(
    service: Service, table: Table, item_id: int, check: Callable[[Home], None] = lambda home: None
) -> None:
    """Remove an item, unless `check` refuses it given the home as it stands in the same transaction."""
    home_id = setup.home_id(await get(service, table, item_id))
    delete = partial(setup.remove, table=table, item_id=item_id)
    await _in_force(service, table, await service.commit_loop.write_checked(home_id, check, delete))


async def _in_force(service: Service, table: Table, row: RowMapping) -> RowMapping:
    with suppress(setup.NotFoundError):
        await service.commit_loop.run(setup.home_id(row), follow_edit, table)
    return row


def follow_edit(home: Home, table: Table, now: Moment) -> None:
    if table is tables.sirens:
        outbox.release_outputs(home, now)
        outputs.repeat_on(home, now)
