import shutil
import threading

import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from app.demo.server import Api
from app.demo.standin import wait_for


def hearthwatch(*arguments, data_dir, database_url=None):
    settings = {"HEARTHWATCH_DATA_DIR": str(data_dir), "HEARTHWATCH_DATABASE_URL": database_url}
    return CliRunner().invoke(cli, [str(argument) for argument in arguments], env=settings)


@pytest.fixture
def backup(home, tmp_path):
    home.kitchen.posts([{"time": i, "smoke": 0} for i in range(3000)])
    file = tmp_path / "backup"
    assert hearthwatch("backup", file, data_dir=tmp_path / "data").exit_code == 0
    return file


@pytest.mark.on_both_databases
def test_a_backup_made_while_serving_restores_a_working_service(
    home, start_server, database_url, tmp_path, request
):
    if database_url and not shutil.which("pg_dump"):
        pytest.skip("pg_dump is not installed")
    home.kitchen.burns()
    home.admin("close")
    timeline, file, statuses, finished = home.timeline, tmp_path / "backup", [], threading.Event()

    def keep_reporting():
        api = Api(home.server.url, home.hall.token)
        while not finished.wait(0.015):
            statuses.append(api.request("POST", "/v1/readings", json={"smoke": 0}).status_code)
        api.close()

    reporting = threading.Thread(target=keep_reporting, daemon=True)
    reporting.start()
    wait_for(lambda: len(statuses) > 5)
    before = len(statuses)
    made = hearthwatch("backup", file, data_dir=tmp_path / "data", database_url=database_url)
    finished.set()
    reporting.join()
    assert made.exit_code == 0, made.output
    assert set(statuses) == {200}
    assert file.stat().st_mode & 0o077 == 0
    assert [found.name for found in tmp_path.glob("backup*")] == ["backup"]

    new_url = database_url and request.getfixturevalue("postgresql").new_database()
    place = {"data_dir": tmp_path / "new", "database_url": new_url}
    restored = hearthwatch("restore", file, **place)
    assert restored.exit_code == 0, restored.output
    server = start_server(**place)
    home.api, home.hall.server = server.api, server

    assert home.timeline[: len(timeline)] == timeline
    assert before <= len(home.hall.readings) <= len(statuses)
    home.hall.burns()
    assert home.siren.is_on and len(home.incidents) == 2
    assert server.api.post("/v1/homes", name="Mill House")["id"] > home.id
    server.stop()
    assert "already has homes" in hearthwatch("restore", file, **place).output


def test_a_restored_file_still_hands_back_free_space(backup, start_server, tmp_path):
    hearthwatch("restore", backup, data_dir=tmp_path / "new")

    with start_server(data_dir=tmp_path / "new").service.store.database.reader.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA auto_vacuum").scalar() == 2
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_a_backup_overwrites_nothing(backup, tmp_path):
    content = backup.read_bytes()
    refused = hearthwatch("backup", backup, data_dir=tmp_path / "data")

    assert refused.exit_code == 1 and "exists already" in refused.output
    assert backup.read_bytes() == content


def test_no_database_gives_no_backup(tmp_path):
    refused = hearthwatch("backup", tmp_path / "backup", data_dir=tmp_path)

    assert refused.exit_code == 1 and "no backup was made" in refused.output
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "spoil",
    [lambda b: b"", lambda b: b"time,smoke\n" * 50, lambda b: b[:-9000], lambda b: b[:-8192] + bytes(8192)],
    ids=["empty", "another file", "cut short", "damaged"],
)
def test_a_spoilt_backup_is_refused(backup, tmp_path, spoil):
    backup.write_bytes(spoil(backup.read_bytes()))
    refused = hearthwatch("restore", backup, data_dir=tmp_path / "new")

    assert refused.exit_code == 1 and "nothing was restored" in refused.output
