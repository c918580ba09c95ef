"""Reads the homes of a SQLite file that cannot be migrated, as on a full disk, so that they are guarded."""

import msgspec
from sqlalchemy import Connection, create_engine

from app.storage import loading, models
from app.storage.database import Database
from app.storage.journal import Journal
from app.storage.last_known import Snapshot, decode_home, encode_home
from app.storage.migrate import upgrade

_HISTORY = ("readings", "arrivals", "summaries", "events")
_ONLY = {"incidents": "closed_at IS NULL", "deliveries": "NOT finished"}


def read(database: Database) -> Snapshot:
    """Migrate a copy in memory, without the history. There are no homes in it if that fails too."""
    if not database.file or database.file_is_gone:
        return Snapshot()
    engine = create_engine("sqlite://", isolation_level="AUTOCOMMIT")
    try:
        with engine.connect() as connection:
            _copy(connection, str(database.file))
            upgrade(connection)
            connection.info[Journal] = Journal()
            return _snapshot(connection)
    except Exception:  # A damaged file can raise anything, and the caller already has its cause.
        return Snapshot()
    finally:
        engine.dispose()


def _copy(connection: Connection, file: str) -> None:
    run = connection.exec_driver_sql
    run("ATTACH ? AS old", (file,))
    schema = "SELECT type, name, sql FROM old.sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY type DESC"
    for kind, name, definition in run(schema).all():
        run(definition)
        if kind == "table" and name not in _HISTORY:
            run(f'INSERT INTO main."{name}" SELECT * FROM old."{name}" WHERE {_ONLY.get(name, "true")}')
    run("DETACH old")


def _snapshot(connection: Connection) -> Snapshot:
    found, snapshot = loading.read_everything(connection), Snapshot(clock=loading.read_clock(connection))
    states = {node_id: state for node_id, _, state in found.states}
    for home in found.changed:
        ours = {node_id: states[node_id] for node_id in home.nodes if node_id in states}
        snapshot.homes[home.id] = decode_home(encode_home(home), msgspec.msgpack.encode(ours))
    for kind, used in models.in_use(connection).items():
        snapshot.models[kind] = used, models.content(connection, used)
    return snapshot
