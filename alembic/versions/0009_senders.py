"""When a replica last had Twilio, or the broker."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "senders",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("seen_at", sa.Double(), nullable=False),
    )
