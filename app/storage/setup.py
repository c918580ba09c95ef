"""Creates, changes and removes homes, nodes, contacts, sirens and actions."""

from typing import Any

from sqlalchemy import Connection, RowMapping, Table, delete, insert, select, update

from app.storage.loading import already_read
from app.storage.saving import announce
from app.storage.tables import homes


class NotFoundError(LookupError):
    def __init__(self, table: Table, item_id: object) -> None:
        super().__init__(f"There is no {table.name.removesuffix('s')} with id {item_id}.")


def get(connection: Connection, table: Table, item_id: int | str) -> RowMapping:
    row = connection.execute(select(table).where(table.c.id == item_id)).mappings().first()
    if row is None:
        raise NotFoundError(table, item_id)
    return row


def create(connection: Connection, table: Table, values: dict[str, Any]) -> RowMapping:
    if table is not homes:
        _touch(connection, values["home_id"])
    row = connection.execute(insert(table).values(values).returning(table)).mappings().one()
    return change(connection, homes, row["id"], {}) if table is homes else row


def change(connection: Connection, table: Table, item_id: int, values: dict[str, Any]) -> RowMapping:
    _touch(connection, home_id(get(connection, table, item_id)))
    if values:
        connection.execute(update(table).where(table.c.id == item_id).values(values))
    return get(connection, table, item_id)


def remove(connection: Connection, table: Table, item_id: int) -> RowMapping:
    row = change(connection, table, item_id, {})
    connection.execute(delete(table).where(table.c.id == item_id))
    return row


def home_id(row: RowMapping) -> int:
    return int(row.get("home_id", row["id"]))


def _touch(connection: Connection, home: int) -> None:
    """Lock the home, and have every process read it again before it next acts on it."""
    bump = update(homes).where(homes.c.id == home).values(version=homes.c.version + 1, due=0)
    version = connection.scalar(bump.returning(homes.c.version))
    if version is None:
        raise NotFoundError(homes, home)
    already_read(connection).homes.discard(home)
    announce(connection, [f"{home} {version}"])
