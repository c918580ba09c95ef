"""Numbers a node's readings past any stored ones that it has not counted, which would block all storing."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, func, select

from app.storage import bulk, loading
from app.storage.database import driver_of, journal_of
from app.storage.tables import nodes, readings

_LAST = select(func.max(readings.c.seq)).where(readings.c.node_id == bindparam("node"))


def pass_foreign_rows(connection: Connection, home_ids: Collection[int]) -> None:
    """Mend the nodes of these locked homes, and those that wait in the journal."""
    journal, driver, mended = journal_of(connection), driver_of(connection), list[bulk.NodeChange]()
    ours = connection.scalars(select(nodes.c.id).where(nodes.c.home_id.in_(home_ids)))
    stored: dict[int, bulk.NodeChange] = {node_id: (node_id, 0, b"", []) for node_id in ours}
    stored |= {state[0]: (*state, []) for state in loading.filed_states(connection, stored)}
    if journal:
        waiting = [state[0] for state in journal.states(driver)]
        stored |= {change[0]: change for change in journal.changes(driver, waiting)}
    for node_id, count, state, unfiled in stored.values():
        last = connection.scalar(_LAST, {"node": node_id}) or 0
        if last > count - len(unfiled):
            mended.append((node_id, last + len(unfiled), state, []))
    if mended and journal:
        journal.write(driver, mended, file=[change[0] for change in mended])
    elif mended:
        bulk.to_postgresql(driver, mended)
