import os
import subprocess
import sys

import psycopg
import pytest
from sqlalchemy import text

from app.demo.standin import wait_for
from app.runtime.replicas import _HOLD, _LISTEN, _OLDEST
from app.storage.database import Database
from tests.support.household import Household
from tests.support.pgbouncer import find_pgbouncer, pgbouncer


@pytest.fixture(params=["direct", "session", "transaction"])
def url(request, postgresql):
    """A database whose own default is not durable."""
    direct = postgresql.new_database()
    with psycopg.connect(direct, autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {connection.info.dbname} SET synchronous_commit = off")
    if request.param == "direct":
        yield direct
        return
    if not find_pgbouncer():
        assert not os.environ.get("CI"), "CI must have PgBouncer"
        pytest.skip("PgBouncer is not installed")
    with pgbouncer(postgresql, request.param) as port:
        yield direct.replace(f":{postgresql.port}/", f":{port}/")


def test_every_transaction_is_durable_has_its_timeouts_and_can_be_undone(url):
    database = Database(url)
    settings = text(
        "SELECT current_setting('lock_timeout'), current_setting('idle_in_transaction_session_timeout'),"
        " current_setting('synchronous_commit')"
    )
    with database.writer.begin() as writer:
        writer.execute(text("CREATE TABLE kept (n int)"))
    for _ in range(12):  # Past the count at which the driver would prepare a statement.
        with database.writer.begin() as writer, database.reader.connect() as reader:
            assert writer.execute(settings).one() == ("2s", "5s", "on")
            assert reader.execute(settings).one()[0] == "2s"
            writer.execute(text("INSERT INTO kept VALUES (1)"))
    with database.writer.connect() as writer:
        writer.execute(text("DELETE FROM kept"))
    with database.reader.connect() as reader:
        assert reader.scalar(text("SELECT count(*) FROM kept")) == 12
    database.close()


@pytest.mark.slow
def test_replicas_follow_each_other_know_the_oldest_and_sound(url, start_server, sirens, tmp_path):
    database = Database(url)

    def oldest():
        with database.reader.connect() as connection:
            return connection.scalar(_OLDEST, {"listen": _LISTEN, "hold": _HOLD})

    first = start_server(database_url=url)
    wait_for(oldest)
    second = start_server(database_url=url, data_dir=tmp_path / "second", time=first.time)
    home = Household(first, sirens)
    wait_for(lambda: second.service.commit_loop.homes, "the second replica to learn of the home")
    assert oldest() == first.service.replica_id

    home.kitchen.reports(smoke=15, co=25, for_seconds=20)
    wait_for(lambda: sirens.is_on)
    assert not first.service.store.problem
    assert not second.service.store.problem
    database.close()


@pytest.mark.server
def test_without_the_driver_sqlite_works_and_postgresql_says_what_to_install(tmp_path):
    def setup(**settings):
        program = "import sys; sys.modules['psycopg'] = None; from app.cli.main import cli; cli()"
        environment = os.environ | {"HEARTHWATCH_DATA_DIR": str(tmp_path)} | settings
        command = [sys.executable, "-c", program, "setup", "--home", "Home"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert setup().returncode == 0
    refused = setup(HEARTHWATCH_DATABASE_URL="postgresql://127.0.0.1/none")
    assert refused.returncode != 0
    assert "'.[postgresql]'" in refused.stderr
    assert "Traceback" not in refused.stderr
