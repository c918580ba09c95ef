"""What commit 5d47350 stored opens whole. `seen.json` is what its own API said of it."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from app.demo.standin import wait_for
from tests.support.server import MovableTime

RELEASED = Path(__file__).parents[1] / "fixtures" / "5d47350"
SEEN = json.loads((RELEASED / "seen.json").read_text())
INCIDENT = f"/v1/incidents/{SEEN['incident']['id']}"


@pytest.fixture
def server(start_server, sirens, tmp_path):
    """Started just after the release stopped. Its siren is the stand-in, as is Twilio, by the settings."""
    (tmp_path / "data").mkdir()
    file = shutil.copy(RELEASED / "hearthwatch.db", tmp_path / "data")
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE sirens SET url = ?", [f"{sirens.url}/hook"])
    time = MovableTime()
    time.stepped = SEEN["time"] + 1 - time.wall()
    return start_server(time=time)


def test_its_readings_verdicts_incident_and_trouble_are_all_there(server):
    for node in SEEN["nodes"].values():
        readings = list(server.api.items(f"/v1/nodes/{node['id']}/readings"))[::-1]
        for reading, seen in zip(readings, node["readings"], strict=True):
            assert {field: reading[field] for field in seen} == seen
        assert server.api.call("GET", f"/v1/nodes/{node['id']}")["state"] == node["state"]

    incident = server.api.call("GET", INCIDENT)
    assert (incident["status"], incident["kind"]) == ("open", "fire")
    assert {room["name"] for room in incident["rooms"]} == {"Kitchen", "Bedroom", "Sockets"}
    timeline = [event["detail"] for event in server.api.items(f"{INCIDENT}/timeline")]
    assert timeline[: len(SEEN["timeline"])] == SEEN["timeline"]
    assert any("battery" in problem for problem in server.api.call("GET", "/v1/homes/1")["problems"])


def test_its_alarm_carries_on_and_its_tokens_work(server, sirens, twilio):
    server.wait(40, step=10)
    assert "/hook" in sirens.sounding
    wait_for(lambda: any("FIRE" in text.body for text in twilio.texts), "the unfinished text")

    nodes, clean = SEEN["nodes"], {"temperature": 21, "smoke": 0, "co": 0}
    assert server.api.report(nodes["Kitchen"]["token"], clean)["state"] == "alarm", "it is latched"
    assert server.api.report(nodes["Hall"]["token"], clean)["stored"] == 1
    assert server.api.report(nodes["Bedroom"]["token"], {"smoke_detected": True})["state"] == "alarm"
    assert server.api.report(nodes["Sockets"]["token"], {"leakage": 450})["state"] == "alarm"
    assert len(list(server.api.items("/v1/homes/1/incidents"))) == 1

    server.api.post(f"{INCIDENT}/close")
    server.settle()
    assert "/hook" not in sirens.sounding


def test_its_model_is_in_use_and_its_model_file_catches_every_fire(server, caplog):
    assert [model["in_use"] for model in server.api.items("/v1/models")] == [True]
    assert not [record for record in caplog.get_records("setup") if record.levelname == "ERROR"]

    compared = server.api.call("POST", "/v1/models/compare", data=(RELEASED / "model.json").read_bytes())
    assert compared["missed"] == [] and compared["shipped_recordings"]["new"]["caught"] == 18
