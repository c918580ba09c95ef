"""A text whose answer was lost is sent again, unless Twilio certainly has it."""

from datetime import timedelta

import pytest

from app.demo.standin import wait_for
from app.runtime import repeats
from tests.support.household import Household

pytestmark = pytest.mark.real_time

FIRE = [{"smoke": 20}, {"smoke": 21}]


@pytest.fixture
def lose_answer(twilio, monkeypatch):
    """Twilio takes the next text, and then answers 500. `then` is called with that text."""

    def arm(then=lambda text: None):
        create = twilio._create

        def take_and_fail(kind, form):
            response = create(kind, form)
            if kind != "Messages":
                return response
            monkeypatch.setattr(twilio, "_create", create)
            then(twilio.texts[-1])
            return twilio._refuse(500)

        monkeypatch.setattr(twilio, "_create", take_and_fail)

    return arm


def retried(home):
    def taken():
        texts = home.deliveries("sms")
        return any(text["attempts"] > 1 and text["status"] in ("sent", "delivered") for text in texts)

    return wait_for(taken, "the retry")


def test_a_text_that_twilio_has_is_not_sent_again(home, twilio, lose_answer):
    lose_answer()
    home.kitchen.posts(FIRE)
    assert retried(home) and len(twilio.texts) == 1


@pytest.mark.parametrize("doubt", ["listed late", "hangs", "refuses", "dropped", "too old", "other words"])
def test_any_doubt_sends_it_again(home, twilio, lose_answer, monkeypatch, doubt):
    monkeypatch.setattr(repeats, "TIMEOUT_S", 0.3)
    if doubt == "dropped":
        twilio.undeliver(home.owner.phone, 30003)
    lose_answer(
        {
            "listed late": lambda text: setattr(twilio, "listing_delay_s", 60),
            "hangs": lambda text: twilio.hang(times=1, path="Messages"),
            "refuses": lambda text: twilio.answer(500, times=1, path="Messages"),
            "dropped": lambda text: None,
            "too old": lambda text: setattr(text, "created", text.created - timedelta(seconds=60)),
            "other words": lambda text: setattr(text, "body", "All clear."),
        }[doubt]
    )
    home.kitchen.posts(FIRE)
    wait_for(lambda: len(twilio.texts) == 2)


@pytest.mark.on_both_databases
def test_the_same_words_of_an_earlier_incident_are_not_taken_for_this_text(home, twilio):
    home.kitchen.posts(FIRE)
    wait_for(lambda: twilio.texts)
    home.api.call("POST", f"/v1/incidents/{home.incident['id']}/close")
    wait_for(lambda: len(twilio.texts) == 2)
    twilio.texts[0].created += timedelta(seconds=30)  # So that its time cannot give it away.

    twilio.answer(500, times=1, path="Messages")
    home.kitchen.posts(FIRE)

    assert retried(home)
    assert [text.body for text in twilio.texts].count(twilio.texts[0].body) == 2


def test_nor_are_those_of_another_home_whose_answer_was_lost(home, sirens, twilio, lose_answer):
    name = home.api.call("GET", home.path)["name"]
    namesake = Household(home.server, sirens, name, home.owner.phone)
    lose_answer(lambda text: twilio.answer(500, times=1, path="Messages"))
    home.kitchen.posts(FIRE)
    wait_for(lambda: twilio.texts)
    namesake.kitchen.posts(FIRE)

    assert retried(home) and retried(namesake)
    assert [text.body for text in twilio.texts] == [twilio.texts[0].body] * 3
