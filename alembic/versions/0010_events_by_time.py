"""An index that finds a period of a home's events."""

from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_index("ix_events_at", "events", ["home_id", "at"])
