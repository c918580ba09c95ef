import re
from pathlib import Path

import pytest

import app
from app.channels.channel import Channel
from app.channels.registry import CHANNELS
from app.demo.standin import wait_for
from app.domain.delivery import SendResult
from app.messages import message, render


@pytest.fixture
def paged(monkeypatch):
    """What a channel that is only a class and an entry in the list has been asked to send."""
    sent = []

    class Pager(Channel):
        name, written, trouble_parts = "pager", True, ("pager",)

        @staticmethod
        def address(contact):
            return contact.phone

        async def send(self, delivery, context):
            sent.append(render(delivery.text))
            return SendResult("failed", "Out of range.")

    monkeypatch.setitem(CHANNELS, "pager", Pager)
    return sent


def test_a_new_channel_carries_alarms_and_raises_its_trouble(paged, home):
    home.kitchen.burns()

    wait_for(
        lambda: any("by pager do not reach Owner" in p for p in home.api.call("GET", home.path)["problems"])
    )
    assert paged[0].startswith("FIRE in Kitchen")


def test_an_event_has_a_sentence_a_code_and_parameters(home):
    home.kitchen.burns()

    event = next(e for e in home.api.items(f"{home.path}/timeline") if e["kind"] == "alarm")
    assert (event["code"], event["params"]["room"]) == ("event-verdict", "Kitchen")
    assert event["detail"].startswith("Kitchen: ")


def test_every_code_that_the_source_names_is_in_the_catalogue():
    source = "".join(file.read_text() for file in Path(app.__file__).parent.rglob("*.py"))
    codes = set(re.findall(r'\bmessage\(\s*"([\w-]+)"', source)) - {"sentences"}

    assert len(codes) > 50
    assert [code for code in codes if render(message(code)) == code] == []
