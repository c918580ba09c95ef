"""The server starts, sounds and remembers, whatever has become of its database."""

import asyncio
import os
import re
import subprocess
import sys

import pytest

from app.demo.standin import wait_for
from app.runtime.service import Service
from app.storage.claim import Claim, InUseError
from app.storage.database import Database, StorageError
from tests.api.test_models import variant
from tests.faults import outages
from tests.faults.test_database import FIRE, is_healthy
from tests.storage.test_backup import hearthwatch
from tests.support.household import Household


def spoil(start, length):
    def spoil_file(file):
        content = file.read_bytes()
        file.write_bytes(content[:start] + b"\xff" * length + content[start + length :])

    return spoil_file


LOSSES = {
    "gone": lambda file: file.unlink(),
    "emptied": lambda file: file.write_bytes(b""),
    "first page damaged": spoil(0, 4096),
    "later pages damaged": spoil(8192, 60_000),
}


def lose_database(home, how="gone"):
    home.server.stop()
    file = home.server.settings.data_dir / "hearthwatch.db"
    LOSSES[how](file)
    return file


def copy_files(folder):
    return sorted(folder.glob("last-known-*"))


@pytest.mark.parametrize("how", LOSSES)
def test_a_lost_database_silences_nothing_and_is_rebuilt_on_request(home, how):
    file = lose_database(home, how)
    remains = file.read_bytes() if file.exists() else None
    home.server.start()
    wait_for(lambda: home.owner.told("database cannot be used"))
    assert home.kitchen.posts(FIRE).json()["state"] == "alarm"
    home.server.settle()
    assert home.siren.is_on and home.owner.told("FIRE") and not is_healthy(home.server)

    home.server.stop()
    restored = hearthwatch("restore", "--last-known", data_dir=file.parent)
    assert restored.exit_code == 0, restored.output
    if remains:
        assert [kept.read_bytes() for kept in file.parent.glob("*.damaged-*[0-9]")] == [remains]
    home.server.start()
    wait_for(lambda: is_healthy(home.server))
    home.server.wait(40)
    assert home.incident["status"] == "open" and not any("database" in p for p in home.problems)
    assert home.add_node("Attic").id > home.hall.id
    home.admin("close")
    assert home.siren.is_off


def test_a_file_that_comes_back_is_taken_up_again(home):
    home.kitchen.reports()
    home.server.stop()
    file = home.server.settings.data_dir / "hearthwatch.db"
    away = file.rename(file.with_name("away"))
    home.server.start()
    home.kitchen.posts(FIRE)

    away.rename(file)
    wait_for(lambda: is_healthy(home.server))
    assert len(home.kitchen.readings) == 3 and len(home.incidents) == 1


def test_a_file_that_is_deleted_under_a_running_server_is_noticed(home):
    (home.server.settings.data_dir / "hearthwatch.db").unlink()
    with pytest.raises(StorageError, match="gone"):
        home.server.run(home.server.service._share_clock())
    assert home.kitchen.posts(FIRE).status_code == 503 and not is_healthy(home.server)


def test_an_alarm_raised_in_an_outage_outlives_a_restart_and_its_siren_is_turned_off(home):
    with outages.sqlite_locked(home.server.settings.data_dir):
        home.kitchen.posts(FIRE)
        home.server.settle()
        home.server.restart()
    wait_for(lambda: is_healthy(home.server))
    assert home.siren.is_on and len(home.owner.told("FIRE")) == 1

    home.kitchen.reports(for_seconds=400, every=20)
    assert home.siren.is_off and [incident["status"] for incident in home.incidents] == ["closed"]


def test_an_alarm_outlives_a_backup_that_is_older_than_it(home, tmp_path):
    hearthwatch("backup", tmp_path / "backup", data_dir=tmp_path / "data")
    home.kitchen.burns()
    lose_database(home, "first page damaged")
    assert hearthwatch("restore", tmp_path / "backup", data_dir=tmp_path / "data").exit_code == 0
    home.server.start()

    wait_for(lambda: home.incidents)
    home.admin("close")
    assert home.siren.is_off


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_kill_while_postgresql_is_down_forgets_no_alarm(process, sirens, postgresql):
    home = Household(process, sirens)
    with outages.postgresql_stopped(postgresql):
        home.kitchen.posts(FIRE)
        wait_for(lambda: b"hazard-fire" in copy_files(process.data_dir)[0].read_bytes() and home.siren.is_on)
        wait_for(lambda: not any(copy_files(process.data_dir)[1].read_bytes()[:8]), "the copy's commit")
        process.kill()
        process.start(healthy=False)
        assert home.hall.posts(FIRE).json()["state"] == "alarm"

    wait_for(lambda: is_healthy(process), timeout=30)
    assert [len(incident["rooms"]) for incident in home.incidents] == [2]
    home.api.post(f"/v1/incidents/{home.incident['id']}/close")
    wait_for(lambda: home.siren.is_off)


def test_it_starts_on_a_full_disk_after_a_clean_stop(process, sirens, monkeypatch):
    resource = pytest.importorskip("resource")
    home, popen = Household(process, sirens), subprocess.Popen
    process.stop()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))

    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: popen(*a, **k, preexec_fn=fill_disk))
    process.start(healthy=False)
    assert home.kitchen.posts(FIRE).status_code == 503
    wait_for(lambda: home.siren.is_on and home.owner.told("FIRE") and home.owner.told("database"))


def test_the_copy_is_not_written_for_quiet_readings_and_needs_no_new_room_for_a_fire(home):
    def measure():
        service = home.server.service
        wait_for(lambda: not service.commit_loop.cache.changed.is_set() and service.copier._in_step)
        return [(file.stat().st_size, file.stat().st_mtime_ns) for file in copy_files(folder)]

    folder = home.server.settings.data_dir
    home.kitchen.reports(for_seconds=30)
    home.server.restart()
    home.kitchen.reports()
    before = measure()
    home.kitchen.reports(for_seconds=50)
    assert measure() == before

    home.kitchen.burns()
    assert measure() != before and [size for size, _ in measure()] == [size for size, _ in before]


def test_a_damaged_copy_is_made_anew(home):
    home.server.stop()
    spoil(0, 4096)(copy_files(home.server.settings.data_dir)[0])
    home.server.start()
    wait_for(home.server.service.claim.last_known.has_homes)


def test_starting_afresh_is_deliberate_and_never_drops_a_working_database(home):
    home.server.stop()
    with pytest.raises(StorageError, match="--start-afresh is refused"):
        home.server.start(start_afresh=True)
    file = lose_database(home)
    assert "--last-known" in hearthwatch("setup", "--home", "New", data_dir=file.parent).output

    home.server.start(start_afresh=True)
    assert is_healthy(home.server) and list(home.api.items("/v1/homes")) == []


def test_what_is_set_up_while_the_server_is_stopped_reaches_the_copy(home, tmp_path):
    home.server.stop()
    added = hearthwatch("setup", "--home", home.id, "--node", "Attic", "--json", data_dir=tmp_path / "data")
    home.kitchen.token = re.search(r"hw_node_[\w-]+", added.output)[0]
    lose_database(home)
    home.server.start()

    assert home.kitchen.posts(FIRE).json()["state"] == "alarm"
    wait_for(lambda: home.owner.told("FIRE in Attic"))


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_blank_postgresql_is_not_taken_for_a_new_one_and_is_rebuilt_on_request(home, database_url):
    home.server.stop()
    with outages.postgresql_locked(database_url, "DROP SCHEMA public CASCADE; CREATE SCHEMA public; COMMIT"):
        home.server.start()
    assert home.kitchen.posts(FIRE).json()["state"] == "alarm" and not is_healthy(home.server)

    home.server.stop()
    place = {"data_dir": home.server.settings.data_dir, "database_url": database_url}
    assert hearthwatch("restore", "--last-known", **place).exit_code == 0
    home.server.start()
    assert home.incident["status"] == "open" and home.add_node("Attic").id > home.hall.id


def test_a_retrained_model_is_used_from_the_copy(home):
    home.api.call("POST", "/v1/models", data=variant(-0.3))
    adopted = home.server.service.commit_loop.detectors.files
    lose_database(home)
    home.server.start()
    assert adopted and home.server.service.commit_loop.detectors.files == adopted


def test_another_database_is_not_given_the_homes_of_the_last(home, start_server, tmp_path):
    home.server.stop()
    server = start_server(database_url=f"sqlite:///{tmp_path}/other.db")
    assert is_healthy(server) and list(server.api.items("/v1/homes")) == []


def test_a_second_server_on_a_folder_or_file_is_refused(server, tmp_path):
    for folder, url in (
        (tmp_path / "data", f"sqlite:///{tmp_path}/other.db"),
        (tmp_path, server.settings.database),
    ):
        with pytest.raises(InUseError, match="already running"):
            Claim(folder, Database(url))


def test_replicas_that_share_a_folder_each_keep_their_own_copy(tmp_path):
    database = Database("postgresql://127.0.0.1/never-connected")
    with Claim(tmp_path, database) as first, Claim(tmp_path, database) as second:
        assert first.last_known.file != second.last_known.file
    with Claim(tmp_path, database) as successor:
        assert successor.last_known.file == first.last_known.file


@pytest.mark.server
def test_the_process_ends_if_its_commit_loop_dies(tmp_path):
    script = (
        "from app.runtime.commit_loop import CommitLoop; CommitLoop._gather = None;"
        "from app.cli.main import cli; cli(['serve', '--port', '0'])"
    )
    environment = os.environ | {"HEARTHWATCH_DATA_DIR": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, timeout=60)
    assert ended.returncode == 1 and b"commit loop has died" in ended.stdout + ended.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_only_the_owner_can_read_the_files_in_an_open_folder(start_server, sirens, tmp_path):
    folder = tmp_path / "data"
    folder.mkdir(mode=0o755)
    server = Household(start_server(), sirens).server
    assert [file.name for file in folder.iterdir() if file.stat().st_mode & 0o077] == []

    (folder / "hearthwatch.db").chmod(0o644)
    server.restart()
    assert [file.name for file in folder.iterdir() if file.stat().st_mode & 0o077] == []


def test_a_loop_that_survives_its_cancellation_does_not_keep_the_server_up(start_server, monkeypatch):
    cancelled = []

    async def fail_in_cleaning_up(_):
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.append(True)
            if len(cancelled) == 1:
                raise ConnectionError

    monkeypatch.setattr(Service, "_recover", fail_in_cleaning_up)
    start_server().stop()
    assert len(cancelled) == 2
