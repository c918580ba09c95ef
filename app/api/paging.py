"""Pages through lists: `limit` and `cursor` in, `items` and `next` out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, FromClause, RowMapping, Table

from app.runtime.service import Service
from app.storage import pages, setup
from app.web.dependencies import Running

T = TypeVar("T")


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="The `cursor` of the next page, if there is one", examples=[None])


@dataclass(frozen=True)
class Pager:
    service: Service
    limit: int
    cursor: int | None

    async def of(
        self,
        table: FromClause,
        show: Callable[[RowMapping], T],
        *where: ColumnElement[bool],
        owner: tuple[Table, ColumnElement[Any], int | str] | None = None,
        newest_first: bool = False,
    ) -> Page[T]:
        """Read a page. With an `owner` (its table, the column pointing at it, its id), its rows or a 404."""

        def read(connection: Connection) -> Page[T]:
            conditions = list(where)
            if owner:
                setup.get(connection, owner[0], owner[2])
                conditions.append(owner[1] == owner[2])
            rows, after = pages.page(connection, table, conditions, self.limit, self.cursor, newest_first)
            return Page(items=[show(row) for row in rows], next=None if after is None else str(after))

        return await self.service.store.read(read)


async def _pager(
    service: Running,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    cursor: Annotated[str | None, Query(pattern=r"^[0-9]{1,18}$", description="A page's `next`")] = None,
) -> Pager:
    return Pager(service, limit, int(cursor) if cursor else None)


Paging = Annotated[Pager, Depends(_pager)]
