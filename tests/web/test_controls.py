import html
import re

import pytest

from tests.channels.test_actions import Action
from tests.faults import outages
from tests.support.household import Household
from tests.support.server import ADMIN_TOKEN
from tests.web.test_what_is_shown import Visitor


class Person(Visitor):
    def target(self, words, path="/"):
        """Where the link or button with these words leads, if the page has one."""
        found = re.search(
            rf'(?:href|action)="([^"]*)"[^>]*>\s*(?:<button[^>]*>|<b>)?{words}', self.get(path).text
        )
        return found and "/" + html.unescape(found[1]).removeprefix("./")

    def taps(self, words, path="/"):
        return self.post(self.target(words, path)).text


@pytest.fixture
def household(home, code):
    home.kitchen.reports()
    home.hall.reports()
    return Person(home.server, code)


@pytest.fixture
def admin(home):
    return Person(home.server, ADMIN_TOKEN)


def test_only_an_admin_closes_and_only_the_alarm_that_was_shown(home, household, admin):
    home.kitchen.smoulders()
    shown = admin.target("Close it now")
    assert not household.target("Close it now") and "not allowed" in household.post(shown).text

    home.hall.smoulders()
    assert "the alarm has changed" in admin.post(shown).text and home.siren.is_on
    admin.taps("Close it now")
    home.server.settle()
    assert home.siren.is_off and home.owner.told("closed by an admin")


def test_an_admin_calibrates_clean_air(home, household, admin):
    loft = home.add_node("Loft", units={"smoke": "raw"}, calibration={"smoke": {"top": 4095}})
    assert "Not calibrated" in admin.taps("Calibrate Loft")

    loft.repeats({"smoke": 400}, 40, every=10)
    assert "not allowed" in household.post(admin.target("Calibrate Loft")).text
    assert "Loft was calibrated" in admin.taps("Calibrate Loft")
    assert home.api.call("GET", loft.path)["calibration"]["smoke"]["zero"] == 400


def test_a_snooze_shows_everywhere_until_it_is_ended(home, household, admin):
    home.api.post("/v1/homes", name="Mill House")
    assert household.taps("Snooze for 1 h").count("Kitchen is snoozed until <time") == 2
    assert "Kitchen is snoozed until" in admin.get().text
    assert "is snoozed until <time" not in household.taps("End the snooze")
    too_long = f"/snooze?home={home.id}&room={home.kitchen.id}&minutes=9999"
    assert "cannot be snoozed" in household.post(too_long).text


def test_an_action_waits_on_the_page_for_its_reset(home, household, sirens):
    valve = Action(home, sirens)
    home.kitchen.smoulders()
    assert not household.target("Reset") and "must stay as it is" in household.get().text
    assert (
        "cannot be reset" in household.post(f"/reset?home={home.id}&action={valve.id}").text and valve.engaged
    )

    home.admin("close")
    household.taps("Reset")
    home.server.settle()
    assert valve.orders[-1] == "on" and "Reset</button>" not in household.get().text
    for path in ("/", "/logbook"):
        assert re.search(
            r"A reset of Gas valve was ordered by [^.]*\.(</td>\s*<td>| )Got through",
            household.get(path).text,
        )


def test_a_neighbour_cannot_hush_snooze_or_reset(home, household, sirens):
    valve = Action(home, sirens)
    neighbour = home.add_contact("Flat 13", "+12025550144", can_hush=False)
    presses = [household.target("Snooze for 1 h")]
    home.kitchen.smoulders()
    presses += [household.target("Hush"), f"/reset?home={home.id}&action={valve.id}"]
    household.post("/who", data={"contact": neighbour.id})

    assert not household.target("Hush") and not household.target("Reset")
    assert all("not allowed" in household.post(press).text for press in presses)
    assert home.siren.is_on and valve.engaged


def test_a_test_shows_what_came_of_it(home, household, sirens):
    def results():
        home.server.wait(10)
        page = household.get("/?show=upkeep").text
        return dict(re.findall(r'<span>([^<]*)</span> <strong class="state">(.*?)<', html.unescape(page)))

    household.taps("Test sirens")
    assert results()['"on" to Landing'] == "Confirmed" and home.owner.told("only a test")
    assert "A test was started by the household" in home.api.request("GET", f"{home.path}/timeline").text
    assert re.search(r'Landing</span> <span class="note">\s*<time', household.get().text)

    sirens.answer(500)
    household.taps("Test sirens")
    assert results()['"on" to Landing'] != "Confirmed"


def test_a_warning_sorts_first_whatever_page_its_home_was_on(home, admin, sirens, monkeypatch):
    monkeypatch.setattr("app.web.overview.HOMES_ON_A_PAGE", 1)
    other = Household(home.server, sirens, "Mill House", "+12025550143")
    other.kitchen.reports(temperature=55)
    home.server.restart()
    assert "Take a look in Kitchen" in admin.get().text and "Rose Cottage" in admin.get("/?page=2").text


def test_an_alarm_takes_the_charts_to_its_room_until_another_is_chosen(home, household):
    chosen = household.target("Kitchen")
    home.hall.smoulders()
    assert "Latest readings in Hall" in household.get(chosen).text
    assert "Latest readings in Kitchen" in household.get(household.target("Kitchen")).text


def test_the_oldest_alarm_can_be_read_and_marked(home, household):
    for _ in range(6):
        home.kitchen.burns()
        home.admin("close")
    path = household.target("Earlier")
    household.taps("A false alarm", path)
    assert [each["marked"] for each in home.incidents].count("false_alarm") == 1
    assert 'aria-pressed="true">A false alarm' in household.get(path).text

    page, alarms = household.get().text, 0
    while True:
        alarms += page.count('data-kind="closed"')
        if not (earlier := re.search(r'href="\.([^"]*)#timeline">Earlier', page)):
            break
        page = household.get(html.unescape(earlier[1])).text
    assert alarms == 6


def test_marking_without_the_database_says_so(home, household, tmp_path):
    home.kitchen.burns()
    home.admin("close")
    button = household.target("A false alarm")
    with outages.sqlite_locked(tmp_path / "data"):
        home.hall.posts({"smoke": 0})
        assert "That was not saved" in household.post(button).text


@pytest.mark.parametrize(("on_change", "gaps"), [(False, 1), (True, 0)])
def test_silence_is_a_gap_unless_the_node_reports_on_change(home, household, on_change, gaps):
    loft, now = home.add_node("Loft", on_change=on_change), home.server.time.wall()
    loft.posts([{"time": now - ago, "smoke": 0} for ago in (900, 890, 880, 20, 10, 0)])
    assert len(household.get(f"/curves?room={loft.id}").json()["gaps"]) == gaps
