import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from sqlalchemy import JSON, inspect

from app.storage.database import Database, StorageError
from app.storage.migrate import SCRIPTS, migrate
from app.storage.tables import metadata

pytestmark = pytest.mark.on_both_databases


@pytest.fixture
def database(database_url, tmp_path):
    database = Database(database_url or f"sqlite:///{tmp_path}/hearthwatch.db")
    migrate(database)
    yield database
    database.close()


def differs_in_default(_context, _stored, column, stored_default, _default, wanted_default):
    """PostgreSQL cannot compare JSON values, so those go by their text. None leaves the rest to Alembic."""
    if isinstance(column.type, JSON):
        return (stored_default or "").removesuffix("::json").strip("'") != (wanted_default or "").strip("'")
    return None


def test_the_migrations_build_the_schema_that_the_code_expects(database):
    migrate(database)
    with database.reader.connect() as connection:
        options = {"compare_type": True, "compare_server_default": differs_in_default}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
        for table in metadata.sorted_tables:
            key = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert key == [column.name for column in table.primary_key]


def test_a_database_of_the_first_schema_opens_whole(database_url, tmp_path, start_server):
    database = Database(database_url or f"sqlite:///{tmp_path}/first.db")
    config = Config()
    config.set_main_option("script_location", str(SCRIPTS))
    with database.writer.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0001")
        for statement in (
            "homes (id, name, escalate_after_s) VALUES (1, 'Rose Cottage', 120)",
            "nodes (id, home_id, name, token_hash, units, warmup_s) VALUES (1, 1, 'Hall', 'x', '{}', 0)",
            "readings (node_id, seq, smoke, time, received_at, state, fire_probability)"
            " VALUES (1, 1, 0.25, 2e9, 2e9, 'clear', 0)",
        ):
            connection.exec_driver_sql(f"INSERT INTO {statement}")
    database.close()

    server = start_server(database_url=database_url or str(database.url))
    assert [reading["smoke"] for reading in server.api.items("/v1/nodes/1/readings")] == [0.25]


def test_a_database_from_a_newer_release_is_left_alone(database):
    with database.writer.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(StorageError, match="newer release"):
        migrate(database)


def test_a_commit_waits_for_the_disk(database):
    """A kill cannot show this: only a power cut could."""
    question, answer = ("PRAGMA synchronous", 2) if database.is_sqlite else ("SHOW synchronous_commit", "on")
    with database.writer.connect() as connection:
        assert connection.exec_driver_sql(question).scalar() == answer
