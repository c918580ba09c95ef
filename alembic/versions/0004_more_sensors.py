"""Columns for more sensors."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in ("humidity", "pm25"):
        for table in ("readings", "arrivals"):
            op.add_column(table, sa.Column(name, sa.Double()))
        for measure in ("mean", "max"):
            op.add_column("summaries", sa.Column(f"{name}_{measure}", sa.Double()))
    for name in ("gas", "heat"):
        for table in ("readings", "arrivals"):
            op.add_column(table, sa.Column(name, sa.Boolean()))
