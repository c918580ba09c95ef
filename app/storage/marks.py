"""Stores what people say an incident really was."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select, update

from app.storage.tables import incidents


def put(connection: Connection, incident_id: str, label: str | None) -> None:
    connection.execute(update(incidents).where(incidents.c.id == incident_id).values(label=label))


def marked(connection: Connection, home_id: int | None) -> Sequence[Row[Any, Any]]:
    """List the label and the state of each marked incident."""
    query = select(incidents.c.label, incidents.c.state).where(incidents.c.label.is_not(None))
    if home_id is not None:
        query = query.where(incidents.c.home_id == home_id)
    return connection.execute(query.order_by(incidents.c.seq)).all()
