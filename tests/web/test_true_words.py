"""The pages and messages advise what suits the hazard, and offer and claim only what is so."""

import pytest

from app.messages import LANGUAGES, message, render
from app.web.units import typeset
from tests.channels.test_actions import Action
from tests.support.server import ADMIN_TOKEN
from tests.web.test_controls import Person


@pytest.fixture
def household(home, code):
    home.kitchen.reports()
    home.hall.reports()
    return Person(home.server, code)


def test_a_co_warning_sends_nobody_towards_it(home, household):
    carer = home.add_contact("Carer", "+12025550144", warnings=True)
    home.add_node("Garage").repeats({"co": 40}, 4)
    home.hall.reports(temperature=55, for_seconds=5)
    assert household.headline == "Carbon monoxide in Garage"
    assert "fresh air" in household.get().text
    [text] = [text for text in carer.texts if "Garage" in text]
    assert "carbon monoxide" in text and "fresh air" in text and "take a look" not in text


@pytest.mark.parametrize("danger", [{"gas": True}, {"co": 600}, {"smoke": 20}, {"temperature": 120}])
def test_an_alarm_that_cannot_be_hushed_offers_no_hush(public_home, danger):
    home = public_home
    home.hall.repeats(danger, 30)
    assert home.admin("hush").status_code == 409
    [text, *_] = home.owner.told("Reply ACK")
    assert "Reply ACK. http" in text and "HUSH" not in text
    assert "Press 1" in home.owner.calls[0].twiml and "hush" not in home.owner.calls[0].twiml


def test_only_the_household_is_asked_to_reset(home, sirens):
    Action(home, sirens)
    neighbour = home.add_contact("Flat 13", "+12025550144", can_hush=False)
    home.kitchen.smoulders()
    home.admin("close")
    assert home.owner.told("reset it on the live page") and not neighbour.told("live page")
    assert neighbour.told("until the household resets it")


def test_an_alarm_shows_where_when_and_who_answered_and_no_snooze(home, household):
    home.api.post("/v1/homes", name="Mill House")
    home.api.request("PATCH", home.path, json={"address": "1 Rose Lane"})
    household.taps("Snooze for 1 h")
    home.hall.smoulders()
    banner = household.get().text.partition('id="banner"')[2].partition("</section>")[0]
    assert "Stops the calls" in banner and "snoozed" not in banner

    admin = Person(home.server, ADMIN_TOKEN)
    assert all(words in admin.get().text for words in ("1 Rose Lane", "Began", "has not answered yet"))
    household.presses("ack", home)
    assert "Acknowledged by the household" in admin.get().text


def test_no_calls_are_promised_where_nobody_has_a_phone(home, household):
    home.api.call("DELETE", home.owner.path)
    home.hall.smoulders()
    assert "Stops the calls" not in household.get().text


def test_the_logbook_has_the_mark_and_labels_the_end(home, household):
    home.hall.smoulders()
    home.admin("close")
    household.taps("A real fire")
    page = household.get("/logbook").text
    assert "Marked as a real fire." in page and "End: <time>" in page


@pytest.mark.parametrize("language", LANGUAGES)
def test_english_details_are_kept_for_failures(language):
    def said(status):
        return render(message("logbook-result", status=status, detail="HTTP"), language)

    assert "HTTP" in said("failed") and ("HTTP" in said("delivered")) == (language == "en")


def test_a_page_has_proper_units_and_leaves_names_alone():
    event = message("event-verdict", room="Flat 2 C", reason=message("temperature-jump", value=60))
    assert typeset(event, "en") == "Flat 2 C: The temperature has jumped to 60 °C."
