"""`hearthwatch model learn` for each sort of node, against a real server. All readings are simulated."""

import csv
import json
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest

from app.recordings.kits import KITS
from ml.datasets import samples
from ml.models.files import SHIPPED
from ml.models.fusion import training as fusion
from tests.api.test_learning import learn, post, sensed

MQ, RETAIL = "MQ-2 and MQ-7", "Retail alarm, on change"
MQ_NODE = {
    "units": KITS[MQ].node.units,
    "calibration": {name: {"zero": c.zero, "top": c.top} for name, c in KITS[MQ].node.calibration.items()},
}


def heater():
    """It warms a room by 14 °C, ever faster, as a fire would."""
    at = np.arange(0, 900, 5.0)
    return {"time": at, "temperature": np.round(20 + 14 * ((at - 300) / 250).clip(0, 1) ** 2, 2)}


def learn_from(home, log, **node):
    """Give what the command said, the kinds that it adopted, and whether the same air sounds again."""
    post(home.add_node("Den", **node), log)
    home.admin("close")
    result = learn(home, "--yes")
    post(home.add_node("Study", **node), log)
    return result, [each["kind"] for each in home.api.items("/v1/models")], len(home.incidents) == 2


def assert_learned(kind, result, adopted, sounds_again):
    assert "Den: a false alarm. It would no longer sound." in result.stdout
    assert f"hearthwatch model roll-back {kind}" in result.stdout
    assert (result.exit_code, adopted, sounds_again) == (0, [kind], False)


def assert_not_learned(result, adopted, sounds_again):
    assert "Den: a false alarm. It would still sound." in result.stdout
    assert "Nothing was learned" in result.stdout and "try --seed 1" in result.stdout
    assert (result.exit_code, adopted, sounds_again) == (1, [], True)


@pytest.mark.slow
def test_a_thermometer_is_learned_by_bp_whichever_model_its_node_names(home):
    assert_learned("bp", *learn_from(home, heater(), model="fusion"))


@pytest.mark.slow
def test_enn_learns(home):
    assert_learned(
        "enn", *learn_from(home, sensed(None, "fried-burger-g5t1.csv", co_per_smoke=0.5), model="enn")
    )


def test_a_model_that_still_sounds_is_not_adopted(home):
    assert_not_learned(*learn_from(home, sensed(MQ, "stir-fry-g5t1.csv"), model="enn", **MQ_NODE))


@pytest.mark.slow
def test_a_retrained_fusion_takes_over_its_nodes(home, monkeypatch):
    """It is a small one, for speed, so this is no measure of how well fusion learns."""
    monkeypatch.setattr(samples, "COPIES", 1)
    small = fusion.FUSION._replace(
        samples=500, lstm_units=(4,), lstm_steps=20, members=1, classifier_steps=20
    )
    monkeypatch.setattr(fusion, "FUSION", small)

    cooking = sensed(None, "fried-burger-g1t1.csv", co_per_smoke=0.5)
    assert_learned("fusion", *learn_from(home, cooking, model="fusion"))


def judged_again(home):
    home.api.post(f"/v1/incidents/{home.incident['id']}/mark", was="false_alarm")
    (room,) = home.api.call("GET", "/v1/recordings")["recordings"]
    return room["sounds_by"]


def exported(home):
    with ZipFile(BytesIO(home.api.request("GET", "/v1/recordings.zip").content)) as folder:
        return list(csv.DictReader(folder.read(folder.namelist()[-1]).decode().splitlines()))


def test_a_node_that_reports_on_change_is_judged_again_as_one(home):
    post(home.add_node("Den", on_change=True), sensed(RETAIL, "broiled-burger-g1t1.csv", co_per_smoke=2))

    assert judged_again(home) == "model"
    assert all(row["temperature"] and row["co"] for row in exported(home) if row["smoke"])


@pytest.mark.on_both_databases
def test_values_that_have_stood_for_hours_are_part_of_the_recording(home):
    den = home.add_node("Den", on_change=True)
    den.sends({"smoke": 0, "co": 0, "temperature": 19})
    den.sends({"temperature": 20}, after=600)
    den.sends({"smoke": 1.2}, after=3 * 3600)
    den.sends({"co": 3}, after=5)
    for smoke in 1.6, 2.1, 2.5, 2.8, 3.0, 3.2, 3.4:
        den.sends({"smoke": smoke, "temperature": 20 + smoke}, after=5)

    assert judged_again(home) == "model"
    assert [exported(home)[0][name] for name in ("smoke", "co", "temperature")] == ["0", "0", "20"]


def test_a_saunas_heat_is_neither_blamed_nor_taught(home):
    sauna = home.add_node("Sauna", heat_limit=120)
    sauna.reports(temperature=80, for_seconds=30)
    sauna.reports(temperature=80, smoke=8, co=12, for_seconds=30)

    assert judged_again(home) == "model"
    assert "temperature" not in exported(home)[0]


def test_a_model_that_is_blind_to_heat_is_refused(home):
    stored = json.loads((SHIPPED / "bp.json").read_bytes())
    stored["kits"]["heat"]["output"][-1] = [-50, -50, 50]

    response = home.api.request("POST", "/v1/models", data=json.dumps(stored).encode())

    assert response.status_code == 409 and "simulated fire" in response.json()["detail"]
