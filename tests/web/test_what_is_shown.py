import html
import re

import pytest
import requests

from tests.faults import outages
from tests.support.household import Household
from tests.support.server import ADMIN_TOKEN


class Visitor:
    def __init__(self, server, code):
        self.url, self.session = server.url, requests.Session()
        self.session.trust_env = False
        self.signing_in = self.post("/sign-in", data={"code": code}, allow_redirects=False)

    def get(self, path="/"):
        return self.session.get(self.url + path)

    def post(self, path, **options):
        return self.session.post(self.url + path, **options)

    def presses(self, action, home, incident=None, **options):
        query = {"home": home.id, "incident": incident or home.incident["id"], "action": action}
        response = self.post("/answer", params=query, **options)
        home.server.settle()
        return response

    @property
    def headline(self):
        return re.search(r'id="headline">(.*?)<', self.get().text)[1]

    @property
    def rooms(self):
        return dict(re.findall(r"(?s)<h3>(.*?)</h3>.*?</svg>\s*(.*?)</strong>", self.get().text))


@pytest.fixture
def household(home, code):
    return Visitor(home.server, code)


def test_only_a_room_that_is_heard_and_working_is_clear(home, household):
    assert household.rooms == {"Kitchen": "No report yet", "Hall": "No report yet"}
    home.kitchen.reports()
    home.hall.posts({"battery": 90})
    assert household.rooms["Hall"] != "Clear" and household.headline == "Not sure about Hall"

    home.hall.reports()
    assert household.headline == "All clear"
    home.hall.reports(temperature=-127, for_seconds=15)
    assert household.rooms == {"Kitchen": "Clear", "Hall": "Unknown"}

    home.server.wait(400)
    assert household.rooms == {"Kitchen": "Offline", "Hall": "Offline"}


def test_a_restart_does_not_make_a_silent_room_clear(home, household):
    home.kitchen.reports()
    home.server.stop()
    home.server.time.skipped += 3600
    home.server.start()
    assert household.rooms["Kitchen"] == "Offline"


def test_a_room_that_burns_and_falls_silent_stays_in_alarm(home, household):
    home.kitchen.burns()
    home.server.wait(400)
    assert (household.headline, household.rooms["Kitchen"]) == ("FIRE in Kitchen", "Alarm")
    assert "Not hushed" in household.presses("hush", home).text and home.siren.is_on


def test_a_yes_or_no_detector_has_a_state_and_no_chart(home, household):
    home.hall.posts({"smoke": False})
    assert household.rooms["Hall"] == "Clear" and "<figure" not in household.get().text
    home.hall.posts({"smoke": True})
    assert household.headline == "FIRE in Hall"


def test_a_button_from_an_old_alarm_does_not_hush_a_new_one(home, household):
    home.kitchen.smoulders()
    old = home.incident["id"]
    home.admin("close")
    home.hall.smoulders()
    assert "Nothing was done" in household.presses("hush", home, old).text and home.siren.is_on


def test_a_button_does_not_cover_a_room_that_alarmed_after_it_was_shown(home, household):
    def hush_button():
        return html.unescape(re.search(r'formaction="(answer[^"]*hush)"', household.get().text)[1])

    home.kitchen.smoulders()
    shown = hush_button()
    home.hall.smoulders()
    assert "Nothing was done" in household.post(f"/{shown}").text and home.siren.is_on
    assert "are hushed" in household.post(f"/{hush_button()}").text and home.siren.is_off


def test_a_siren_that_refuses_off_is_not_called_hushed(home, household, sirens):
    home.kitchen.smoulders()
    sirens.answer(500)
    page = household.presses("hush", home).text
    assert "Landing did not confirm" in page and "are hushed" not in page and "Extend" not in page

    sirens.mend()
    home.server.wait(15)
    assert "are hushed" in household.get().text


def test_a_room_that_misses_its_reports_is_not_clear(home, household):
    home.hall.posts({"smoke": False})
    home.kitchen.reports(for_seconds=15)
    home.server.wait(45)
    assert household.rooms == {"Kitchen": "Late", "Hall": "Clear"}
    assert household.headline == "Not sure about Kitchen"


def test_the_banner_and_texts_name_the_rooms_that_burn_now(home, household):
    home.kitchen.smoulders()
    for name in ("Nursery", "Garage"):
        home.add_node(name).posts({"smoke": True})
    home.kitchen.reports(for_seconds=180, every=30)
    home.api.call("PATCH", home.hall.path, json={"name": "Stairs"})
    home.hall.posts({"smoke": True})
    home.server.settle()
    assert home.owner.told("FIRE in Nursery, Garage and Stairs")

    home.api.call("PATCH", home.hall.path, json={"name": "Porch"})
    assert household.headline == "FIRE in Nursery, Garage and Porch"


def test_closing_by_hand_is_no_all_clear(home):
    home.kitchen.burns()
    home.admin("close")
    assert home.owner.told("have not shown Kitchen to be safe") and not home.owner.told("clear")


def test_names_stay_text(home, household):
    home.add_node("<i>\"Den'").smoulders()
    page = household.get()
    assert "<i>" not in page.text and "&lt;i&gt;" in page.text
    assert "unsafe" not in page.headers["Content-Security-Policy"]


@pytest.mark.on_both_databases
def test_the_charts_keep_the_peaks_of_the_last_hour(home, household):
    start = home.server.time.wall() - 5000
    home.kitchen.posts([{"time": start + s, "smoke": {100: 3, 4000: 2}.get(s, 0)} for s in range(5000)])
    curves = household.get(f"/curves?room={home.kitchen.id}").json()

    assert max(curves["smoke"]) == 2 and set(curves["co"]) == {None}
    assert len(curves["time"]) < 730 and curves["time"] == sorted(curves["time"])


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_signing_in_and_answering_need_no_database(home, code, postgresql):
    home.kitchen.smoulders()
    incident = home.incident["id"]
    with outages.postgresql_stopped(postgresql):
        household = Visitor(home.server, code)
        assert household.rooms["Kitchen"] == "Alarm"
        assert "Acknowledged" in household.presses("ack", home, incident).text
        household.presses("hush", home, incident)
        assert home.siren.is_off


def test_a_household_sees_and_answers_only_its_own_home(home, household, sirens):
    other = Household(home.server, sirens, "Mill House", "+12025550143")
    other.kitchen.smoulders()

    page = household.get(f"/?home={other.id}&room={other.kitchen.id}").text
    assert "Rose Cottage" in page and "Mill House" not in page and "ALARM" not in page
    assert household.get(f"/curves?room={other.kitchen.id}").status_code == 404
    assert household.presses("hush", other).status_code == 403
    household.presses("hush", home, other.incident["id"])
    assert other.siren.is_on


def test_the_admin_sees_every_home_with_alarms_first(home, sirens):
    other = Household(home.server, sirens, "Mill House", "+12025550143")
    other.kitchen.smoulders()
    admin = Visitor(home.server, ADMIN_TOKEN)

    assert re.findall(r'home=\d+">(.*?)<', admin.get().text) == ["Mill House", "Rose Cottage"]
    assert "ALARM in another home" in admin.get(f"/?home={home.id}").text
    admin.presses("hush", other)
    assert other.siren.is_off


def test_no_cookie_or_code_opens_the_api(home, code):
    for visitor in (Visitor(home.server, code), Visitor(home.server, ADMIN_TOKEN)):
        assert visitor.get("/v1/homes").status_code == 401
        for token in (code, visitor.session.cookies["hearthwatch"]):
            assert home.api.request("GET", "/v1/homes", token).status_code == 401


def test_a_code_works_as_a_phone_types_it_until_it_is_replaced(home, code, tmp_path):
    household = Visitor(home.server, f" {code.upper().replace('-', ' ')} ")
    cookie = household.signing_in.headers["Set-Cookie"]
    assert all(part in cookie for part in ("HttpOnly", "SameSite=lax", "Max-Age=34560000"))
    assert "Secure" not in cookie
    home.server.restart()
    assert "Rose Cottage" in household.get().text
    stored = b"".join(file.read_bytes() for file in (tmp_path / "data").iterdir())
    assert code.encode() not in stored and code.replace("-", "").encode() not in stored

    home.api.post(f"{home.path}/sign-in-code")
    assert "Rose Cottage" not in household.get().text


def test_behind_tls_the_cookie_is_secure_and_signing_out_drops_it(household, code):
    household.post("/sign-out")
    assert "Rose Cottage" not in household.get().text
    response = household.post("/sign-in", data={"code": code}, headers={"X-Forwarded-Proto": "https"})
    assert "Secure" in response.history[0].headers["Set-Cookie"]


@pytest.mark.parametrize("wrong", ["", "1", "1-aaaa-aaaa-aaaa-aaaa", "é", "9" * 5000, ADMIN_TOKEN[:-1]])
def test_a_wrong_code_is_refused(home, wrong):
    visitor = Visitor(home.server, wrong)
    assert visitor.signing_in.status_code == 403 and "Rose Cottage" not in visitor.get().text


def test_a_post_from_another_site_does_nothing(home, household, sirens):
    home.kitchen.smoulders()
    for headers in ({"Origin": sirens.url}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert household.presses("hush", home, headers=headers).status_code == 403
        assert household.post("/sign-out", headers=headers).status_code == 403
    assert home.siren.is_on

    household.presses("hush", home, headers={"Origin": home.server.url})
    assert home.siren.is_off


def test_sms_is_missed_only_by_a_home_that_would_use_it(start_server, sirens):
    api = start_server(twilio=None).api
    path = f"/v1/homes/{api.post('/v1/homes', name='Flat')['id']}"

    def misses_sms():
        return any("SMS" in problem for problem in api.call("GET", path)["problems"])

    assert misses_sms()
    api.post(f"{path}/contacts", name="Owner", apprise_url=sirens.url.replace("http", "json"))
    assert not misses_sms()
    api.post(f"{path}/contacts", name="Lodger", phone="+12025550143")
    assert misses_sms()
