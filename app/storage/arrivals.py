"""Shows SQL the readings that wait in SQLite's journal, beside those that are filed.

Each reading connection has a table in memory, `arrivals`, which is filled just before a query that needs it.
"""

from typing import Any

from sqlalchemy import Column, Connection, MetaData, Subquery, Table, func, select, union_all
from sqlalchemy.schema import CreateTable

from app.storage import bulk
from app.storage.journal import Journal
from app.storage.tables import node_states, readings

_arrivals = Table(
    "arrivals",
    MetaData(),
    *(Column(column.name, column.type, primary_key=column.primary_key) for column in readings.c),
    schema="memory",
    sqlite_with_rowid=False,
)


class _WantedNode(int):
    """A node's id, as the parameter of a query that needs its arrivals."""


def readings_of(node_id: int, on_sqlite: bool) -> Subquery:
    """All of a node's readings, filed or not, for a reading connection."""
    filed = select(readings).where(readings.c.node_id == node_id)
    if not on_sqlite:
        return filed.subquery()
    # They may be filed between the filling and the query, and must not then appear twice.
    filed_count = select(node_states.c.readings).where(node_states.c.node_id == node_id).scalar_subquery()
    waiting = select(_arrivals).where(
        _arrivals.c.node_id == _WantedNode(node_id), _arrivals.c.seq > func.coalesce(filed_count, 0)
    )
    return union_all(filed, waiting).subquery()


def fill(connection: Connection, _cursor: object, _statement: str, parameters: Any, *_: object) -> None:
    """Fill `arrivals` for the statement that is about to run."""
    if not (node_ids := {int(each) for each in parameters if isinstance(each, _WantedNode)}):
        return
    driver: Any = connection.connection.driver_connection
    changes = connection.info[Journal].changes(driver, node_ids)
    if connection.info.get(_arrivals) == changes:
        return
    driver.execute("PRAGMA query_only=OFF")
    try:
        if _arrivals not in connection.info:
            driver.execute("ATTACH ':memory:' AS memory")
            driver.execute(str(CreateTable(_arrivals).compile(connection)))
        connection.info[_arrivals] = None
        driver.execute("DELETE FROM memory.arrivals")
        bulk.insert_readings(driver, "memory.arrivals", changes)
        connection.info[_arrivals] = changes
    finally:
        driver.execute("PRAGMA query_only=ON")
