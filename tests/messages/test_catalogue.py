"""What every language's file must keep to."""

from functools import cache
from pathlib import Path

import pytest
from fluent.syntax import ast, parse
from fluent.syntax.visitor import Visitor

from app import messages
from app.channels.segments import compose
from app.demo.twilio_records import Text as Sms
from app.domain.hazards import HAZARDS
from app.domain.sensors import SENSORS
from app.incidents import reply_words
from app.incidents.wording import MOST_NAMES
from app.messages import ENGLISH, LANGUAGES, message, render, sentences, voice

TRANSLATIONS = [language for language in LANGUAGES if language != ENGLISH]
RESERVED = {
    *("STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"),
    *("START", "UNSTOP", "YES", "HELP", "INFO"),
    *("ARRET", "ARRÊT", "AIDE", "STOPP", "ENDE", "HILFE", "ALTO", "BAJA", "PARAR", "AYUDA", "退订", "TD"),
}
"""Twilio's opt-out, opt-in and help words, then those that carriers use in other countries."""
LINK = "https://alarm.example.org/a/1-mfrggzdfmztwq2lk1"


@cache
def entries(language):
    return parse((Path(messages.__file__).parent / f"{language}.ftl").read_text("utf-8")).body


@cache
def catalogue(language):
    return {entry.id.name: entry for entry in entries(language) if isinstance(entry, ast.Message)}


class Variables(Visitor):
    """The variables of a message, and of the messages that it refers to."""

    def __init__(self, language, code):
        self.language, self.names = language, set()
        self.visit(catalogue(language)[code])

    def visit_VariableReference(self, node):
        self.names.add(node.id.name)

    def visit_MessageReference(self, node):
        self.visit(catalogue(self.language)[node.id.name])


def alarm_text(language, hazard, rooms, home, address):
    what = message("alarm-what", hazards=message(f"hazard-{hazard}-heading"), rooms=rooms)
    advice = message("advice-with-address", advice=message(f"hazard-{hazard}-advice"), address=address)
    body = compose(message("alarm-worse", what=what, home=home, advice=advice), True, LINK, language)
    return Sms(to="", from_="", body=body, form={})


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_parses_and_has_each_code_once(language):
    assert [entry.content for entry in entries(language) if isinstance(entry, ast.Junk)] == []
    assert sum(isinstance(entry, ast.Message) for entry in entries(language)) == len(catalogue(language))


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_it_has_only_the_codes_and_variables_of_english(language):
    assert catalogue(language).keys() - catalogue(ENGLISH).keys() == set()
    differing = [
        c for c in catalogue(language) if Variables(language, c).names != Variables(ENGLISH, c).names
    ]
    assert differing == []


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_it_lacks_no_sentence(language):
    assert catalogue(ENGLISH).keys() - catalogue(language).keys() == set()


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_it_has_a_voice_and_a_name_for_every_sensor(language):
    assert voice(language).keys() == {"language", "voice"}
    [choice] = catalogue(language)["sensor-name"].value.elements
    assert {variant.key.name for variant in choice.expression.variants} >= set(SENSORS)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("action", "key"), [("ack", "1"), ("hush", "2")])
def test_reply_words_are_offered_mean_one_thing_and_opt_nobody_out(language, action, key):
    words = render(message(f"reply-words-{action}"), language).upper().split()
    assert {reply_words.read(word)[0] for word in [*words, key]} == {action}
    assert not any(reply_words.patterns()[action].fullmatch(word.casefold()) for word in RESERVED)
    for code in ("text-answerable", "answer-unclear", "answer-which-home"):
        offer = render(message(code, text="", home="", number="", action=action), language)
        assert any(word in offer for word in words)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("hazard", HAZARDS)
def test_an_alarm_text_is_whole_and_within_twilios_limit(language, hazard):
    names = ["Zoë's Küche", "Rose Cottage", "1 Rose Lane, Ambridge"]
    text = alarm_text(language, hazard, names[:1], *names[1:])
    said = [render(message(f"hazard-{hazard}-{part}"), language) for part in ("heading", "advice")]
    assert all(part in text.body for part in [*names, *said, LINK])
    assert text.segments <= 5

    longest = alarm_text(language, hazard, ["房" * 100] * MOST_NAMES, "家" * 100, "路" * 200)
    assert len(longest.body) <= 1600


@pytest.mark.parametrize("language", ["en", "de", "es", "fr"])
def test_a_fire_in_a_latin_alphabet_takes_two_segments(language):
    assert alarm_text(language, "fire", ["Kitchen"], "Rose Cottage", "1 Rose Lane, Ambridge").segments == 2


def test_chinese_has_its_own_separators_and_keeps_its_quotation_marks():
    rooms = message("page-home-alarm", where=["厨房", "客厅", "卧室"])
    assert render(rooms, "zh") == "厨房、客厅和卧室有危险"
    both = sentences(message("refused-ended"), message("unready-no-siren"))
    assert compose(both, True, None, "zh") == "该事件已结束。尚未添加警笛。回复“确认”或“消音”。"
