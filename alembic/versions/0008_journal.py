"""A journal takes the place of `arrivals` and `arrived_states`, whose contents are filed first."""

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name == "sqlite":  # On PostgreSQL, nothing ever waited.
        _file_states(connection)
        _file_readings(connection)
    op.drop_table("arrivals")
    op.drop_table("arrived_states")
    op.create_table(
        "journal",
        sa.Column("slot", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("serial", sa.BigInteger(), nullable=False),
        sa.Column("record", sa.LargeBinary(), nullable=False),
    )


def _file_states(connection: sa.Connection) -> None:
    commits = connection.exec_driver_sql("SELECT states FROM arrived_states ORDER BY seq").scalars()
    latest = {state[0]: tuple(state) for states in commits for state in msgspec.msgpack.decode(states)}
    for state in latest.values():
        connection.exec_driver_sql(
            "UPDATE node_states SET readings = ?2, state = ?3 WHERE node_id = ?1 AND readings < ?2", state
        )


def _file_readings(connection: sa.Connection) -> None:
    """A reading whose number another program has taken gets its node's next one."""
    run = connection.exec_driver_sql
    names = [column["name"] for column in sa.inspect(connection).get_columns("readings")]
    rest = ", ".join(f'"{name}"' for name in names if name != "seq")
    taken = run(
        "SELECT a.lane, a.received_at, node_id, seq FROM arrivals a JOIN readings r USING (node_id, seq)"
        " WHERE a.received_at <> r.received_at ORDER BY node_id, seq"
    ).all()
    run(
        f"INSERT OR IGNORE INTO readings (seq, {rest}) SELECT seq, {rest} FROM arrivals ORDER BY node_id, seq"
    )
    for key in taken:
        last = "(SELECT max(seq) FROM readings WHERE node_id = ?3)"
        run(
            f"INSERT INTO readings (seq, {rest}) SELECT {last} + 1, {rest} FROM arrivals"
            " WHERE (lane, received_at, node_id, seq) = (?1, ?2, ?3, ?4)",
            tuple(key),
        )
        run(f"UPDATE node_states SET readings = max(readings, {last}) WHERE node_id = ?3", tuple(key)[:3])
