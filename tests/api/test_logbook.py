import csv
import json
from functools import partial

import pytest
import requests
from sqlalchemy import func, select
from typer.testing import CliRunner

from app.cli.main import cli
from app.incidents import drills
from app.runtime.pruning import prune
from app.storage import tables
from tests.support.household import Household
from tests.support.server import ADMIN_TOKEN

NAME = "=1+1 <b>Müller</b>"


@pytest.fixture
def lived_in(home):
    """A test, a detector's own test, a trouble that is mended under a new name, and a fire."""
    server = home.server
    fields = {"name": NAME, "address": "1 Rose Lane", "time_zone": "Asia/Tokyo"}
    home.api.request("PATCH", home.path, json=fields)
    server.run(
        server.service.commit_loop.run(
            home.id, partial(drills.test, who="an admin"), [home.siren.id], [home.owner.id], False
        )
    )
    server.settle()
    server.wait(5)
    home.hall.repeats({"smoke_detected": False, "test": True}, 2)
    home.hall.sends({"smoke_detected": False, "battery_low": True})
    home.api.request("PATCH", home.hall.path, json={"name": "Stairs"})
    server.settle()
    home.hall.sends({"smoke_detected": False, "battery_low": False}, after=5)
    home.kitchen.reports(for_seconds=20)
    home.kitchen.burns()
    home.admin("close")
    return home


def signed_in(home):
    browser = requests.Session()
    browser.post(f"{home.server.url}/sign-in", {"code": home.api.post(f"{home.path}/sign-in-code")["code"]})
    return lambda path: browser.get(home.server.url + path)


@pytest.mark.on_both_databases
def test_the_logbook_and_the_curves_outlive_years_of_pruning(lived_in):
    home, service = lived_in, lived_in.server.service
    home.api.call("DELETE", home.kitchen.path)
    later = service.commit_loop.clock.now().wall + 5 * 365 * 86_400
    home.server.run(prune(service.store, service.settings, later))

    entries = home.api.call("GET", f"{home.path}/logbook")["entries"]
    results = {entry["what"]: entry["result"] for entry in entries}
    assert results['"on" to Landing'].startswith("Got through")
    assert results["Text to Owner"].startswith("Got through")
    assert results["The Hall battery is low."] == "Mended."
    assert "closed by" in results["FIRE in Kitchen"]
    assert sum("test of its own" in entry["what"] for entry in entries) == 1
    assert all(entry["at"].endswith("+09:00") for entry in entries)

    page = signed_in(home)(f"/incident?id={home.incident['id']}").text
    assert all(words in page for words in ("1 Rose Lane", "0.0 to 20.0 %/m", "Text to Owner", "JST"))
    assert "/a/" not in page and home.siren.secret not in page and "<b>Müller" not in page

    home.api.call("DELETE", home.path)
    home.server.run(prune(service.store, service.settings, later))
    count = select(func.count()).select_from(tables.readings)
    assert home.server.run(service.store.read(lambda connection: connection.scalar(count))) == 0


def test_a_new_phone_number_has_not_been_tested(lived_in):
    home = lived_in
    assert home.api.call("GET", home.hall.path)["last_tested_at"]
    assert home.api.call("GET", home.owner.path)["last_tested_at"]
    changed = home.api.request("PATCH", home.owner.path, json={"phone": "+12025550199"})
    assert changed.json()["last_tested_at"] is None


def test_a_household_sees_only_its_own_logbook_and_names_stay_text(lived_in, sirens):
    own, other = signed_in(lived_in), signed_in(Household(lived_in.server, sirens, "Next door"))
    for path in (f"/logbook?home={lived_in.id}", f"/incident?id={lived_in.incident['id']}"):
        assert "&lt;b&gt;Müller" in own(path).text
        assert other(path).status_code == other(f"{path}&csv=1").status_code == 404
        assert "Müller" not in requests.get(lived_in.server.url + path).text
    assert own("/logbook?since=soon").status_code == 422

    rows = csv.DictReader(own("/logbook?csv=1").content.decode("utf-8-sig").splitlines())
    assert {row["home"] for row in rows} == {f"'{NAME}"}


def test_report_prints_words_csv_and_json(lived_in, tmp_path):
    def report(*flags):
        settings = {"HEARTHWATCH_DATA_DIR": str(tmp_path / "data"), "HEARTHWATCH_ADMIN_TOKEN": ADMIN_TOKEN}
        return (
            CliRunner().invoke(cli, ["report", "--server", lived_in.server.url, *flags], env=settings).output
        )

    assert "incident  FIRE in Kitchen" in report("--since", "1d")
    assert f'"\'{NAME}"' in report("--csv")
    assert json.loads(report("--json", "--since", "2020-01-01", "--until", "2020-01-01"))[0]["entries"] == []
    assert "since: give a date" in report("--since", "soon")
    assert "no home called" in report("--home", "Nowhere")
