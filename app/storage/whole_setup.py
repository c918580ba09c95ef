"""Reads and edits the set-up of many homes in a few statements, since alarms wait for the writer."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Table, bindparam, delete, insert, select, update

from app.storage.loading import already_read
from app.storage.saving import announce
from app.storage.tables import homes

Row = dict[str, Any]


@dataclass(eq=False)
class Edit:
    """One row as it is to be. With no `id` it is new, and with no `values` it stays as it is."""

    table: Table
    id: int | None
    home: "Edit | None" = None
    values: Row = field(default_factory=dict, repr=False)
    node: "Edit | None" = None
    """A new node, whose id belongs in this row's `options`."""
    remove: bool = False

    @property
    def home_id(self) -> int | None:
        return (self.home or self).id


def read(connection: Connection, columns: dict[Table, list[str]]) -> dict[Table, list[Row]]:
    queries = {table: select(*(table.c[name] for name in names)) for table, names in columns.items()}
    return {
        table: [
            dict(zip(columns[table], row, strict=True))
            for row in connection.execute(query.order_by(table.c.id))
        ]
        for table, query in queries.items()
    }


def lock(connection: Connection, home_ids: Iterable[int]) -> None:
    """Lock the homes, and have every process read them again before it next acts on them."""
    ids = sorted(home_ids)
    connection.execute(select(homes.c.id).where(homes.c.id.in_(ids)).order_by(homes.c.id).with_for_update())
    bump = update(homes).where(homes.c.id.in_(ids)).values(version=homes.c.version + 1, due=0)
    versions = connection.execute(bump.returning(homes.c.id, homes.c.version)).all()
    already_read(connection).homes.difference_update(ids)
    announce(connection, [f"{home} {version}" for home, version in versions])


def write(connection: Connection, tables: Iterable[Table], edits: list[Edit]) -> None:
    """Make the edits, and give each new row its id. `tables` has homes first, then nodes."""
    for table in tables:
        own = [edit for edit in edits if edit.table is table]
        for edit in own:
            if edit.node:
                edit.values["options"]["node_id"] = edit.node.id
        if gone := [edit.id for edit in own if edit.remove]:
            connection.execute(delete(table).where(table.c.id.in_(gone)))
        if changed := [edit.values | {"row": edit.id} for edit in own if edit.id and edit.values]:
            connection.execute(update(table).where(table.c.id == bindparam("row")), changed)
        if new := [edit for edit in own if edit.id is None]:
            rows = [edit.values | ({"home_id": edit.home_id} if edit.home else {}) for edit in new]
            ids = connection.scalars(insert(table).returning(table.c.id, sort_by_parameter_order=True), rows)
            for edit, new_id in zip(new, ids.all(), strict=True):
                edit.id = new_id
            if table is homes:
                lock(connection, [edit.id for edit in new if edit.id])
