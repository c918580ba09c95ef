"""Two replicas, of which one lacks a setting that the other has. The test moves their one clock."""

import pytest

from app.demo.standin import wait_for
from app.incidents.outbox import LEASE_S
from tests.faults import outages
from tests.faults.test_database import FIRE
from tests.support.household import Household

pytestmark = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


@pytest.fixture
def home(start_server, sirens, twilio, tmp_path):
    """Its nodes report to the replica without Twilio."""
    home = Household(start_server(data_dir=tmp_path / "lacking", twilio=None), sirens)
    home.server.twilio = twilio  # Where its contacts look for their texts.
    return home


@pytest.fixture
def able(home, start_server):
    return announced(start_server(time=home.server.time))


def announced(server):
    server.run(server.service.delivery_worker.prepare())
    return server


def statuses(home, channel):
    return [(delivery["status"], delivery["attempts"]) for delivery in home.deliveries(channel)]


def test_texts_and_calls_go_at_once_through_the_replica_that_has_twilio(home, able):
    home.kitchen.burns()
    wait_for(lambda: statuses(home, "sms") == [("sent", 1)])
    assert home.owner.told("FIRE") and home.siren.is_on

    home.server.wait(130, step=130)
    wait_for(lambda: home.owner.calls and statuses(home, "sms") == [("delivered", 1)])
    assert len(home.owner.texts) == len(home.owner.calls) == 1


def test_they_wait_for_that_replica_to_restart(home, able):
    able.stop()
    home.kitchen.burns()
    home.server.wait(60)
    assert statuses(home, "sms") == [("pending", 0)]

    able.start()
    home.server.wait(2 * LEASE_S)
    wait_for(lambda: home.owner.told("FIRE"))


def test_they_wait_for_the_database_to_return(home, able, postgresql):
    with outages.postgresql_stopped(postgresql):
        home.kitchen.posts(FIRE)
        home.server.settle()
    wait_for(lambda: home.owner.told("FIRE"), timeout=30)


def test_they_are_not_set_up_once_no_replica_has_had_twilio_for_an_hour(home, able):
    able.stop()
    home.server.time.skipped += 3601
    home.kitchen.burns()
    assert {status for status, _ in statuses(home, "sms")} == {"not_set_up"}


def test_a_siren_is_switched_by_the_replica_that_has_the_broker(home, start_server, mosquitto):
    able = announced(start_server(time=home.server.time, mqtt_url=mosquitto.url))
    wait_for(lambda: able.api.request("GET", "/healthz").ok)
    home.api.call("DELETE", home.siren.path)
    home.api.post(f"{home.path}/sirens", name="Relay", preset="mqtt", topic="hall/siren")
    home.kitchen.burns()

    def delivered():
        able.wait(1)  # It may not have reached the broker at the first attempt.
        return home.deliveries("siren")[0]["status"] == "delivered"

    wait_for(delivered)
