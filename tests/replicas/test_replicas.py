"""Two real server processes on one real PostgreSQL."""

import csv
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from app.demo.server import Api, ServerProcess
from app.demo.standin import wait_for
from app.runtime.readings import REQUESTS_PER_S
from tests.support.household import Household

pytestmark = pytest.mark.slow

with (Path(__file__).parents[2] / "ml/data/room-tests/flaming-foam-g3t1.csv").open() as file:
    FIRE = list(csv.DictReader(file))
BLAZE = [{"smoke": 20}, {"smoke": 21}]


@pytest.fixture
def replicas(postgresql, tmp_path, twilio, sirens):
    """Started at the same moment on an empty database, so they race to migrate it."""
    settings = twilio.settings | {
        "HEARTHWATCH_DATABASE_URL": postgresql.new_database(),
        "HEARTHWATCH_ADMIN_TOKEN": "admin-token-for-tests",
    }
    pair = [ServerProcess(tmp_path / name, settings) for name in "ab"]
    for replica in pair:
        replica.twilio = twilio  # Where a household's contacts look for their texts.
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        yield list(pool.map(stack.enter_context, pair))


def post(replica, node, body):
    return replica.api.request("POST", "/v1/readings", node.token, json=body)


def verdicts(node, replicas):
    found = []
    for row, replica in zip(FIRE, itertools.cycle(replicas)):
        answer = wait_for(lambda: post(replica, node, row), "the rate limit to allow it")  # noqa: B023
        found.append((answer.json()["state"], answer.json()["fire_probability"]))
    return found


def test_a_fire_dealt_to_two_replicas_alarms_at_the_same_reading_as_on_one(replicas, sirens):
    alone = Household(replicas[0], sirens)
    shared = Household(replicas[1], sirens, "Mill House", "+12025550150")
    neighbour = shared.add_contact("Neighbour", "+12025550151")

    expected = verdicts(alone.kitchen, replicas[:1])
    assert verdicts(shared.kitchen, replicas) == expected and expected[-1][0] == "alarm"

    wait_for(lambda: all(d["status"] == "delivered" for d in shared.deliveries("sms")))
    assert len(shared.incidents) == 1 and shared.siren.is_on
    assert [sum(text.startswith("FIRE") for text in c.texts) for c in (shared.owner, neighbour)] == [1, 1]
    assert len(shared.kitchen.readings) == len(FIRE)


def test_two_rooms_alarming_on_two_replicas_at_once_make_one_incident(replicas, sirens):
    homes = [Household(replicas[0], sirens, phone=f"+1202555015{i}") for i in range(8)]

    def burn(replica, room):
        return [post(replica, getattr(home, room), BLAZE).status_code for home in homes]

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(burn, replicas, ("kitchen", "hall"))) == [[200] * 8] * 2
    assert [[len(incident["rooms"]) for incident in home.incidents] for home in homes] == [[2]] * 8


def test_when_a_replica_dies_in_mid_delivery_the_other_finishes(replicas, sirens, twilio):
    dying, surviving = replicas
    home = Household(surviving, sirens)
    sirens.hang(times=1)
    twilio.hang(times=1, path="Messages")

    post(dying, home.kitchen, BLAZE)
    wait_for(lambda: sirens.requests and twilio.requests)
    dying.kill()

    wait_for(lambda: home.siren.is_on and home.owner.texts, timeout=60)
    assert len(home.owner.texts) == 1
    assert '"on" to Landing: interrupted, trying again.' in home.timeline


def test_nothing_acknowledged_is_lost_when_postgresql_crashes_under_load(replicas, sirens, postgresql):
    home = Household(replicas[0], sirens)
    nodes = [home.add_node(f"Room {i}") for i in range(6)]
    acknowledged, refused, stop = [], [], threading.Event()

    def load(node):
        apis = [Api(replica.url, "none") for replica in replicas]
        for count in itertools.count():
            reading = {"time": 1_790_000_000 + count, "smoke": 0, "temperature": 20 + count / 1e4}
            response = apis[count % 2].request("POST", "/v1/readings", node.token, json=reading)
            (acknowledged if response.ok else refused).append(
                (node.id, reading["temperature"], response.status_code)
            )
            if stop.wait(1 / REQUESTS_PER_S):
                return

    with ThreadPoolExecutor(len(nodes)) as pool:
        loads = [pool.submit(load, node) for node in nodes]
        try:
            wait_for(lambda: len(acknowledged) > 200)
            postgresql.stop()
            try:
                wait_for(lambda: len(refused) > 50)
            finally:
                postgresql.start()
            before = len(acknowledged)
            wait_for(lambda: len(acknowledged) > before + 400, timeout=60)
        finally:
            stop.set()
        for each in loads:
            each.result()

    stored = [(node.id, reading["temperature"], 200) for node in nodes for reading in node.readings]
    assert set(acknowledged) <= set(stored) and len(stored) == len(set(stored))
    assert {status for *_, status in refused} == {503}


def test_a_revoked_token_and_a_changed_contact_hold_at_once_on_the_other_replica(replicas, sirens, twilio):
    here, there = replicas
    home = Household(here, sirens)
    assert post(there, home.kitchen, {"smoke": 0}).ok

    new_token = home.api.post(f"{home.kitchen.path}/token")["token"]
    assert post(there, home.kitchen, {"smoke": 0}).status_code == 401

    home.kitchen.token = new_token
    home.api.call("PATCH", home.owner.path, json={"phone": "+12025550199"})
    post(there, home.kitchen, BLAZE)
    assert [text.to for text in wait_for(lambda: twilio.texts)] == ["+12025550199"]


def test_a_replica_knows_a_home_it_never_served_when_the_database_goes(replicas, sirens, postgresql):
    here, there = replicas
    home = Household(here, sirens)
    wait_for(lambda: there.api.call("GET", home.path)["problems"] == [], "the notice to arrive")

    postgresql.stop()
    try:
        assert post(there, home.kitchen, BLAZE).status_code == 503
        assert post(here, home.hall, BLAZE).status_code == 503
        wait_for(lambda: home.siren.is_on and home.owner.told("Kitchen") and home.owner.told("Hall"))
    finally:
        postgresql.start()

    wait_for(lambda: all(replica.api.request("GET", "/healthz").ok for replica in replicas), timeout=30)
    wait_for(lambda: len(home.incidents) == 2)
    [merged] = [incident for incident in home.incidents if incident["status"] == "open"]
    assert {room["name"] for room in merged["rooms"]} == {"Kitchen", "Hall"}
    assert "off" not in home.siren.orders


def test_a_hush_through_one_replica_stops_a_siren_that_the_other_started(replicas, sirens):
    here, there = replicas
    home = Household(here, sirens)
    post(there, home.kitchen, [{"time": 5 * i, "smoke": 8, "co": 12} for i in range(8)])
    wait_for(lambda: home.siren.is_on)

    home.api.post(f"/v1/incidents/{home.incident['id']}/hush")
    wait_for(lambda: home.siren.is_off)
    assert there.api.call("GET", f"/v1/incidents/{home.incident['id']}")["status"] == "hushed"
