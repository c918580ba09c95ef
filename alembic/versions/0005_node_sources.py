"""Where a node's values come from, beside MQTT."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("nodes", sa.Column("mapping", sa.JSON(none_as_null=True)))
    op.add_column("nodes", sa.Column("home_assistant", sa.JSON(none_as_null=True)))
    op.add_column("nodes", sa.Column("on_change", sa.Boolean()))
