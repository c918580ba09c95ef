"""A snooze or a shut valve is remembered on every replica, and through an outage of the database."""

import pytest

from app.demo.standin import wait_for
from tests.alarms.test_snooze import snooze
from tests.channels.test_actions import Action
from tests.faults import outages
from tests.faults.test_database import is_healthy
from tests.support.household import CLEAN, Household

pytestmark = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)

RUN_OUT = "The snooze in Kitchen has run out."


@pytest.fixture
def home(server, sirens):
    home = Household(server, sirens)
    for node in home.kitchen, home.hall:
        node.reports()
    return home


@pytest.fixture
def there(home, start_server, tmp_path):
    return start_server(data_dir=tmp_path / "there", time=home.server.time)


def snoozed(server):
    """What its memory holds, since the API reads a node from the database."""
    homes = list(server.service.homes.values())
    return [home.nodes[node_id].name for home in homes for node_id in list(home.memory.snoozes)]


def state_after(server, node, **air):
    for _ in range(6):
        server.time.skipped += 5
        answer = server.api.request("POST", "/v1/readings", node.token, json=CLEAN | air)
    return answer.json()["state"]


def events(home):
    return [event["detail"] for event in home.api.items(f"{home.path}/timeline")]


def test_a_snooze_shows_and_holds_on_the_other_replica_and_ends_there(home, there):
    assert snooze(home.kitchen, 2).ok and snooze(home.hall, 60).ok
    wait_for(lambda: all(there.api.call("GET", n.path)["snoozed_until"] for n in (home.kitchen, home.hall)))
    assert state_after(there, home.kitchen, smoke=10) == "unknown"
    assert state_after(there, home.hall, smoke=20) == "alarm"

    home.server.stop()
    there.wait(75)
    assert there.api.call("GET", home.kitchen.path)["snoozed_until"] is None
    assert state_after(there, home.kitchen, smoke=10) == "alarm"
    home.server.start()
    assert events(home).count(RUN_OUT) == 1


@pytest.mark.slow
def test_a_snooze_holds_and_ends_without_the_database(home, there, postgresql):
    snooze(home.kitchen, 2)
    wait_for(lambda: snoozed(there) == ["Kitchen"])
    with outages.postgresql_stopped(postgresql):
        assert snooze(home.hall, 60).ok
        assert state_after(there, home.kitchen, smoke=10) == "unknown"
        assert state_after(home.server, home.hall, smoke=20) == "alarm"
        wait_for(lambda: home.siren.is_on)

        there.wait(75)
        assert snoozed(there) == [] and state_after(there, home.kitchen, smoke=10) == "alarm"

    wait_for(lambda: is_healthy(home.server) and is_healthy(there), timeout=30)
    assert RUN_OUT in events(home)
    assert not any(each.api.call("GET", home.kitchen.path)["snoozed_until"] for each in (home.server, there))


@pytest.mark.slow
def test_what_one_replica_snoozed_or_ended_in_an_outage_is_not_undone_by_the_other(home, there, postgresql):
    snooze(home.kitchen, 60)
    wait_for(lambda: snoozed(there) == ["Kitchen"])
    with outages.postgresql_stopped(postgresql):
        assert snooze(home.kitchen, 0).ok and snooze(home.hall, 60).ok
        there.api.request("POST", "/v1/readings", home.hall.token, json=CLEAN | {"battery_low": True})
        there.stop()  # So that it is the later to store what it holds.
    wait_for(lambda: is_healthy(home.server), timeout=30)
    there.start()

    wait_for(lambda: is_healthy(there) and any("battery" in problem for problem in home.problems))
    assert snoozed(there) == snoozed(home.server) == ["Hall"]


@pytest.mark.slow
def test_a_valve_that_one_replica_shut_in_an_outage_can_still_be_reset(home, there, postgresql, sirens):
    valve = Action(home, sirens)
    wait_for(lambda: there.service.homes[home.id].actions)
    with outages.postgresql_stopped(postgresql):
        state_after(home.server, home.kitchen, smoke=20)
        wait_for(lambda: valve.orders)
        there.api.request("POST", "/v1/readings", home.hall.token, json=CLEAN | {"battery_low": True})
        there.stop()
    wait_for(lambda: is_healthy(home.server), timeout=30)
    home.admin("close")
    there.start()

    wait_for(lambda: is_healthy(there) and any("battery" in problem for problem in home.problems))
    there.api.request("POST", f"/v1/actions/{valve.id}/reset")
    wait_for(lambda: valve.orders[-1] == "on")


@pytest.mark.slow
def test_a_valve_that_one_replica_reset_is_not_called_shut_by_the_other(home, there, postgresql, sirens):
    valve = Action(home, sirens)
    home.kitchen.burns()
    home.admin("close")
    wait_for(lambda: (seen := there.service.homes[home.id]).memory.engaged and not seen.incident)
    with outages.postgresql_stopped(postgresql):
        there.api.request("POST", "/v1/readings", home.hall.token, json=CLEAN | {"battery_low": True})
        there.stop()
    wait_for(lambda: is_healthy(home.server), timeout=30)
    valve.resets()
    there.start()

    wait_for(lambda: is_healthy(there) and any("battery" in problem for problem in home.problems))
    assert valve.orders[-1] == "on" and not there.api.call("GET", valve.path)["engaged"]
