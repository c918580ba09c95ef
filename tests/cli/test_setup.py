import json
import re
import shlex

import pytest

from app.admin import address
from app.admin.client import AdminError, Client
from app.demo.server import ServerProcess
from app.demo.standin import wait_for

PHONE = "+12025550142"
OWNER = ("--contact", "Owner", "--phone", "+1 202 555 0142")


def names(server, path):
    return [item["name"] for item in server.api.items(f"/v1{path}")]


@pytest.mark.on_both_databases
def test_a_home_set_up_before_the_first_start_alarms(
    hearthwatch, start_server, sirens, twilio, database_url, monkeypatch
):
    monkeypatch.setenv("HEARTHWATCH_DATABASE_URL", database_url or "")
    siren = ("--siren", "Hall", "--siren-url", sirens.url)
    result = hearthwatch("setup", "--home", "Rose Cottage", "--node", "Kitchen", *OWNER, *siren)
    assert result.exit_code == 0
    assert "The server is not running" in result.output

    server = start_server()
    server.api.report(re.search(r"hw_node_\S+", result.output)[0], [{"smoke": 20}, {"smoke": 21}])
    wait_for(lambda: sirens.is_on and twilio.texts_to(PHONE))


@pytest.mark.server
def test_it_finds_a_server_on_any_port_and_prints_a_curl_line_that_works(hearthwatch, tmp_path, monkeypatch):
    process = ServerProcess(tmp_path / "data", {"HEARTHWATCH_ADMIN_TOKEN": ""})
    with process as server, monkeypatch.context() as patched:
        patched.setattr("app.admin.stopped.stopped_server", None)
        output = hearthwatch("setup", "--home", "Rose Cottage", "--node", "Kitchen").output

        _, _, url, _, header, _, body = shlex.split(re.search(r"curl .*", output)[0])
        assert url == f"{server.url}/v1/readings"
        assert server.api.report(header.split()[-1], json.loads(body))["state"] == "clear"
        assert "Other devices cannot reach the server" in output

    assert "The server is not running" in hearthwatch("setup", "--node", "Hall").output


def test_it_asks_again_after_a_bad_answer(hearthwatch, running, sirens):
    home = ["   ", "Rose Cottage"]
    garage = ["Garage", "pigeon", "HTTP", "R", "f", "raw", "", "lots", "1023", "-1", "180"]
    hall = ["Hall", "zigbee2mqtt", "zigbee2mqtt/#", "zigbee2mqtt/Hall alarm", ""]
    contact = ["Owner", "555 0142", "", "nonsense", "", "+1 202 555 0142", "", ""]
    tasmota = ["tasmota", sirens.url, "0", "", ""]
    siren = ["Landing", *tasmota, "shelly_gen2", "ftp://relay", sirens.url, "", "open sesame", ""]

    result = hearthwatch("setup", answers=[*home, *garage, *hall, *contact, *siren])

    assert result.exit_code == 0
    assert result.output.count("Not usable") == 11
    assert "open sesame" not in result.output
    garage, hall = running.api.items("/v1/homes/1/nodes")
    assert garage["units"] == {
        "temperature": "F",
        "smoke": "raw",
        "co": "ppm",
        "leakage": "mA",
        "current": "A",
    }
    assert (garage["calibration"]["smoke"]["top"], garage["warmup_s"]) == (1023, 180)
    assert hall["mqtt"]["topic"] == "zigbee2mqtt/Hall alarm"
    assert [contact["phone"] for contact in running.api.items("/v1/homes/1/contacts")] == [PHONE]
    assert running.service.homes[1].sirens[1].options == {"password": "open sesame"}


def test_skipping_says_what_is_left_unprotected(hearthwatch):
    result = hearthwatch("setup", answers=["Rose Cottage", "Kitchen", *[""] * 8])
    assert result.exit_code == 0
    assert "Nobody will be told of a fire" in result.output
    assert "Nothing will sound" in result.output


def test_the_sign_in_code_opens_the_live_page_and_outlasts_later_runs(hearthwatch, start_server):
    code = re.search(r"sign-in code .*: (.*)", hearthwatch("setup", "--home", "Rose Cottage").output)[1]
    assert "sign-in code" not in hearthwatch("setup", "--node", "Kitchen").output
    assert "Kitchen" in start_server().api.request("POST", "/sign-in", data={"code": code}).text


def test_it_adds_to_an_existing_home(hearthwatch, running):
    hearthwatch("setup", "--home", "Rose Cottage", "--node", "Kitchen")
    hearthwatch("setup", "--node", "Hall")
    hearthwatch("setup", "--home", "rose  cottage", "--node", "Loft")
    hearthwatch("setup", answers=["", "Shed", *[""] * 8])
    hearthwatch("setup", "--home", "The Barn")
    added = json.loads(
        hearthwatch("setup", "--home", "1", *OWNER, "--set", "contact.tier=2", "--json").stdout
    )

    assert names(running, "/homes") == ["Rose Cottage", "The Barn"]
    assert names(running, "/homes/1/nodes") == ["Kitchen", "Hall", "Loft", "Shed"]
    assert (added["contact"]["home_id"], added["contact"]["tier"]) == (1, 2)
    assert "--home" in hearthwatch("setup", "--node", "Where?").stderr


@pytest.mark.parametrize("is_running", [True, False])
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--contact", "Owner", "--phone", "555"), "contact.phone: write it with +"),
        (("--contact", "Owner"), "give a `phone`"),
        (("--phone", PHONE), "contact.name"),
        (("--siren", "Hall", "--siren-url", "ftp://me:hunter2@relay"), "siren.url"),
        (("--set", "node.colour=red"), "node.colour"),
        (("--set", "tier=2"), "--set takes"),
    ],
)
def test_a_bad_flag_stores_nothing(hearthwatch, request, is_running, flags, cause):
    if is_running:
        request.getfixturevalue("running")
    result = hearthwatch("setup", "--home", "Rose Cottage", "--node", "Kitchen", *flags)

    assert result.exit_code == 1
    assert cause in result.stderr
    assert "hunter2" not in result.output
    assert list(request.getfixturevalue("server").api.items("/v1/homes")) == []


def test_a_failure_half_way_leaves_an_existing_home_as_it_was(hearthwatch, running):
    hearthwatch("setup", "--home", "Rose Cottage", "--node", "Kitchen")
    result = hearthwatch("setup", "--node", "Hall", "--contact", "Unreachable")
    assert "Nothing was stored" in result.stderr
    assert names(running, "/homes/1/nodes") == ["Kitchen"]


def test_what_cannot_be_taken_back_is_named(hearthwatch, running, monkeypatch):
    def call(client, method, path, *arguments, real=Client.call, **query):
        if method == "DELETE" or path.endswith("/contacts"):
            raise AdminError("the server gave no usable answer")
        return real(client, method, path, *arguments, **query)

    monkeypatch.setattr(Client, "call", call)
    assert "Could not take back home 1" in hearthwatch("setup", "--home", "Rose Cottage", *OWNER).stderr


def test_unfinished_questions_store_nothing(hearthwatch, running):
    result = hearthwatch("setup", answers=["Rose Cottage", "Kitchen"])
    assert result.exit_code == 1
    assert "use flags" in result.stderr
    assert names(running, "/homes") == []


def test_a_wrong_admin_token_is_named(hearthwatch, running, monkeypatch):
    monkeypatch.setenv("HEARTHWATCH_ADMIN_TOKEN", "not-it")
    assert "refused the admin token" in hearthwatch("setup", "--home", "Rose Cottage").stderr


def test_another_program_on_the_old_port_never_gets_the_token(hearthwatch, sirens, tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTHWATCH_ADMIN_TOKEN", "for-hearthwatch-alone")
    (tmp_path / "data").mkdir()
    address.leave(tmp_path / "data", sirens.url)
    assert hearthwatch("setup", "--home", "Rose Cottage").exit_code == 0
    assert {request.headers.get("Authorization") for request in sirens.requests} == {None}


@pytest.mark.real_time
def test_its_test_goes_through_the_real_channels(hearthwatch, running, sirens, twilio):
    hearthwatch("setup", "--home", "Rose Cottage", *OWNER, "--siren", "Hall", "--siren-url", sirens.url)
    assert not sirens.requests

    assert hearthwatch("setup", "--test").exit_code == 0
    assert sirens.requests[0].json["test"]
    assert twilio.texts_to(PHONE)

    running.wait(10)
    twilio.reject(PHONE)
    result = hearthwatch("setup", "--test")
    assert result.exit_code == 1
    assert "The phone number is not valid" in result.output


def test_it_fills_in_an_address_and_a_time_zone_but_replaces_neither(hearthwatch, running):
    hearthwatch("setup", "--home", "Rose Cottage")
    assert (
        "Set the address" in hearthwatch("setup", "--address", "1 Lane", "--time-zone", "Asia/Tokyo").output
    )
    assert "another address" in hearthwatch("setup", "--address", "2 Lane").output
    home = running.api.call("GET", "/v1/homes/1")
    assert (home["address"], home["time_zone"]) == ("1 Lane", "Asia/Tokyo")


def test_it_asks_for_the_address_last(hearthwatch, running):
    for name, *last in (("Barn", "1 Lane"), ("Mill",), ("Shed",), ("Mill", "2 Lane")):
        assert hearthwatch("setup", answers=[name, "", "", "", *last]).exit_code == 0
    assert [home["address"] for home in running.api.items("/v1/homes")] == ["1 Lane", "2 Lane", None]
