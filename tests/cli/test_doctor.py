import json
import sqlite3
from contextlib import closing

import pytest

from app.demo.server import free_port
from app.demo.siren import StandInSiren
from app.storage import models
from tests.support.mosquitto import PASSWORD, Mosquitto, find_mosquitto
from tests.support.server import ADMIN_TOKEN


@pytest.fixture
def ready(hearthwatch, running, sirens):
    """A home with nothing wrong. Gives what setup added."""
    flags = ["--home", "Rose Cottage", "--node", "Kitchen", "--contact", "Owner", "--phone", "+12025550142"]
    added = json.loads(
        hearthwatch("setup", *flags, "--siren", "Hall", "--siren-url", sirens.url, "--json").stdout
    )
    running.api.report(added["node"]["token"], {"smoke": 0.1})
    return added


@pytest.fixture
def failures(hearthwatch):
    def run():
        result = hearthwatch("doctor")
        lines = [line for line in result.output.splitlines() if line.startswith("FAIL")]
        assert result.exit_code == (1 if lines else 0)
        return "\n".join(lines)

    return run


@pytest.mark.on_both_databases
def test_a_sound_home_passes_and_nothing_is_sent(
    hearthwatch, ready, sirens, twilio, database_url, monkeypatch
):
    monkeypatch.setenv("HEARTHWATCH_DATABASE_URL", database_url or "")
    result = hearthwatch("doctor")

    assert result.exit_code == 0
    assert "Failures: 0. Warnings: 0." in result.output
    assert not sirens.requests
    assert {request.method for request in twilio.requests} == {"GET"}
    for secret in (ADMIN_TOKEN, twilio.auth_token, ready["node"]["token"], ready["siren"]["secret"]):
        assert secret not in result.output


def test_before_setup_it_creates_nothing(failures, tmp_path):
    assert "Run `hearthwatch setup`" in failures()
    assert not (tmp_path / "data").exists()


def test_it_leaves_a_stopped_server_s_files_as_they_were(hearthwatch, failures, tmp_path):
    def files():
        return {file.name: file.read_bytes() for file in (tmp_path / "data").iterdir()}

    hearthwatch("setup", "--home", "Rose Cottage", "--node", "Kitchen")
    before, found = files(), failures()
    assert files() == before
    for fault in ("It is not running", "never reported", "Nothing will sound", "Nobody will be told"):
        assert fault in found


def test_a_damaged_or_newer_database_is_named(hearthwatch, failures, tmp_path):
    hearthwatch("setup", "--home", "Rose Cottage")
    file = tmp_path / "data" / "hearthwatch.db"
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "newer release" in failures()

    file.write_bytes(file.read_bytes()[:4096] + b"\xff" * 40_000)
    assert "hearthwatch restore" in failures()


@pytest.mark.parametrize(
    ("setting", "value", "advice"),
    [
        ("DATABASE_URL", "postgresql://me:hunter2@127.0.0.1:{port}/db", "PostgreSQL is running"),
        ("DATABASE_URL", "mysql://me:hunter2@127.0.0.1:{port}/db", "must start with"),
        ("TWILIO_AUTH_TOKEN", "hunter2", "refused the credentials"),
        ("TWILIO_FROM", "+12025550199", "not one of this account's numbers"),
        ("TWILIO_FROM", "+1202555", "not one of this account's numbers"),
        ("TWILIO_FROM", "", "They cannot be told"),
        ("TWILIO_BASE_URL", "http://me:hunter2@127.0.0.1:{port}", "No usable answer"),
        ("MQTT_URL", "mqtt://me:hunter2@127.0.0.1:{port}", "Broker"),
    ],
)
def test_a_wrong_setting_fails_without_its_secret(ready, failures, monkeypatch, setting, value, advice):
    monkeypatch.setenv(f"HEARTHWATCH_{setting}", value.format(port=free_port()))
    found = failures()
    assert advice in found
    assert "hunter2" not in found


def test_a_retrained_model_that_does_not_load_fails(ready, running, failures):
    values = {"kind": "bp", "adopted_at": 0, "comparison": {}}
    running.run(running.service.store.write(models.adopt, b"not a model", values))
    assert "hearthwatch model roll-back bp" in failures()


def test_a_twilio_account_that_cannot_alarm_fails(ready, failures, twilio):
    twilio.account["type"], twilio.capabilities["voice"] = "Trial", False
    found = failures()
    assert "trial account" in found
    assert "no voice service" in found

    twilio.account["status"] = "suspended"
    assert "suspended" in failures()


def test_a_dead_siren_fails_without_its_password(hearthwatch, ready, failures):
    with StandInSiren() as relay:
        hearthwatch("setup", "--siren", "Loft", "--siren-url", relay.url.replace("//", "//me:hunter2@"))
    found = failures()
    assert "siren Loft: Cannot connect" in found
    assert "hunter2" not in found


def test_a_silent_node_fails(ready, running, failures):
    running.wait(400, step=100)
    assert "node Kitchen" in failures()


def test_mqtt_devices_need_a_broker(hearthwatch, ready, failures):
    siren = ("--siren", "Loft", "--siren-preset", "mqtt", "--set", "siren.topic=loft/siren")
    hearthwatch("setup", "--node", "Hall", "--mqtt-topic", "hall", *siren)
    assert failures().count("Set HEARTHWATCH_MQTT_URL") == 2


@pytest.mark.skipif(not find_mosquitto(), reason="Mosquitto is not installed")
def test_it_logs_in_to_the_broker_and_publishes_nothing(hearthwatch, ready, failures, monkeypatch):
    with Mosquitto() as broker:
        monkeypatch.setenv("HEARTHWATCH_MQTT_URL", broker.url)
        result = hearthwatch("doctor")
        assert result.exit_code == 0
        assert PASSWORD not in result.output

        monkeypatch.setenv("HEARTHWATCH_MQTT_URL", broker.url.replace("s3cret", "wrong"))
        assert "Broker" in failures()
        assert not broker.messages


def test_a_node_that_is_waited_for_has_still_never_reported(hearthwatch, ready, running, failures):
    hearthwatch("setup", "--node", "Loft")
    running.wait(20, step=5)
    assert "node Loft: It has never reported" in failures()
    assert "node Kitchen" not in failures()


def test_an_action_whose_relay_is_down_fails(ready, running, failures):
    valve = {"name": "Gas valve", "url": f"http://127.0.0.1:{free_port()}", "hazards": ["gas"]}
    running.api.call("POST", "/v1/homes/1/actions", json=valve)
    assert "action Gas valve: Cannot connect" in failures()
