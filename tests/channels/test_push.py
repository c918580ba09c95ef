"""The real Apprise, against a stand-in for an ntfy server."""

import json
import logging
import subprocess
import sys

import pytest
import requests
from apprise.manager_plugins import NotificationManager

from app.channels import push
from app.channels.priorities import HIGHEST
from app.demo.standin import wait_for
from app.domain.delivery import Delivery
from tests.channels.relays import Inbox
from tests.support.household import Household

TOPIC = "hunter2-topic"


class Ntfy(Inbox):
    def address(self, topic=TOPIC):
        return f"{self.url.replace('http', 'ntfy')}/{topic}?mode=private"

    @property
    def pushes(self):
        return [(r.json["message"], r.headers.get("X-Priority")) for r in self.requests if not r.fault]

    def told(self, words):
        return [priority for message, priority in self.pushes if words in message]


@pytest.fixture
def ntfy():
    with Ntfy() as running:
        yield running


def add(home, url, phone=None, **options):
    return home.add_contact("Neighbour", phone, apprise_url=url, **options)


def channels(home):
    every = home.api.items(f"{home.path}/deliveries")
    return {delivery["channel"] for delivery in every if delivery["target_name"] == "Neighbour"}


def test_a_home_without_twilio_is_told_and_only_the_alarm_is_loud(start_server, sirens, ntfy):
    home = Household(start_server(twilio=None), sirens)
    neighbour = add(home, ntfy.address())
    assert home.api.call("GET", neighbour.path)["problem"] is None

    home.kitchen.burns()
    home.hall.burns()
    home.admin("close")
    home.server.wait(200)

    assert ntfy.pushes[0][0].startswith("FIRE in Kitchen at Rose Cottage.")
    assert ntfy.told("Get everyone out") == ["max", "max"] and ntfy.told("WORSE") == ["max"]
    assert ntfy.told("has ended") == [None] and set(ntfy.told("is offline")) == {None}
    assert channels(home) == {"push"}


@pytest.mark.real_time
def test_both_channels_are_told_everything(home, ntfy):
    neighbour = add(home, ntfy.address(), "+12025550143", warnings=True)
    home.api.post(f"{neighbour.path}/test")
    home.kitchen.reports(co=60, for_seconds=2400, every=60)
    home.kitchen.burns()
    home.admin("close")

    for words in ("TEST", "Heads-up", "FIRE", "has ended"):
        assert len(neighbour.told(words)) == len(ntfy.told(words)) > 0, words
    assert set(ntfy.told("Heads-up") + ntfy.told("TEST")) == {None}


def test_a_test_with_a_call_is_as_loud_as_an_alarm(home, ntfy):
    home.api.post(f"{add(home, ntfy.address() + '&priority=low').path}/test?call=true")

    assert ntfy.told("TEST") == ["max"] and channels(home) == {"push"}


def test_the_push_is_repeated_until_its_link_acknowledges(public_home, ntfy):
    home = public_home
    add(home, ntfy.address())
    home.kitchen.burns()
    home.server.wait(125)
    assert ntfy.told("UNANSWERED") == ["max"] and channels(home) == {"push"}

    requests.post(ntfy.pushes[0][0].split()[-1], params={"action": "ack"}).raise_for_status()
    home.server.wait(300)
    assert home.incident["acknowledged_by"] == "Neighbour (by link)"
    assert len(ntfy.told("UNANSWERED")) == 1


def test_mending_a_url_in_mid_fire_tells_the_new_one_and_ends_the_old_link(public_home, ntfy):
    neighbour = add(public_home, ntfy.address("stranger"))
    public_home.kitchen.burns()
    public_home.api.call("PATCH", neighbour.path, json={"apprise_url": ntfy.address()})
    public_home.server.settle()

    assert [requests.get(message.split()[-1]).status_code for message, _ in ntfy.pushes] == [404, 200]


def test_a_tier_that_no_push_reaches_gives_way_to_the_next(home, ntfy):
    home.api.call("PATCH", home.owner.path, json={"tier": 2})
    add(home, ntfy.address())
    ntfy.answer(503)
    home.kitchen.burns()
    home.server.wait(125)

    assert home.owner.calls and home.owner.told("pushes do not reach Neighbour")


def test_an_all_clear_never_overtakes_its_alarm(home, ntfy):
    add(home, ntfy.address())
    ntfy.answer(503)
    home.kitchen.burns()
    home.admin("close")
    assert home.owner.told("has ended")

    ntfy.mend()
    home.server.wait(45)
    assert ["has ended" in message for message, _ in ntfy.pushes] == [False, True] and ntfy.told("FIRE")


@pytest.mark.parametrize("status", [307, 403])
def test_a_refusal_is_reported_without_the_url(home, ntfy, caplog, status):
    caplog.set_level(logging.WARNING)
    neighbour = add(home, ntfy.address() + "&optional=yes")
    ntfy.answer(status)
    home.kitchen.burns()

    (delivery,) = home.deliveries("push")
    assert delivery["status"] == "failed" and f"HTTP {status}" in delivery["detail"]
    assert len(ntfy.requests) == 1 and home.owner.told("pushes do not reach Neighbour")
    assert TOPIC not in json.dumps([home.api.call("GET", neighbour.path), delivery, home.timeline])
    assert TOPIC not in "".join(r.getMessage() for r in caplog.records if r.name != "apprise")
    assert not logging.getLogger("apprise").propagate


def test_services_that_hang_hold_up_nobody(home, ntfy):
    with Ntfy() as stuck:
        for i in range(40):
            add(home, stuck.address(f"topic{i}") + "&rto=25")
        add(home, ntfy.address())
        stuck.hang()
        home.kitchen.posts([{"smoke": 20}, {"smoke": 21}])

        assert wait_for(
            lambda: len(stuck.requests) == 40 and ntfy.pushes and home.owner.texts and home.siren.is_on
        )


def test_a_contact_needs_a_channel_that_can_work(home):
    for url, cause in [
        (None, "give a `phone`"),
        ("hunter2", "cannot use it"),
        ("nosuch://hunter2", "cannot use it"),
        ("ntfy://***", "in place of"),
        ("ntfy://ntfy.example/hunter2/other", "several recipients"),
    ]:
        response = home.api.request("POST", f"{home.path}/contacts", json={"name": "A", "apprise_url": url})
        assert response.status_code == 422 and cause in response.text and "hunter2" not in response.text
    assert home.api.request("PATCH", home.owner.path, json={"phone": None}).status_code == 422


@pytest.mark.parametrize("host", ["169.254.1.1", "[fe80::1]"])
def test_a_link_local_address_is_refused(host):
    """The guard alone: nothing connects."""
    assert "link-local" in push.problem_with(f"json://{host}/")


def posted(monkeypatch, url, text):
    """What Apprise would post to a service whose address is fixed."""
    sent, response = [], requests.Response()
    response.status_code, response._content = 200, b"ok"
    monkeypatch.setattr(requests.Session, "request", lambda *_, **kw: sent.append(kw["data"]) or response)
    delivery = Delivery("", "push", 1, "", "alarm", text, 0, 0, 0)
    assert push._notify(url, delivery, "https://alarm.example/a/1-abc").status == "delivered"
    return sent[0] if isinstance(sent[0], dict) else json.loads(sent[0])


@pytest.mark.parametrize(
    ("url", "field", "escaped"),
    [
        ("tgram://123456789:abcdefg_hijklmnop/12345", "text", "&lt;b&gt;*Hall*"),
        ("discord://1234567890/abcdefghijklmnop", "content", r"\<b\>\*Hall\*"),
        ("gchat://workspace/key/token", "text", "&lt;b&gt;"),
    ],
)
def test_names_stay_text_and_the_link_stays_whole(monkeypatch, url, field, escaped):
    body = posted(monkeypatch, url, "FIRE in <b>*Hall* @everyone.")[field]

    assert escaped in body and "@everyone" not in body and "https://alarm.example/a/1-abc" in body


def test_pushover_and_gotify_get_their_highest_priority(monkeypatch):
    assert posted(monkeypatch, f"pover://{'u' * 30}@{'a' * 30}", "FIRE")["priority"] == "2"
    assert posted(monkeypatch, "gotify://gotify.example/token", "FIRE")["priority"] == 10


def test_an_e_mail_is_marked_important():
    service = push._service("mailto://owner:hunter2@mail.example", urgent=True)

    assert service.headers == {"X-Priority": "1", "Importance": "high"}


def test_every_priority_is_one_that_apprise_knows():
    plugins = {p.__name__.removeprefix("Notify"): p.template_args for p in NotificationManager().plugins()}
    for name, query in HIGHEST.items():
        for key, value in query.items():
            choices = [value] if key.startswith("+") else plugins[name][key].get("values", [value])
            named = choices.values() if isinstance(choices, dict) else ()
            assert value in [*map(str, choices), *named], name


@pytest.mark.server
def test_apprise_is_loaded_before_an_alarm_but_only_if_somebody_uses_it():
    script = """
import asyncio, sys
import app.api.server
from app.channels.push import PushChannel
from app.settings import Settings
for url in (None, "ntfy://topic"):
    asyncio.run(PushChannel(Settings()).prepare([url]))
    print("apprise.plugins.ntfy" in sys.modules, "apprise" in sys.modules)
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.split() == ["False", "False", "True", "True"]


def test_a_push_can_be_answered_on_the_home_network(start_server, sirens, ntfy):
    home = Household(start_server(twilio=None, lan_url="http://alarm.test:8000"), sirens)
    add(home, ntfy.address())
    home.kitchen.burns()

    [request] = ntfy.requests
    link = request.headers["X-Click"]
    assert link.startswith("http://alarm.test:8000/a/") and request.json["message"].endswith(link)
    button = f'action=http, label="Acknowledge", url={link}?action=ack, method=POST'
    assert request.headers["X-Actions"] == button

    here = f"{link}?action=ack".replace("http://alarm.test:8000", home.server.url)
    assert requests.get(here).ok and home.incident["acknowledged_by"] is None
    assert requests.post(here).ok and home.incident["acknowledged_by"] == "Neighbour (by link)"


def test_a_push_offers_no_hush_for_gas(public_home, ntfy):
    add(public_home, ntfy.address())
    public_home.kitchen.sends({"gas": True})
    assert "GAS" in ntfy.pushes[0][0] and "\nAcknowledge: " in ntfy.pushes[0][0]
