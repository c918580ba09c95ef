"""A commit is stored in the journal at first. Nothing outside may be able to tell."""

import random
import statistics
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from sqlalchemy import func, select

from app.demo.standin import wait_for
from app.runtime.pruning import file_everything
from app.storage import bulk, journal, loading, tables
from app.storage.database import driver_of, journal_of
from tests.faults import outages
from tests.support.household import Household

START = 1_700_000_000


@pytest.fixture
def home(monkeypatch, start_server, sirens):
    """Its nodes have each reported once, and its ring is short."""
    monkeypatch.setattr(journal, "SLOTS", 16)
    monkeypatch.setattr(journal, "NODES_IN_A_SLOT", 4)
    home = Household(start_server(), sirens)
    home.nodes = [home.kitchen, home.hall, *(home.add_node(f"Room {i}") for i in range(4))]
    post_together(home, at(0))
    return home


def at(second, smoke=0.0):
    return {"time": START + second, "smoke": smoke}


def post_together(home, body):
    """From every node, in one commit. Gives the answers."""
    server = home.server
    commit_loop, turn = server.service.commit_loop, server.service.store.turn

    def post(node):
        headers = {"Authorization": f"Bearer {node.token}"}
        return requests.post(f"{server.url}/v1/readings", json=body, headers=headers, timeout=30).json()

    async def release():
        turn.release()

    with ThreadPoolExecutor(len(home.nodes)) as pool:
        server.run(turn.acquire())
        answers = pool.map(post, home.nodes)
        wait_for(
            lambda: sum(bool(command.node_id) for command in list(commit_loop._commands)) == len(home.nodes)
        )
        server.run(release())
        return list(answers)


def file(server):
    server.run(file_everything(server.service.store))


def filed_readings(server):
    with server.service.store.database.reader.connect() as connection:
        return connection.scalar(select(func.count()).select_from(tables.readings))


def smoke_of(node):
    return [reading["smoke"] for reading in node.readings]


def test_readings_read_the_same_before_and_after_they_are_filed(home):
    post_together(home, at(5, 0.1))
    home.kitchen.sends(at(10, 0.2))
    post_together(home, at(15, 0.3))

    def everything():
        first = home.api.call("GET", f"{home.kitchen.path}/readings", params={"limit": 3})
        rest = home.api.call("GET", f"{home.kitchen.path}/readings", params={"cursor": first["next"]})
        return first, rest, home.api.request("GET", f"{home.kitchen.path}/readings.csv").text

    assert filed_readings(home.server) < 3 * len(home.nodes)
    first, rest, csv = before = everything()
    assert [reading["smoke"] for reading in first["items"] + rest["items"]] == [0.3, 0.2, 0.1, 0]
    assert len(csv.splitlines()) == 5

    file(home.server)
    assert filed_readings(home.server) == 3 * len(home.nodes) + 1
    assert everything() == before


def test_a_resend_of_what_is_not_yet_filed_is_stored_once(home):
    post_together(home, at(5))
    home.server.restart()

    assert {answer["stored"] for answer in post_together(home, at(5))} == {0}
    assert len(home.kitchen.readings) == 2


@pytest.mark.parametrize("filed", [False, True])
def test_danger_seen_in_a_crowd_is_remembered_over_a_restart(home, filed):
    post_together(home, at(5, smoke=20))
    if filed:
        file(home.server)

    with outages.sqlite_locked(home.server.settings.data_dir):
        home.server.restart()
        assert home.kitchen.posts(at(10, smoke=20)).json()["state"] == "alarm"
    wait_for(lambda: home.api.request("GET", "/healthz").ok)
    assert home.hall.sends(at(10, smoke=20))["state"] == "alarm"
    assert smoke_of(home.kitchen) == smoke_of(home.hall) == [0, 20, 20]


@pytest.mark.parametrize("filed", [False, True])
def test_a_waiting_state_never_replaces_a_later_one(home, filed):
    post_together(home, [at(5, smoke=20), at(10, smoke=20)])
    home.admin("close")  # This changes each node's state, but not its count of readings.
    if filed:
        file(home.server)
    home.server.restart()

    assert home.kitchen.sends(at(15))["state"] == "clear"


def test_a_removed_node_leaves_nothing_waiting(home):
    post_together(home, at(5))
    home.api.call("DELETE", home.path)
    home.server.run(home.server.service.prune())
    file(home.server)

    with home.server.service.store.database.reader.connect() as connection:
        for table in (tables.readings, tables.node_states):
            assert connection.execute(select(table)).first() is None
        assert not loading.waiting_states(connection)


def test_a_quiet_node_is_filed_before_the_ring_overwrites_it(home):
    for second in range(1, 40):
        home.kitchen.sends(at(second))
    home.server.restart()

    assert (len(home.kitchen.readings), len(home.hall.readings)) == (40, 1)


def test_a_batch_is_filed_at_once_behind_what_waited(home):
    home.kitchen.sends([at(second, 0.1) for second in range(1, 101)])

    assert filed_readings(home.server) == 101
    assert smoke_of(home.kitchen) == [0] + [0.1] * 100


def test_a_filing_that_is_rolled_back_loses_nothing(home):
    def fail_to_file(connection):
        journal_of(connection).write(driver_of(connection), [], file=[home.kitchen.id])
        connection.rollback()

    home.server.run(home.server.service.store.write(fail_to_file))
    home.kitchen.sends(at(5, 0.1))
    file(home.server)

    assert smoke_of(home.kitchen) == [0, 0.1]


def test_a_lone_reading_writes_one_page(home):
    store = home.server.service.store
    with store.database.reader.connect() as connection:
        [(node_id, count, state)] = loading.waiting_states(connection, [home.kitchen.id])

    def write(connection, count):
        change: bulk.NodeChange = (node_id, count, state, [(None, {"smoke": 0.1}, 1.5, 1.5, "clear", 0.0)])
        journal_of(connection).write(driver_of(connection), [change])

    def pages_in_log(connection):
        return connection.connection.driver_connection.execute("PRAGMA wal_checkpoint").fetchone()[1]

    async def pages_of_each():
        pages = []
        async with store.turn:
            for number in range(1, 4 * journal.SLOTS):
                await store.step(lambda connection, n=count + number: write(connection, n), commit=True)
                pages.append(await store.step(pages_in_log))
        return pages

    assert statistics.median(home.server.run(pages_of_each())) == 1


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_crowds_filing_and_restarts_keeps_every_reading(home, seed):
    dice, server = random.Random(seed), home.server
    sent = {node: [0] for node in home.nodes}
    for step in range(1, 40):
        smoke = step / 100
        match dice.choice(["crowd", "crowd", "crowd", *["alone"] * 6, "file", "restart"]):
            case "crowd":
                assert {answer["stored"] for answer in post_together(home, at(step, smoke))} == {1}
                for values in sent.values():
                    values.append(smoke)
            case "alone":
                server.api.report(home.kitchen.token, at(step, smoke))
                sent[home.kitchen].append(smoke)
            case "file":
                file(server)
            case "restart":
                server.restart()

    assert {node: smoke_of(node) for node in home.nodes} == sent
    file(home.server)
    assert {node: smoke_of(node) for node in home.nodes} == sent
