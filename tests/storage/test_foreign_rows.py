"""A reading that the server did not count lies under a node's next number."""

import asyncio

import pytest
from sqlalchemy import insert

from app.demo.standin import wait_for
from app.runtime.pruning import file_everything
from app.storage import tables
from tests.faults.test_database import is_healthy
from tests.faults.test_restarts import copy_files
from tests.storage.test_backup import hearthwatch


@pytest.mark.on_both_databases
@pytest.mark.parametrize("before", [0, 2], ids=["a new node", "a known node"])
def test_storing_heals_and_keeps_the_readings_of_both(home, before):
    store, node = home.server.service.store, home.kitchen
    sent = [{"time": 1_700_000_000 + second, "smoke": second / 1000} for second in range(1, 80)]
    for reading in sent[:before]:
        node.sends(reading)
    foreign = insert(tables.readings).values(
        node_id=node.id,
        seq=before + 1,
        smoke=0.5,
        time=2e9,
        received_at=2e9,
        state="clear",
        fire_probability=0,
    )
    home.server.run(store.write(lambda connection: connection.execute(foreign)))

    node.posts(sent[before:-1])  # So many are filed at once.
    wait_for(lambda: is_healthy(home.server))
    node.sends(sent[-1])
    home.server.run(file_everything(store))

    assert sorted(reading["smoke"] for reading in node.readings) == [*(each["smoke"] for each in sent), 0.5]


def test_a_removed_home_that_is_brought_back_before_its_readings_are_pruned_stores_again(home, monkeypatch):
    monkeypatch.setattr("app.runtime.service.prune", lambda *_: asyncio.sleep(0))
    sent = [{"time": 1_700_000_000 + second, "smoke": second / 1000} for second in range(140)]
    home.kitchen.sends(sent[:70])
    home.server.stop()
    copy = copy_files(folder := home.server.settings.data_dir)[0]
    earlier = copy.read_bytes()
    home.server.start()
    home.api.call("DELETE", home.path)
    home.server.stop()
    copy.write_bytes(earlier)  # As a crash just after the removal leaves it.
    assert hearthwatch("restore", "--last-known", data_dir=folder).exit_code == 0
    home.server.start()

    home.kitchen.posts(sent[70:])
    wait_for(lambda: is_healthy(home.server))
    assert [reading["smoke"] for reading in home.kitchen.readings] == [each["smoke"] for each in sent]
