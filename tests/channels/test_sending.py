import socket
import threading

import pytest

from app.channels.segments import compose, fits
from app.demo.standin import wait_for
from app.incidents import wording
from app.incidents.home import Home
from app.incidents.incident import Incident, Room

LINK = "https://alarm.example.org/a/1-mfrggzdfmztwq2lk"


def test_a_redirect_is_not_followed(home, sirens):
    sirens.answer(302)
    home.kitchen.burns()

    assert [request.path for request in sirens.requests] == [home.siren.hook]
    assert "not followed" in home.deliveries("siren")[0]["detail"]


@pytest.mark.parametrize("link", [None, LINK])
@pytest.mark.parametrize("hazards", [["fire"], ["co"], ["fire", "co"]])
@pytest.mark.parametrize("room", ["Hall", "Children\u2019s bedroom", "Küche [back]"])
def test_an_alarm_stays_gsm7_and_has_every_way_to_answer(room, hazards, link):
    incident = Incident("", hazards[0], 0, "", rooms={1: Room(room, "", hazards)})
    text = compose(wording.alarm(Home(1, "Rose Cottage"), incident, "alarm-worse"), True, link)

    assert fits(text.removesuffix(f" {LINK}"))
    assert "Get everyone" in text and "Reply ACK or HUSH." in text and (link or "") in text


@pytest.mark.parametrize("length", [100, 130, 150, 160, 300])
def test_long_names_cost_a_segment_and_never_a_way_to_answer(length):
    assert compose("x" * length, True, LINK).endswith(f"x Reply ACK or HUSH. {LINK}")


def test_a_name_outside_gsm7_is_kept_whole():
    assert compose("FIRE in 厨房.", True, LINK) == f"FIRE in 厨房. Reply ACK or HUSH. {LINK}"


def test_names_that_hang_hold_up_no_other_siren_and_no_text(home, sirens, monkeypatch):
    look_up, released = socket.getaddrinfo, threading.Event()

    def hanging(host, *rest, **options):
        if host.endswith(".local"):
            released.wait()
            raise socket.gaierror
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", hanging)
    for i in range(40):
        home.api.post(f"{home.path}/sirens", name="Dark", url=f"http://siren-{i}.local/")
    home.api.post(
        f"{home.path}/sirens", name="Named", url=sirens.url.replace("127.0.0.1", "localhost") + "/named"
    )
    try:
        home.kitchen.posts([{"smoke": 20}, {"smoke": 21}])
        assert wait_for(lambda: "/named" in sirens.sounding and home.owner.texts)
    finally:
        home.server.stop()
        released.set()
