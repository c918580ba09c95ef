"""Each contact is told in their own language, and can answer in it."""

from xml.etree import ElementTree

import pytest
import requests

from tests.channels.test_push import Ntfy

PHONE = "+12025550143"


def say(twiml):
    [element] = ElementTree.fromstring(twiml).iter("Say")
    return element.get("language"), element.get("voice"), element.text


@pytest.mark.parametrize(
    ("tag", "alarm", "speaker", "press", "acknowledged", "word", "hushed"),
    [
        ("zh-CN", "火警", ("cmn-CN", "Polly.Zhiyu"), "请按1", "已确认", "消音。", "警笛已消音"),
        ("DE", "FEUER in Kitchen", ("de-DE", "Polly.Marlene"), "die 1", "Bestätigt", "Stumm", "sind stumm"),
    ],
)
def test_an_alarm_reaches_a_contact_in_their_language(
    public_home, twilio, tag, alarm, speaker, press, acknowledged, word, hushed
):
    home = public_home
    with Ntfy() as ntfy:
        contact = home.add_contact("Lodger", PHONE, language=tag, apprise_url=ntfy.address())
        home.kitchen.smoulders()
        home.server.wait(120)
        assert contact.texts[0].startswith(alarm) and ntfy.pushes[0][0].startswith(alarm)
        assert home.owner.texts[0].startswith("FIRE in Kitchen")

        *voice, words = say(contact.calls[0].twiml)
        assert tuple(voice) == speaker and alarm in words and press in words
        *voice, words = say(twilio.press(contact.calls[0], 1).body)
        assert tuple(voice) == speaker and words.startswith(acknowledged)

        assert home.siren.is_on
        contact.replies(word)
        assert home.siren.is_off and contact.told(hushed)


@pytest.mark.parametrize(("asked", "language"), [("nl,fr-CH;q=0.9,en;q=0.8", "fr"), ("nl,*", "en")])
def test_a_page_is_in_the_first_language_of_the_browsers_that_we_have(home, asked, language):
    page = requests.get(f"{home.server.url}/a/0", headers={"Accept-Language": asked}, timeout=10)
    assert f'<html lang="{language}"' in page.text


def test_a_language_is_taken_from_its_tag_or_refused(home):
    assert home.api.call("PATCH", home.owner.path, json={"language": "es_MX"})["language"] == "es"

    refusal = home.api.request("PATCH", home.owner.path, json={"language": "tlh"})
    assert refusal.status_code == 422 and "de, en, es, fr, zh" in refusal.text
    assert home.api.call("GET", home.owner.path)["language"] == "es"
