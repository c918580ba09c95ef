import csv
from pathlib import Path

import pytest
from standardwebhooks.webhooks import Webhook

from app.channels.segments import fits
from app.demo.standin import wait_for
from tests.support.household import Household

ROOM_TESTS = Path(__file__).parents[2] / "ml" / "data" / "room-tests"


def recording(name):
    with (ROOM_TESTS / f"{name}.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.mark.on_both_databases
def test_a_recorded_fire_sounds_every_siren_and_texts_every_contact(home):
    bedroom = home.add_siren("Bedroom")
    neighbour = home.add_contact("Neighbour", "+12025550143", tier=2)

    assert home.hall.posts(recording("flaming-foam-g1t1")).json()["state"] == "alarm"
    home.server.settle()

    assert home.siren.is_on and bedroom.is_on
    assert [incident["kind"] for incident in home.incidents] == ["fire"]
    assert home.owner.texts == neighbour.texts
    assert home.owner.texts[0] == (
        "FIRE in Hall at Rose Cottage. Get everyone out, then call the fire service. Reply ACK or HUSH."
    )


def test_recorded_cooking_is_quiet(home):
    home.kitchen.posts(recording("broiled-burger-g3t1"))
    home.server.settle()

    assert (home.incidents, home.siren.requests, home.owner.texts) == ([], [], [])


def test_a_siren_can_verify_its_webhook(home):
    home.kitchen.burns()

    [request] = home.siren.requests
    order = Webhook(home.siren.secret).verify(request.body, dict(request.headers))
    assert (order["siren"], order["kind"], order["test"]) == ("on", "fire", False)
    assert order["incident_id"] == home.incident["id"]


def test_carbon_monoxide_has_its_own_alarm_and_advice(home):
    home.hall.reports(co=400, for_seconds=180, every=10)

    assert home.incident["kind"] == "co"
    assert home.siren.is_on
    [text] = home.owner.texts
    assert text.startswith("CARBON MONOXIDE in Hall") and "fresh air" in text and fits(text)


def test_a_fire_in_one_home_leaves_another_alone(home, sirens):
    other = Household(home.server, sirens, "Mill House", "+12025550150")
    home.kitchen.burns()

    assert home.siren.is_on
    assert (other.incidents, other.siren.requests, other.owner.texts) == ([], [], [])


def test_no_channel_waits_for_another(home, sirens, twilio):
    bedroom = home.add_siren("Bedroom")
    sirens.hang(path=home.siren.hook)
    twilio.hang()

    home.kitchen.posts([{"smoke": 20}, {"smoke": 21}])

    wait_for(lambda: bedroom.is_on and home.siren.requests and twilio.requests)
    assert [d["status"] for d in (home.deliveries("siren")[0], *home.deliveries("sms"))] == ["sending"] * 2


@pytest.mark.on_both_databases
def test_deliveries_are_stored_with_the_incident_and_retried(home, sirens, twilio):
    sirens.answer(500, times=2)
    twilio.answer(429, times=1, path="Messages")

    home.kitchen.burns()
    home.server.wait(20, step=4)

    stored = home.api.call("GET", f"/v1/incidents/{home.incident['id']}")["deliveries"]
    attempts = {d["channel"]: (d["status"], d["attempts"]) for d in stored}
    assert (attempts["siren"], attempts["sms"]) == (("delivered", 3), ("delivered", 2))
    assert len({request.headers["webhook-id"] for request in home.siren.requests}) == 1


def test_without_twilio_the_sirens_work_and_everything_says_so(start_server, sirens, caplog):
    home = Household(start_server(twilio=None), sirens)
    home.kitchen.burns()

    assert home.siren.is_on
    [text] = home.deliveries("sms")
    assert text["status"] == "not_set_up"
    said = (text["detail"], caplog.text, home.problems[0], home.api.call("GET", "/healthz")["sms"])
    assert all("SMS is not set up" in words for words in said)


def test_one_glitch_is_not_a_fire(home):
    home.kitchen.reports(for_seconds=30)
    home.kitchen.reports(smoke=90)
    home.kitchen.reports(for_seconds=120)

    assert home.incidents == []


@pytest.mark.on_both_databases
def test_danger_followed_by_silence_is_a_fire_even_across_a_restart(home):
    home.kitchen.reports(for_seconds=30)
    assert home.kitchen.reports(smoke=30)["state"] == "warning"

    home.server.restart()
    home.server.wait(35)

    assert home.siren.is_on
    assert "fell silent" in home.incident["reason"]


def test_a_buffered_fire_that_is_already_over_still_sounds(home):
    smoke = [0] * 5 + [20] * 5 + [0] * 80
    home.kitchen.posts([{"time": 5 * i, "smoke": value} for i, value in enumerate(smoke)])
    home.server.settle()
    assert home.siren.is_on

    home.server.wait(15)
    assert home.siren.is_off
    assert [text.split()[0] for text in home.owner.texts] == ["FIRE", "All"]
