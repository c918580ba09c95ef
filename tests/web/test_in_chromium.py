import json
import re

import pytest
from playwright.sync_api import expect

from app.demo.standin import wait_for
from app.incidents.links import sign
from tests.faults import outages
from tests.support.household import Household
from tests.support.server import ADMIN_TOKEN

pytestmark = pytest.mark.real_time


@pytest.fixture
def signed_in(open_page, home, code):
    home.kitchen.reports()
    home.hall.reports()

    def sign_in(**options):
        page = open_page(**options)
        page.get_by_label("Sign-in code").fill(code)
        page.get_by_role("button", name="Sign in").click()
        if not home.api.call("GET", home.path)["incident_id"]:
            page.get_by_role("link", name="Not now").click()
        expect(page.get_by_role("heading", name="Rose Cottage")).to_be_visible()
        return page

    return sign_in


def headline(page):
    return page.locator("#headline")


def after_two_refreshes(page):
    for _ in range(2):
        page.wait_for_event("response", lambda response: "?home=" in response.url)


def test_a_fire_appears_by_itself_and_is_answered_by_keyboard(home, signed_in):
    page = signed_in()
    expect(headline(page)).to_have_text("All clear")

    home.kitchen.smoulders()
    expect(headline(page)).to_have_text("FIRE in Kitchen")
    expect(page.locator("#announcer")).to_contain_text("Get everyone out")
    expect(page.get_by_role("button", name="Hush")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("img", name="to 8.0 %/m; limit 12.5")).to_be_visible()
    expect(page.locator("canvas")).to_have_count(4)

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Acknowledged")).to_be_focused()
    assert home.siren.is_on

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#timeline")).to_contain_text("Hushed by the household")
    wait_for(lambda: home.siren.is_off)

    home.admin("close")
    home.kitchen.reports(for_seconds=60)
    home.hall.reports()
    expect(headline(page)).to_have_text("All clear")


def test_refreshing_keeps_the_focus_and_announces_nothing_twice(home, signed_in):
    home.kitchen.smoulders()
    page = signed_in()
    page.get_by_text("Sirens, messages and calls").click()
    page.get_by_role("link", name="Kitchen").focus()
    page.evaluate("""() => {
        window.spoken = 0;
        for (const region of document.querySelectorAll("[role=alert], [role=status]"))
            new MutationObserver(() => spoken++)
                .observe(region, {subtree: true, childList: true, characterData: true});
    }""")

    home.kitchen.smoulders()
    after_two_refreshes(page)
    assert page.evaluate("spoken") == 0

    home.hall.burns()
    home.kitchen.reports(for_seconds=60)
    expect(page.locator(".card").first).to_contain_text("Hall")
    assert page.evaluate("spoken") == 1
    expect(page.get_by_role("link", name="Kitchen")).to_be_focused()
    expect(page.locator("#sends")).to_have_attribute("open", "")


def test_it_says_when_it_has_lost_the_server_and_nothing_looks_clear(home, signed_in):
    page = signed_in()
    home.server.stop()  # Its socket stays open, so requests hang.
    expect(page.locator("#lost")).to_contain_text("No contact with the server")
    expect(headline(page)).to_have_text("Unknown")
    assert "clear" not in f"{page.title()} {page.locator('body').text_content()}".lower()

    home.server.start()
    expect(page.locator("#lost")).to_be_empty()
    expect(headline(page)).to_have_text("All clear")


def test_the_buttons_work_without_javascript(home, signed_in):
    home.kitchen.smoulders()
    page = signed_in(java_script_enabled=False)
    page.get_by_role("button", name="Hush").click()

    expect(page.get_by_role("status")).to_contain_text("are hushed")
    assert home.siren.is_off

    page.reload()
    page.go_back()
    page.go_forward()
    assert home.timeline.count("Hushed by the household (on the live page).") == 1


def test_an_alarm_is_shown_and_hushed_while_the_database_is_down(home, signed_in, tmp_path):
    page = signed_in()
    with outages.sqlite_locked(tmp_path / "data"):
        for _ in range(6):
            home.server.time.skipped += 5
            assert home.kitchen.posts({"temperature": 21, "smoke": 8, "co": 12}).status_code == 503
        expect(headline(page)).to_have_text("FIRE in Kitchen")
        wait_for(lambda: home.siren.is_on)
        expect(page.locator("#charts")).to_contain_text("unavailable")
        expect(page.locator("#timeline")).to_contain_text("unavailable")
        page.get_by_role("button", name="Hush").click()
        expect(page.get_by_role("status")).to_contain_text("are hushed")
        wait_for(lambda: home.siren.is_off)

    expect(page.locator("#timeline")).to_contain_text("Hushed by the household")
    expect(page.locator("canvas")).to_have_count(4)


def test_an_open_page_is_signed_out_when_the_code_is_replaced(home, signed_in):
    page = signed_in()
    home.api.post(f"{home.path}/sign-in-code")
    expect(page.get_by_label("Sign-in code")).to_be_visible()


def test_a_link_fills_the_code_in_and_long_names_fit_a_small_phone(home, code, open_page):
    home.add_node("W" * 40).smoulders()
    page = open_page(f"/#code={code}", viewport={"width": 320, "height": 568})
    page.get_by_role("button", name="Sign in").click()

    expect(page.locator("canvas")).to_have_count(4)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    expect(page.get_by_role("button", name="Hush")).to_be_in_viewport(ratio=1)
    assert code not in page.url


def test_a_tablet_that_chose_to_sound_does_so_until_the_hush(home, signed_in):
    page = signed_in()
    page.get_by_text("Tests and upkeep").click()
    page.get_by_label("Sound alarms on this device").check()
    page.reload()
    assert page.evaluate("!beeps")

    home.kitchen.smoulders()
    expect(headline(page)).to_have_text("FIRE in Kitchen")
    assert page.evaluate("beeps.loop")
    page.get_by_role("button", name="Hush").click()
    expect(page.get_by_role("button", name="Extend the hush")).to_be_visible()
    expect(page.locator("#sirens")).to_contain_text("hushed until")
    assert page.evaluate("!beeps")


def link_of(home):
    cached = home.server.service.commit_loop.homes[home.id]
    return f"/a/{sign(cached, cached.incident, cached.contacts[home.owner.id])}"


def test_a_links_page_hushes_and_follows_the_alarm(home, open_page):
    home.kitchen.smoulders()
    page = open_page(link_of(home))
    page.get_by_role("button", name="Hush").click()
    expect(page.get_by_role("status")).to_contain_text("are hushed")
    assert home.siren.is_off

    home.hall.smoulders()
    expect(headline(page)).to_have_text("FIRE in Kitchen and Hall")
    expect(page.get_by_role("status")).not_to_contain_text("hushed")
    page.reload()
    assert home.siren.is_on

    home.admin("close")
    expect(page.get_by_role("heading", level=1)).to_contain_text("has ended")


def test_a_links_page_that_is_out_of_date_hushes_nothing(home, open_page):
    home.kitchen.smoulders()
    page = open_page(link_of(home), java_script_enabled=False)
    home.hall.smoulders()
    page.get_by_role("button", name="Hush").click()
    expect(page.get_by_role("status")).to_contain_text("Nothing was done")
    page.reload()
    assert home.siren.is_on

    page.get_by_role("button", name="Hush").click()
    expect(page.get_by_role("status")).to_contain_text("are hushed")
    home.add_node("Loft").smoulders()
    page.reload()
    expect(headline(page)).to_have_text("FIRE in Kitchen, Hall and Loft")
    assert home.siren.is_on


@pytest.mark.slow
def test_a_home_is_set_up_in_docs(server, open_page):
    page = open_page("/docs", viewport={"width": 1280, "height": 900})
    page.get_by_role("button", name="Authorize", exact=True).click()
    form = page.locator(".auth-container", has_text="AdminToken")
    form.get_by_role("textbox").fill(ADMIN_TOKEN)
    form.get_by_role("button", name="Apply credentials").click()
    form.get_by_role("button", name="Close").click()

    def execute(summary, home_id=None, **body):
        route = page.locator(".opblock", has_text=summary)
        route.get_by_text(summary).click()
        route.get_by_role("button", name="Try it out").click()
        if home_id:
            route.get_by_placeholder("home_id").fill(str(home_id))
        if body:
            route.locator("textarea").fill(json.dumps(body))
        route.get_by_role("button", name="Execute").click()
        return json.loads(route.locator(".live-responses-table .highlight-code pre").inner_text())

    home_id = execute("Add a home", name="Mill House")["id"]
    server.api.report(execute("Add a sensor node", home_id, name="Loft")["token"], {"smoke": 0})
    code = execute("Make or replace the household's sign-in code", home_id)["code"]

    page.goto(f"{server.url}/#code={code}")
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Not now").click()
    expect(page.locator(".card")).to_contain_text(re.compile(r"Loft\s+Clear"))
    expect(page.locator("#problems")).to_contain_text("There is no siren yet.")


def test_the_household_says_what_an_alarm_was(home, signed_in):
    home.kitchen.smoulders()
    home.admin("close")
    page = signed_in()

    page.get_by_role("button", name="A false alarm").click()
    expect(page.get_by_role("button", name="A false alarm", pressed=True)).to_be_visible()
    assert home.incident["marked"] == "false_alarm"


def test_a_household_cannot_mark_another_homes_alarm(home, signed_in, sirens):
    other = Household(home.server, sirens, "Mill House", "+12025550150")
    other.kitchen.burns()
    page = signed_in()

    address = f"mark?home={other.id}&incident={other.incident['id']}&was=false_alarm"
    refusal = page.context.request.post(
        f"{home.server.url}/{address}", headers={"Sec-Fetch-Site": "same-origin"}
    )
    assert "Sign in to this home first" in refusal.text()
    page.context.request.post(f"{home.server.url}/{address.replace(f'home={other.id}', f'home={home.id}')}")
    assert other.incident["marked"] is None


def test_a_circuit_is_charted_measured_against_predicted(home, signed_in):
    circuit = home.add_node("Sockets", kind="circuit", rated_current=16, nominal_voltage=230)
    now = home.server.time.wall()
    circuit.sends([{"time": now - 60 * (80 - i), "voltage": 230, "current": 2 + i % 9} for i in range(80)])
    page = signed_in()

    with page.expect_response(lambda response: f"curves?room={circuit.id}" in response.url) as curves:
        page.get_by_role("link", name="Sockets").click()
    expect(page.get_by_role("img", name="From 2.0 to 10.0 A; rated 16")).to_be_visible()
    assert any(curves.value.json()["predicted"]["current"])
