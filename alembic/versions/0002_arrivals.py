"""Tables for readings and states that are not yet filed under their nodes."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    measured = (
        "node_time",
        "temperature",
        "smoke",
        "co",
        "leakage",
        "voltage",
        "current",
        "cable_temperature",
    )
    op.create_table(
        "arrivals",
        sa.Column("lane", sa.Integer(), nullable=False),
        sa.Column("node_id", sa.Integer(), nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        *(sa.Column(name, sa.Double()) for name in measured),
        sa.Column("smoke_detected", sa.Boolean()),
        sa.Column("co_detected", sa.Boolean()),
        sa.Column("time", sa.Double(), nullable=False),
        sa.Column("received_at", sa.Double(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("fire_probability", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("lane", "received_at", "node_id", "seq"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "arrived_states",
        sa.Column("seq", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("states", sa.LargeBinary(), nullable=False),
    )
