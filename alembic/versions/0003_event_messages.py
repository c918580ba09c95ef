"""An event's code and parameters, as JSON. Earlier events keep their sentence alone."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("events", sa.Column("message", sa.Text()))
