"""Neighbours, hushes that everyone sees, replies that are not understood, and the home's address."""

import re

import pytest
import requests

from app.incidents import reply_words
from app.messages import LANGUAGES, message, render
from tests.support.household import Household

FLAT_13 = "+12025550143"


def link_of(contact):
    return re.search(r"http\S+", contact.texts[0])[0]


def test_a_neighbour_is_not_offered_a_hush_and_is_told_why(public_home):
    home = public_home
    neighbour = home.add_contact("Flat 13", FLAT_13, can_hush=False)
    home.kitchen.smoulders()
    home.server.wait(125)
    link = link_of(neighbour)
    assert "Reply ACK. http" in neighbour.texts[0] and "Reply ACK or HUSH." in home.owner.texts[0]
    assert "hush" not in neighbour.calls[0].twiml and "2 to hush" in home.owner.calls[0].twiml
    assert "action=hush" not in requests.get(link).text
    assert "action=hush" in requests.get(link_of(home.owner)).text

    neighbour.replies("hush")
    assert neighbour.told("only the household can hush")
    for query in ("action=hush", "action=hush&revision=1"):
        assert "only the household can hush" in requests.post(f"{link}?{query}").text
    home.server.twilio.press(neighbour.calls[0], "2")
    home.server.settle()

    assert home.siren.is_on
    assert "Flat 13 (by key press) asked to hush, which only the household can do." in home.timeline


def test_a_neighbours_acknowledgement_stops_only_their_own_calls(home):
    neighbour = home.add_contact("Flat 13", FLAT_13, can_hush=False)
    home.kitchen.smoulders()
    neighbour.replies("OK")
    home.server.wait(125)
    assert neighbour.told("no more calls") and not neighbour.calls and len(home.owner.calls) == 1

    home.hall.burns()
    home.server.wait(125)
    assert len(neighbour.calls) == 1


def test_the_others_are_told_of_a_hush_once_however_often_it_is_pressed(home):
    home.api.call("PATCH", home.path, json={"time_zone": "Asia/Tokyo"})
    neighbour = home.add_contact("Flat 13", FLAT_13, can_hush=False)
    home.kitchen.smoulders()
    for _ in range(3):
        home.owner.replies("HUSH")
        home.kitchen.smoulders(10)

    [notice] = neighbour.told("silenced")
    assert re.match(r"Owner \(by text\) silenced the alarm at Rose Cottage until \d\d:\d\d JST\.", notice)
    assert not home.owner.told("silenced")


def test_an_unclear_reply_is_answered_once_in_a_while_and_for_one_home(public_home, sirens):
    home = public_home
    Household(home.server, sirens, "Flat 2")
    for body in ("HELP", "start"):
        home.owner.replies(body)
    assert not home.owner.told("not understood")

    for _ in range(3):
        home.owner.replies("I am driving, and will answer later")
    assert len(home.owner.told("There is no alarm now")) == 1

    home.server.wait(600, step=600)
    home.kitchen.smoulders()
    home.owner.replies("what?")
    assert len(home.owner.told("Reply ACK to stop the calls, or HUSH")) == 1 and home.siren.is_on


@pytest.mark.parametrize(
    ("danger", "can_hush"),
    [({"smoke": 20}, True), ({"gas": True}, True), ({"co": 400}, True), ({"smoke": 8, "co": 12}, False)],
)
def test_an_unclear_reply_is_offered_no_hush_that_would_be_refused(home, danger, can_hush):
    contact = home.add_contact("Flat 13", FLAT_13, can_hush=can_hush)
    home.kitchen.reports(for_seconds=30, **danger)
    contact.replies("what?")

    [answer] = contact.told("not understood")
    assert "Reply ACK" in answer and "HUSH" not in answer


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("action", ["ack", "hush"])
def test_every_reply_word_is_read_however_it_is_typed(language, action):
    for word in render(message(f"reply-words-{action}"), language).split():
        assert reply_words.read(f"{word.lower()}\N{IDEOGRAPHIC FULL STOP}") == (action, [])
        assert reply_words.read(f"{word}\N{FULLWIDTH DIGIT THREE}") == (action, ["3"])
        assert reply_words.read(f"不要{word}")[0] is reply_words.read(f"{word}了吗")[0] is None


def test_the_address_is_given_as_text_after_the_hazard(public_home):
    home = public_home
    home.api.call("PATCH", home.path, json={"address": "1 <b>Mill</b> & Lane"})
    home.kitchen.burns()
    home.server.wait(125)

    assert re.match(r"FIRE in Kitchen.* Address: 1 <b>Mill</b> & Lane\. Reply ACK", home.owner.texts[0])
    for markup in (home.owner.calls[0].twiml, requests.get(link_of(home.owner)).text):
        assert "Address: 1 &lt;b&gt;Mill&lt;/b&gt; &amp; Lane" in markup
