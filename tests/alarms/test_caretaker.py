"""A caretaker who is a contact of many homes hears of one outage once."""

import pytest

from app.incidents import digests, troubles
from app.messages import message, render
from app.runtime import merging
from tests.faults import outages
from tests.support.household import Household

CARETAKER = "+12025550142"


def flats(server, sirens, count):
    return [Household(server, sirens, f"Flat {number}", CARETAKER) for number in range(1, count + 1)]


def broker(home, away):
    text, name = message("trouble-broker") if away else None, troubles.key("home", home.id, "mqtt")
    home.server.run(home.server.service.commit_loop.run(home.id, troubles.update, name, text))


@pytest.mark.slow
def test_forty_homes_that_fall_silent_send_one_text_and_one_when_they_are_back(server, sirens):
    homes = flats(server, sirens, 40)
    caretaker, resident = homes[0].owner, homes[6].add_contact("Resident", "+12025550143")
    for home in homes:
        home.kitchen.reports(for_seconds=1, every=1)
    server.wait(480, step=30)

    [text] = caretaker.texts
    assert text.startswith("Hearthwatch at Flat 1, Flat 2, ") and text.count("Flat") == 40
    assert text.endswith("Flat 40 needs attention: the Kitchen node is offline.")
    assert resident.texts == ["Hearthwatch at Flat 7 needs attention: the Kitchen node is offline."]
    assert {d["status"] for home in homes for d in home.deliveries("sms")} == {"delivered"}

    for home in homes:
        home.kitchen.reports(for_seconds=1, every=1)
    server.wait(merging.WAIT_S, step=30)
    assert len(caretaker.texts) == 2 and caretaker.told("one problem fewer")[0].count("Flat") == 40


def test_waiting_notices_outlast_a_restart_and_hold_up_no_alarm(server, sirens):
    homes = flats(server, sirens, 3)
    for home in homes:
        broker(home, away=True)
    homes[0].kitchen.burns()
    homes[1].kitchen.burns()
    assert [text[:25] for text in homes[0].owner.texts] == [f"FIRE in Kitchen at Flat {n}" for n in (1, 2)]

    server.stop()
    server.start()
    server.wait(merging.WAIT_S)
    [text] = homes[0].owner.told("needs attention")
    assert "Flat 1, Flat 2 and Flat 3 needs attention: the MQTT broker" in text


def test_troubles_too_many_to_spell_out_still_name_every_home():
    def notice(number):
        news = message("news-trouble" if number else "news-recovery", trouble=f"node {number} is offline")
        return f"Flat {number}", message("notice", home=f"Flat {number}", news=news)

    text = render(digests.of([notice(number) for number in range(40)], "en"))

    assert (
        "needs attention at 39 of your homes: Flat 1, " in text
        and "fewer problems at 1 of your homes: Flat 0." in text
    )
    assert all(f"Flat {number}" in text for number in range(40)) and len(text) < digests.LONGEST


@pytest.mark.slow
def test_notices_are_merged_while_the_database_is_away(server, sirens):
    homes = flats(server, sirens, 3)
    with outages.sqlite_locked(server.settings.data_dir):
        homes[0].kitchen.posts({"smoke": 0})
        server.wait(165)
        [text] = homes[0].owner.texts

    assert "Flat 1, Flat 2 and Flat 3 needs attention: the server's database" in text
