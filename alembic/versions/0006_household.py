"""A home's address and tests, a contact's language and rights, and a hot room's limit."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for name in "address", "time_zone":
        op.add_column("homes", sa.Column(name, sa.Text()))
    op.add_column("homes", sa.Column("remind_after_days", sa.Integer(), server_default="30"))
    op.add_column("homes", sa.Column("sound_check", sa.JSON(none_as_null=True)))
    op.add_column("contacts", sa.Column("language", sa.Text(), nullable=False, server_default="en"))
    op.add_column("contacts", sa.Column("can_hush", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.add_column("nodes", sa.Column("heat_limit", sa.Double()))
