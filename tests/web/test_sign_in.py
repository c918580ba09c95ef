import io
import re

import pytest
import requests

from app.web import routes
from tests.faults import outages
from tests.support.household import Household
from tests.support.server import ADMIN_TOKEN

SMALL = {"width": 320, "height": 568}


@pytest.fixture
def phone(server):
    class Phone(requests.Session):
        def __init__(self, code=None):
            super().__init__()
            self.trust_env, self.headers["Accept"] = False, "text/html,*/*"
            if code:
                self.post("/sign-in", {"code": code})

        def request(self, method, url, **options):
            return super().request(method, server.url + url, **options)

    return Phone


def acknowledge(home, phone):
    home.kitchen.smoulders()
    return phone.post(f"/answer?home={home.id}&incident={home.incident['id']}&action=ack").text


def test_others_see_which_contact_acknowledged(home, code, phone):
    mine = phone()
    assert "Who uses this device?" in mine.post("/sign-in", {"code": code, "ask": "who"}).text
    mine.post("/who", {"contact": home.owner.id})
    acknowledge(home, mine)
    name = home.api.call("GET", home.owner.path)["name"]
    assert f"by {name} (on the live page)" in phone(code).get("/").text


def test_a_name_stays_text_and_can_be_changed(home, code, phone):
    tablet = phone(code)
    tablet.post("/who", {"contact": home.owner.id})
    tablet.post("/who", {"name": "<b>厅;\r\n{ $x }%41"})
    page = acknowledge(home, tablet)
    assert "by &lt;b&gt;厅; { $x }%41 (on" in page and "<b>厅" not in page


def test_a_phone_cannot_be_another_homes_contact(home, code, phone, sirens):
    other, mine = Household(home.server, sirens, "Mill House", "+12025550143"), phone(code)
    assert mine.post("/who", {"contact": other.owner.id}).status_code == 404
    mine.cookies.set("hearthwatch-who", f"contact%3A{other.owner.id}")
    assert "by the household" in acknowledge(home, mine)


def test_nobody_is_asked_for_a_name_in_an_alarm(home, code, phone):
    home.kitchen.smoulders()
    mine = phone()
    assert "Hush" in mine.post("/sign-in", {"code": code, "ask": "who"}).text
    assert "Hush" in mine.get("/who").text


def test_a_mistyped_code_comes_back_but_no_admin_token(home, code, phone):
    assert f'value="{code[:-1]}"' in phone().post("/sign-in", {"code": code[:-1]}).text
    for typed in (ADMIN_TOKEN[:-1], f"1{ADMIN_TOKEN}", f"{code} {ADMIN_TOKEN}"):
        assert ADMIN_TOKEN[:-1] not in phone().post("/sign-in", {"code": typed}).text


def test_a_signed_out_phone_is_told_why(home, code, phone):
    mine, admin = phone(code), phone(ADMIN_TOKEN)
    home.api.post(f"{home.path}/sign-in-code")
    assert "code was replaced" in mine.get("/").text
    home.api.request("DELETE", home.path)
    assert "home was removed" in mine.get("/").text
    home.server.settings = home.server.settings.model_copy(update={"admin_token": None})
    home.server.restart()
    assert "admin token changed" in admin.get("/").text
    assert "signed out" not in phone().get("/").text


def test_only_the_admin_makes_a_code_and_a_reload_makes_no_other(home, code, phone):
    mine, admin = phone(code), phone(ADMIN_TOKEN)
    assert code in mine.get("/invite").text and code not in phone().get("/invite").text
    page = admin.get(f"/invite?home={home.id}").text
    assert "signs out every phone" in page
    button = "/" + re.search(r'action="(.*?)"', page)[1].replace("&amp;", "&")
    assert mine.post(button).status_code == 403

    new = re.search(r'id="code">(.*?)<', admin.post(button).text)[1]
    assert admin.post(button).status_code == 409
    assert "Rose Cottage" in phone(new).get("/").text and "Rose Cottage" not in mine.get("/").text


def test_a_person_gets_a_page_where_a_program_gets_json(home, code, phone):
    mine = phone(code)
    for path, status in {"/a/": 404, "/x/y/z": 404, "/answer": 405, "/?home=x": 422}.items():
        page, plain = mine.get(path), mine.get(path, headers={"Accept": "*/*"})
        assert page.status_code == plain.status_code == status
        assert "That did not work" in page.text and plain.json()["detail"]
        assert f'href="{"../" * (path.count("/") - 1)}static/page.css' in page.text
    assert "Sign-in code" in mine.get("/sign-in").text
    assert "another site" in mine.post("/who", headers={"Origin": "null"}).text
    assert mine.get("/v1/nothing").json() == {"detail": "Not Found"}


def test_an_unexpected_failure_is_a_page_too(home, code, phone, monkeypatch):
    monkeypatch.setattr(routes, "render_page", None)
    answer = phone().get("/docs")
    assert answer.status_code == 500 and "Something went wrong" in answer.text


@pytest.mark.slow
@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_marking_in_an_outage_says_so(home, code, phone, postgresql):
    mine = phone(code)
    with outages.postgresql_stopped(postgresql):
        answer = mine.post(f"/mark?home={home.id}&incident=inc_1&was=real_fire")
    assert "That was not saved, because the database is unavailable" in answer.text


@pytest.mark.slow
@pytest.mark.real_time
def test_a_phone_corrects_a_typo_names_itself_and_invites_another(home, code, open_page):
    import zxingcpp
    from PIL import Image
    from playwright.sync_api import expect

    page = open_page(viewport=SMALL)
    box = page.get_by_label("Sign-in code")
    box.fill(code[:-1])
    page.get_by_label("Show the code").check()
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not right")
    expect(box).to_have_attribute("type", "text")
    box.press("End")
    box.press(code[-1])
    box.press("Enter")
    page.get_by_label("Give it a name").fill("Hall tablet")
    page.get_by_role("button", name="Save the name").click()
    page.get_by_role("link", name="Sign in another phone").click()
    expect(page.get_by_text("works only on the computer")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    link = zxingcpp.read_barcode(Image.open(io.BytesIO(page.locator(".qr").screenshot()))).text
    assert link == f"{home.server.url}/sign-in#code={code}"

    other = open_page(link.removeprefix(home.server.url))
    other.get_by_role("button", name="Sign in").click()
    expect(other.get_by_text("Who uses this device?")).to_be_visible()
    home.kitchen.smoulders()
    expect(other.get_by_role("button", name="Hush")).to_be_visible()
    home.api.post(f"{home.path}/sign-in-code")
    expect(other.locator("#problem")).to_contain_text("code was replaced")
