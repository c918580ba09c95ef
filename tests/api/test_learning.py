"""`hearthwatch model learn`, against a real server. The kits are simulated from the room tests."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from app.detect.room import load_detector
from app.recordings.kits import KITS, simulate
from app.recordings.loading import load_log
from app.recordings.scores import first_alarm
from ml.datasets.augmentation import Augmentation
from ml.datasets.recording import ROOM_TESTS, rows_of
from ml.models.files import SHIPPED

WITH_CO, WITHOUT_CO = "Particles, CO, temperature, humidity", "Particles, temperature, humidity"


def learn(home, *arguments, answer=None):
    environment = {"HEARTHWATCH_ADMIN_TOKEN": home.api.admin_token}
    return CliRunner().invoke(
        cli, ["model", "learn", *arguments, "--server", home.server.url], answer, environment
    )


def sensed(kit, name, **change):
    random = np.random.default_rng(1)
    log = Augmentation(**change).apply(load_log(ROOM_TESTS / name), random)
    return simulate(KITS[kit], log, random) if kit else log


def post(node, log):
    rows = [{"time": at} | values for at, values in rows_of(log)]
    assert node.posts(rows).ok


def cooking_that_alarms(kit):
    """The first cooking test to sound, with as little more CO as that takes."""
    names = sorted(each.name for each in ROOM_TESTS.glob("*.csv") if "foam" not in each.name)
    logs = (
        sensed(kit, name, co_per_smoke=co) for co in (0, 0.5, 1, 2) for name in names if name != "index.csv"
    )
    detector = load_detector("bp")
    return next(log for log in logs if first_alarm(detector, log, fire_only=True) is not None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kit", "network"), [(WITH_CO, "particles-co"), (WITHOUT_CO, "particles"), (None, "smoke")]
)
def test_cooking_that_sounded_no_longer_does_and_a_fire_still_does(home, kit, network):
    cooking = cooking_that_alarms(kit)
    post(home.add_node("Den"), cooking)
    home.admin("close")

    result = learn(home, answer="y\n")

    assert "Den: a false alarm. It would no longer sound." in result.stdout
    assert [each["comparison"]["changed_kits"] for each in home.api.items("/v1/models")] == [[network]]
    assert "already stays quiet" in learn(home).stdout
    post(home.add_node("Study"), cooking)
    assert len(home.incidents) == 1
    post(home.add_node("Attic"), sensed(kit, "smouldering-foam-g5t1.csv"))
    assert len(home.incidents) == 2


@pytest.mark.parametrize(
    ("reading", "why"),
    [({"temperature": 70}, "passed a fixed limit"), ({"smoke": True}, "A detector said yes")],
)
def test_it_says_so_when_nothing_can_be_learned(home, reading, why):
    assert "no fire alarm" in learn(home).stderr
    home.kitchen.reports(**reading, for_seconds=10)
    assert "Marked" not in learn(home, answer="n\n").stdout

    result = learn(home, home.incident["id"], "--yes")

    assert why in result.stdout and "Nothing was learned" in result.stdout and result.exit_code == 1
    assert list(home.api.items("/v1/models")) == []


@pytest.mark.parametrize("kit", [WITH_CO, WITHOUT_CO, "MQ-2 and MQ-7", "Temperature only"])
def test_the_incident_that_just_sounded_counts_as_a_false_alarm_for_every_kit(home, kit):
    node = KITS[kit].node
    calibration = {name: {"zero": each.zero, "top": each.top} for name, each in node.calibration.items()}
    log = sensed(kit, "flaming-foam-g5t1.csv", heat_per_smoke=3)
    post(home.add_node("Den", units=node.units, calibration=calibration), log)
    home.api.post(f"/v1/incidents/{home.incident['id']}/mark", was="false_alarm")

    (room,) = home.api.call("GET", "/v1/recordings")["recordings"]
    compared = home.api.call("POST", "/v1/models/compare", data=(SHIPPED / "bp.json").read_bytes())

    assert room["kit"] == KITS[kit].network
    assert (
        compared["marked_incidents"]["current"]["false_alarms"]
        == compared["still_sounding"]
        == [room["file"]]
    )
    assert compared["changed_kits"] == compared["missed"] == []


def test_a_model_that_is_blind_for_one_kit_is_refused(home):
    stored = json.loads((SHIPPED / "bp.json").read_bytes())
    stored["kits"]["particles"]["output"][-1] = [-50, -50, 50]

    response = home.api.request("POST", "/v1/models", data=json.dumps(stored).encode())

    assert response.status_code == 409 and f"simulated kit: {WITHOUT_CO}" in response.json()["detail"]
