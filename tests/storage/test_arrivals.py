"""A crowded commit is stored in another place at first. Nothing outside may be able to tell."""

import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import requests
from sqlalchemy import func, insert, select

from app.demo.standin import wait_for
from app.runtime import service
from app.runtime.flushing import flush_readings, flush_states
from app.storage import arrivals, tables
from tests.faults import outages
from tests.support.household import Household

START = 1_700_000_000


@pytest.fixture
def home(monkeypatch, start_server, sirens):
    """It files only when the test says so. Its nodes lie in two lanes, and have each reported once."""
    file_every(3600, monkeypatch)
    home = Household(start_server(), sirens)
    with closing(sqlite3.connect(home.server.settings.data_dir / "hearthwatch.db")) as database, database:
        last_lane_ends = 2 * arrivals.NEIGHBOURS * arrivals.PARTITIONS
        database.execute("UPDATE sqlite_sequence SET seq = ? WHERE name = 'nodes'", [last_lane_ends - 8])
    home.nodes = [home.kitchen, home.hall, *(home.add_node(f"Room {i}") for i in range(arrivals.CROWD))]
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
    server.run(flush_readings(server.service.store))
    server.run(flush_states(server.service.store))


def file_every(seconds, monkeypatch):
    monkeypatch.setattr(service, "FLUSH_PARTITION_EVERY_S", seconds)
    monkeypatch.setattr(service, "FLUSH_STATES_EVERY_S", seconds)


def waiting(server):
    with server.service.store.database.reader.connect() as connection:
        counts = (select(func.count()).select_from(t) for t in (tables.arrivals, tables.arrived_states))
        return [connection.scalar(count) for count in counts]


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

    assert waiting(home.server) == [2 * len(home.nodes), 2]
    first, rest, csv = before = everything()
    assert [reading["smoke"] for reading in first["items"] + rest["items"]] == [0.3, 0.2, 0.1, 0]
    assert len(csv.splitlines()) == 5

    file(home.server)
    assert waiting(home.server) == [0, 0]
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
        for table in (tables.readings, tables.node_states, tables.arrivals, tables.arrived_states):
            assert connection.execute(select(table)).first() is None


def test_a_reading_whose_number_is_taken_is_kept_and_holds_up_nothing(home):
    post_together(home, at(5, 0.1))
    taken = {
        "node_id": home.kitchen.id,
        "seq": 2,
        "smoke": 0.2,
        "time": 0,
        "received_at": 0,
        "state": "clear",
    }
    row = insert(tables.readings).values(**taken, fire_probability=0)
    home.server.run(home.server.service.store.write(lambda connection: connection.execute(row)))

    file(home.server)
    assert waiting(home.server) == [1, 0] and home.api.request("GET", "/healthz").ok
    assert sorted(smoke_of(home.kitchen)) == [0, 0.1, 0.2]


def test_the_server_files_by_itself(home, monkeypatch):
    post_together(home, at(5))
    file_every(0.01, monkeypatch)
    home.server.restart()

    wait_for(lambda: waiting(home.server) == [0, 0])
    assert len(home.kitchen.readings) == 2


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_crowds_filing_and_restarts_keeps_every_reading(home, seed):
    dice, server = random.Random(seed), home.server
    sent = {node: [0] for node in home.nodes}
    for step in range(1, 25):
        smoke = step / 100
        match dice.choice(["crowd", "crowd", "crowd", "alone", "alone", "file", "restart"]):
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
