import io
import json
import zipfile

import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from app.detect.room import load_detector
from app.detect.state import DetectorState
from app.domain.reading import Reading
from app.recordings.loading import load_recordings
from ml.datasets.recording import ROOM_TESTS, rows_of
from ml.models.files import SHIPPED
from tests.api.test_readings import SMOULDER
from tests.support.readings import air, air_rows


def variant(no_fire_bias):
    """The shipped bp, leaning towards or away from "no fire"."""
    stored = json.loads((SHIPPED / "bp.json").read_bytes())
    stored["output"][-1][2] += no_fire_bias
    stored["output"][-1][0] -= max(no_fire_bias, 0)
    stored["output"][-1][1] -= max(no_fire_bias, 0)
    return json.dumps(stored).encode()


def probabilities(node):
    node.posts(SMOULDER)
    return [reading["fire_probability"] for reading in node.readings]


@pytest.mark.parametrize("sensitivity", ["normal", "kitchen"])
@pytest.mark.parametrize("model", ["bp", "enn", "fusion"])
def test_a_node_is_judged_by_its_own_model_across_a_restart_just_as_in_replay(home, model, sensitivity):
    node = home.add_node("Den", model=model, sensitivity=sensitivity)
    node.posts(SMOULDER[:245])
    home.server.restart()
    node.posts(SMOULDER[245:])

    detector = load_detector(model, kitchen=sensitivity == "kitchen")
    expected = detector.judge(
        DetectorState(), [Reading(r["time"], **air(r["temperature"], r["smoke"], r["co"])) for r in SMOULDER]
    )
    assert [r["state"] for r in node.readings] == [verdict.state for verdict in expected]
    assert [r["fire_probability"] for r in node.readings] == pytest.approx(
        [verdict.fire_probability for verdict in expected], abs=1e-4
    )
    assert home.incident["kind"] == "fire"


@pytest.mark.parametrize("model", ["enn", "fusion"])
def test_the_fixed_limits_stand_beside_every_model_and_a_swap_ends_no_alarm(home, model):
    node = home.add_node("Den", model=model)
    assert node.reports(temperature=70, for_seconds=10)["state"] == "alarm"

    home.api.call("PATCH", node.path, json={"model": None})
    assert node.reports()["state"] == "alarm"


@pytest.mark.on_both_databases
def test_marked_incidents_export_in_the_training_format(home, tmp_path):
    for node, was in ((home.kitchen, "false_alarm"), (home.hall, "real_fire"), (home.add_node("Den"), None)):
        node.posts(SMOULDER)
        marked = home.api.call("POST", f"/v1/incidents/{home.incident['id']}/mark", json={"was": was})
        assert (marked["marked"], marked["status"]) == (was, "open")
        home.admin("close")

    zipfile.ZipFile(io.BytesIO(home.api.request("GET", "/v1/recordings.zip").content)).extractall(
        tmp_path / "own"
    )
    recordings = load_recordings(tmp_path / "own")
    assert [each.label for each in recordings] == ["cooking", "smouldering"]
    assert [{"time": at} | values for at, values in rows_of(recordings[0].log)] == [
        pytest.approx(row, abs=2e-3) for row in SMOULDER
    ]
    assert [incident["marked"] for incident in home.incidents] == ["false_alarm", "real_fire", None]


@pytest.mark.on_both_databases
def test_a_retrained_model_is_adopted_survives_a_restart_and_is_rolled_back(home):
    shipped = probabilities(home.add_node("One"))
    adopted = home.api.call("POST", "/v1/models", data=variant(-0.3))
    assert adopted["comparison"]["shipped_recordings"]["new"]["caught"] == 18

    home.server.restart()
    assert probabilities(home.add_node("Two")) != shipped

    home.api.post("/v1/models/roll-back")
    assert probabilities(home.add_node("Three")) == shipped
    assert [model["in_use"] for model in home.api.items("/v1/models")] == [False]
    assert home.api.request("POST", "/v1/models/roll-back").status_code == 409


def test_a_model_that_leaves_a_fire_to_the_fixed_limits_is_refused(home):
    response = home.api.request("POST", "/v1/models", data=variant(50))

    assert response.status_code == 409 and "misses or is late for" in response.json()["detail"]
    assert list(home.api.items("/v1/models")) == []


def test_what_is_not_a_model_is_named_as_such(home):
    response = home.api.request("POST", "/v1/models", data=b" " * 2**21 + b"{}")

    assert response.status_code == 422 and "not a usable Hearthwatch model" in response.json()["detail"]


def test_the_command_compares_asks_and_rolls_back(home, tmp_path):
    def run(*arguments, answer=None):
        environment = {"HEARTHWATCH_ADMIN_TOKEN": home.api.admin_token}
        return CliRunner().invoke(
            cli, ["model", *arguments, "--server", home.server.url], answer, environment
        )

    good, bad = tmp_path / "good.json", tmp_path / "bad.json"
    good.write_bytes(variant(-0.3))
    bad.write_bytes(variant(50))

    assert "misses these fires" in run("use", str(bad), "--yes").stderr
    assert "18/18" in run("use", str(good), answer="n\n").stdout and list(home.api.items("/v1/models")) == []
    assert "It is in use" in run("use", str(good), answer="y\n").stdout
    assert "The shipped bp model is in use" in run("roll-back").stdout


@pytest.mark.parametrize("kind", ["smouldering", "flaming"])
def test_a_fire_on_an_enn_node_is_exported_as_its_kind_and_compared_from_its_start(home, kind):
    rows = air_rows(ROOM_TESTS / f"{kind}-foam-g5t1.csv")
    names = ("time", "temperature", "smoke", "co")
    home.add_node("Den", model="enn").posts([dict(zip(names, row, strict=True)) for row in rows])
    home.api.post(f"/v1/incidents/{home.incident['id']}/mark", was="real_fire")

    recordings = zipfile.ZipFile(io.BytesIO(home.api.request("GET", "/v1/recordings.zip").content))
    assert recordings.read("index.csv").decode().endswith(f",{kind}\n")
    compared = home.api.call("POST", "/v1/models/compare", data=variant(0))["marked_incidents"]
    assert 0 < compared["new"][f"median_seconds_{kind}"] < rows[-1][0]
