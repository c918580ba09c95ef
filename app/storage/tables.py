"""The schema. A change here needs a migration in `alembic/versions`."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    true,
)

from app.domain.sensors import COLUMNS, MEASURED

metadata = MetaData()


def _owned(name: str, *columns: Any) -> Table:
    """Part of a home's set-up. Ids are never used twice, so old records cannot point at a new thing."""
    return Table(
        name,
        metadata,
        Column("id", Integer, primary_key=True),
        Column("home_id", ForeignKey("homes.id", ondelete="CASCADE"), nullable=False, index=True),
        Column("name", Text, nullable=False),
        *columns,
        sqlite_autoincrement=True,
    )


def _history(name: str, *columns: Any) -> Table:
    """Part of a home's history. `id` is made in memory; `seq` gives the order, whatever the clock did."""
    return Table(
        name,
        metadata,
        Column("seq", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
        Column("id", Text, nullable=False, unique=True),
        Column("home_id", ForeignKey("homes.id", ondelete="CASCADE"), nullable=False),
        *columns,
        Index(f"ix_{name}_home", "home_id", "seq"),
    )


clock = Table(
    "clock",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("steady", Double, nullable=False),
    Column("wall", Double, nullable=False),
)

senders = Table(
    "senders",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seen_at", Double, nullable=False),
)

models = Table(
    "models",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("adopted_at", Double, nullable=False),
    Column("rolled_back_at", Double),
    Column("comparison", JSON, nullable=False),
)

model_files = Table(
    "model_files",
    metadata,
    Column("model_id", ForeignKey("models.id"), primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

homes = Table(
    "homes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("escalate_after_s", Double, nullable=False),
    Column("version", BigInteger, nullable=False, server_default="0"),
    Column("due", Double, index=True),
    Column("memory", Text, nullable=False, server_default="{}"),
    Column("sign_in_hash", Text),
    Column("address", Text),
    Column("time_zone", Text),
    Column("remind_after_days", Integer, server_default="30"),
    Column("sound_check", JSON(none_as_null=True)),
    sqlite_autoincrement=True,
)

nodes = _owned(
    "nodes",
    Column("token_hash", Text, nullable=False, unique=True),
    Column("units", JSON, nullable=False),
    Column("warmup_s", Double, nullable=False),
    Column("offline_after_s", Double),
    Column("calibration", JSON, nullable=False, server_default="{}"),
    Column("mqtt", JSON(none_as_null=True)),
    Column("mapping", JSON(none_as_null=True)),
    Column("home_assistant", JSON(none_as_null=True)),
    Column("on_change", Boolean),
    Column("heat_limit", Double),
    Column("model", Text),
    Column("sensitivity", Text, nullable=False, server_default="normal"),
    Column("kind", Text, nullable=False, server_default="room"),
    *(Column(name, Double) for name in ("rated_current", "nominal_voltage", "leakage_limit", "cable_limit")),
)

contacts = _owned(
    "contacts",
    Column("phone", Text),
    Column("apprise_url", Text),
    Column("tier", Integer, nullable=False),
    Column("warnings", Boolean, nullable=False),
    Column("troubles", Boolean, nullable=False),
    Column("language", Text, nullable=False, server_default="en"),
    Column("can_hush", Boolean, nullable=False, server_default=true()),
)

sirens = _owned(
    "sirens",
    Column("url", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("preset", Text, nullable=False, server_default="webhook"),
    Column("options", JSON, nullable=False, server_default="{}"),
)

actions = _owned(
    "actions",
    *(Column(name, Text, nullable=False) for name in ("url", "secret", "preset")),
    Column("options", JSON, nullable=False),
    Column("hazards", JSON, nullable=False),
    Column("switch", Text, nullable=False),
    Column("auto_reset", Boolean, nullable=False),
)

# The next four have no foreign key. Removing a node must not hold up the writer while a million rows
# go, so they are filed as usual and then pruned in small steps.
node_states = Table(
    "node_states",
    metadata,
    Column("node_id", Integer, primary_key=True, autoincrement=False),
    Column("readings", BigInteger, nullable=False),
    Column("summarised", BigInteger, nullable=False, server_default="0"),
    Column("state", LargeBinary, nullable=False),
)

readings = Table(
    "readings",
    metadata,
    Column("node_id", Integer, primary_key=True),
    Column("seq", BigInteger, primary_key=True),
    Column("node_time", Double),
    *(Column(column, Double if name in MEASURED else Boolean) for name, column in COLUMNS.items()),
    Column("time", Double, nullable=False),
    Column("received_at", Double, nullable=False),
    Column("state", Text, nullable=False),
    Column("fire_probability", Double, nullable=False),
    sqlite_with_rowid=False,
)

journal = Table(
    "journal",
    metadata,
    Column("slot", Integer, primary_key=True, autoincrement=False),
    Column("serial", BigInteger, nullable=False),
    Column("record", LargeBinary, nullable=False),
)

summaries = Table(
    "summaries",
    metadata,
    Column("node_id", Integer, primary_key=True),
    Column("seq", BigInteger, primary_key=True),
    Column("time", Double, nullable=False),
    Column("received_at", Double, nullable=False),
    Column("count", Integer, nullable=False),
    *(Column(f"{sensor}_{measure}", Double) for sensor in MEASURED for measure in ("mean", "max")),
    sqlite_with_rowid=False,
)

incidents = _history(
    "incidents",
    Column("opened_at", Double, nullable=False),
    Column("closed_at", Double),
    Column("label", Text),
    Column("state", Text, nullable=False),
)

deliveries = _history(
    "deliveries",
    Column("incident_id", Text),
    Column("at", Double, nullable=False),
    Column("finished", Boolean, nullable=False),
    Column("state", Text, nullable=False),
    Index("ix_deliveries_incident", "incident_id", "seq"),
    Index("ix_deliveries_unfinished", "finished", "home_id"),
)

events = _history(
    "events",
    Column("incident_id", Text),
    Column("delivery_id", Text),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("message", Text),
    Index("ix_events_incident", "incident_id", "seq"),
    Index("ix_events_at", "home_id", "at"),
)
