"""Reads what followed a home's alarms: their marks, and the resets of its actions."""

import msgspec
from sqlalchemy import Connection, select

from app.domain.delivery import Delivery
from app.storage.tables import deliveries, incidents


def labels(connection: Connection, home_id: int) -> dict[str, str]:
    """Give the label of each marked incident, by its id."""
    marked = select(incidents.c.id, incidents.c.label).where(
        incidents.c.home_id == home_id, incidents.c.label.is_not(None)
    )
    return {row.id: row.label for row in connection.execute(marked)}


def resets(connection: Connection, home_id: int, since: float, until: float) -> list[Delivery]:
    """List the orders to reset that were given in a period, both ends included."""
    query = select(deliveries.c.state).where(
        deliveries.c.home_id == home_id,
        deliveries.c.at.between(since, until),
        deliveries.c.state.contains('"purpose":"reset"'),
    )
    return [msgspec.json.decode(state, type=Delivery) for state in connection.scalars(query)]
