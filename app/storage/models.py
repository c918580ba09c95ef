"""Stores retrained models. Of each kind, the latest that has not been rolled back is in use."""

from typing import Any

from sqlalchemy import Connection, func, insert, select, update

from app.storage.tables import model_files, models


def in_use(connection: Connection) -> dict[str, int]:
    latest = select(models.c.kind, func.max(models.c.id)).where(models.c.rolled_back_at.is_(None))
    return dict(connection.execute(latest.group_by(models.c.kind)).all())


def content(connection: Connection, model_id: int) -> bytes:
    query = select(model_files.c.content).where(model_files.c.model_id == model_id)
    return bytes(connection.execute(query).scalar_one())


def adopt(connection: Connection, file: bytes, values: dict[str, Any]) -> int:
    model_id: int = connection.execute(insert(models).values(values).returning(models.c.id)).scalar_one()
    connection.execute(insert(model_files).values(model_id=model_id, content=file))
    return model_id


def roll_back(connection: Connection, kind: str, now: float) -> int | None:
    """Take the latest model out of use and return its id, or None if the shipped one was in use."""
    model_id = in_use(connection).get(kind)
    connection.execute(update(models).where(models.c.id == model_id).values(rolled_back_at=now))
    return model_id
