"""What was known of an alarm outlives a lost node state, a lost database and a damaged copy."""

import sqlite3
from contextlib import closing

from tests.faults.test_database import FIRE
from tests.faults.test_restarts import lose_database


def spoil_node_states(home):
    home.server.run(home.server.service.prune())  # This files them.
    """The first restart moves every state into its own row."""
    home.server.restart()
    home.server.stop()
    with closing(sqlite3.connect(home.server.settings.data_dir / "hearthwatch.db")) as database, database:
        assert database.execute("UPDATE node_states SET state = x'c1c1c1'").rowcount
    home.server.start()


def test_a_node_state_that_cannot_be_decoded_leaves_the_room_unknown(home):
    assert home.hall.reports()["state"] == "clear"
    spoil_node_states(home)

    assert home.hall.state == "unknown"
    assert "could not be read" in home.api.call("GET", home.hall.path)["reason"]


def test_a_node_state_that_cannot_be_decoded_keeps_a_standing_yes(home):
    home.hall.sends({"smoke_detected": True})
    spoil_node_states(home)
    assert set(home.hall.repeats({"temperature": 21}, 10, every=30)) == {"alarm"}
    assert home.siren.is_on and not home.owner.told("All clear")

    home.hall.repeats({"temperature": 21, "smoke_detected": False}, 8, every=30)
    assert home.siren.is_off


def burn_without_the_database(home, node):
    home.server.start()
    node.posts(FIRE)
    home.server.settle()


def test_a_siren_that_was_added_just_before_the_loss_sounds_and_stops(home):
    attic, siren = home.add_node("Attic"), home.add_siren("New")
    lose_database(home)
    burn_without_the_database(home, attic)
    assert siren.is_on

    for _ in range(12):
        attic.posts({"temperature": 21, "smoke": 0, "co": 0})
        home.server.wait(20, step=20)
    assert siren.is_off


def test_an_incident_can_be_closed_without_the_database(home):
    lose_database(home)
    burn_without_the_database(home, home.hall)
    assert home.siren.is_on

    incident = home.server.service.commit_loop.cache.homes[home.id].incident
    home.api.request("POST", f"/v1/incidents/{incident.id}/close")
    home.server.settle()
    assert home.siren.is_off


def test_a_text_hushes_without_the_database(home):
    lose_database(home)
    home.server.start()
    home.hall.posts({"smoke": True})
    home.server.wait(8)
    assert home.siren.is_on

    home.owner.replies("HUSH")
    assert home.siren.is_off


def test_an_alarm_that_ended_does_not_return_with_the_loss(home):
    home.kitchen.burns()
    home.kitchen.reports(for_seconds=200, every=20)
    lose_database(home)
    home.server.start()
    home.server.wait(60)

    assert home.siren.is_off and len(home.owner.told("FIRE")) == 1


def test_a_removed_siren_is_still_turned_off_after_the_loss(home, sirens):
    home.kitchen.burns()
    sirens.answer(404)
    home.admin("close")
    home.api.call("DELETE", home.siren.path)
    lose_database(home)
    sirens.mend()
    home.server.start()
    home.server.wait(60)

    assert home.siren.is_off
