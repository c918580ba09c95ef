"""Reads lists a page at a time. A cursor is a key, not an offset, so a late page costs no more."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, FromClause, RowMapping, literal, select


def page(
    connection: Connection,
    table: FromClause,
    where: Sequence[ColumnElement[bool]],
    limit: int,
    cursor: int | None = None,
    newest_first: bool = False,
) -> tuple[Sequence[RowMapping], int | None]:
    key: ColumnElement[Any] = table.c.seq if "seq" in table.c else table.c.id
    query = select(table).where(*where).order_by(key.desc() if newest_first else key).limit(limit + 1)
    if cursor is not None:
        bound = literal(cursor, BigInteger)
        query = query.where(key < bound if newest_first else key > bound)
    rows = connection.execute(query).mappings().all()
    return rows[:limit], rows[limit - 1][key] if len(rows) > limit else None
