"""A restored backup is older than a home or a siren that is sounding."""

import shutil

import pytest

from app.demo.standin import wait_for
from tests.faults import outages
from tests.faults.test_database import is_healthy
from tests.storage.test_backup import hearthwatch
from tests.support.household import Household


@pytest.fixture
def restore(home, database_url, tmp_path):
    """Backs up now. Gives a function that loses the database, restores that backup, and starts again."""
    if database_url and not shutil.which("pg_dump"):
        pytest.skip("pg_dump is not installed")
    place = {"data_dir": tmp_path / "data", "database_url": database_url}
    assert hearthwatch("backup", tmp_path / "backup", **place).exit_code == 0

    def restore():
        home.server.stop()
        if database_url:
            with outages.postgresql_locked(database_url, "DROP SCHEMA public CASCADE; CREATE SCHEMA public"):
                pass  # It commits as it leaves.
        else:
            (tmp_path / "data" / "hearthwatch.db").unlink()
        assert hearthwatch("restore", tmp_path / "backup", **place).exit_code == 0
        home.server.start()
        wait_for(lambda: is_healthy(home.server))

    return restore


def test_a_newer_siren_is_turned_off(home, restore):
    siren = home.add_siren("Attic")
    home.kitchen.burns()
    assert siren.is_on
    restore()

    home.server.wait(30)
    assert siren.is_off and home.siren.is_on


@pytest.mark.on_both_databases
def test_a_newer_home_keeps_its_alarm_until_the_air_is_clear(home, restore, sirens):
    newer = Household(home.server, sirens, "Mill House", "+12025550150")
    newer.kitchen.burns()
    restore()

    home.server.wait(30)
    assert newer.siren.is_on and newer.incident["status"] == "open"
    newer.kitchen.reports(for_seconds=300, every=30)
    assert newer.siren.is_off and newer.owner.told("All clear")
    assert Household(home.server, sirens).kitchen.id > newer.hall.id


def test_a_newer_home_still_sends_the_off_that_its_siren_had_refused(home, restore, sirens):
    newer = Household(home.server, sirens, "Mill House", "+12025550150")
    newer.kitchen.burns()
    sirens.answer(503)
    newer.admin("close")
    restore()

    sirens.mend()
    home.server.wait(60)
    assert newer.siren.is_off


def test_a_newer_home_outlives_an_older_file_that_turns_up(home, restore, sirens, tmp_path):
    newer, file = Household(home.server, sirens), tmp_path / "data" / "hearthwatch.db"
    newer.kitchen.burns()
    home.server.stop()
    file.unlink()
    home.server.start()
    (tmp_path / "backup").rename(file)
    wait_for(lambda: is_healthy(home.server))

    newer.admin("close")
    assert newer.siren.is_off


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_home_that_was_removed_does_not_return_from_a_stale_copy(home, start_server, tmp_path):
    home.kitchen.burns()
    home.server.stop()
    other = start_server(data_dir=tmp_path / "other", time=home.server.time)
    [incident] = other.api.items(f"{home.path}/incidents")
    other.api.post(f"/v1/incidents/{incident['id']}/close")
    other.settle()
    other.api.call("DELETE", f"{home.path}?force=true")

    home.server.start()
    assert list(home.api.items("/v1/homes")) == []
