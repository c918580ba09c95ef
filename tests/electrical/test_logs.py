import json

import numpy as np
import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from app.recordings.loading import load_log
from app.recordings.logs import open_log
from ml.datasets.tables import RecordingError
from ml.models.circuit import training
from ml.models.circuit.cleaning import circuit_of, split_log
from ml.models.circuit.signals import CURRENT, SIGNALS, Circuit


@pytest.fixture
def log(tmp_path):
    def write(*lines):
        path = tmp_path / "log.csv"
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    return write


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)))


def test_a_log_is_read_as_people_save_it(log):
    path = log(
        "Garage",
        "Date;Time;Leakage (A);Voltage;Current_mA;Cable temperature (°F)",
        "16/12/2026;17:24:00;0,01;119,5;2500;212",
        "",
        "16/12/2026;17:25:00;?;120;;32",
    )
    read = load_log(path)
    assert read["time"].tolist() == [0, 60]
    np.testing.assert_allclose(
        np.column_stack([read[name] for name in SIGNALS]),
        [[10, 119.5, 2.5, 100], [np.nan, 120, np.nan, 0]],
        atol=1e-4,
    )
    assert circuit_of(read) == Circuit(6, 120)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["time,current", "0,lots"], "line 2: current 'lots'"),
        (["time,current (kW)", "0,1"], "must be in A or mA"),
        (["time,current", "60,1", "0,1"], "earlier than"),
        (["time,current"], "no usable"),
    ],
)
def test_a_bad_log_is_refused_with_its_cause(log, lines, cause):
    with pytest.raises(RecordingError, match=cause):
        load_log(log(*lines))


def is_circuit_log(path):
    with open_log(path) as (node, _):
        return node.kind == "circuit"


def test_a_room_log_is_no_circuit_log(log):
    assert not is_circuit_log(log("time,temperature", "0,20"))
    assert not is_circuit_log(log("time,smoke,voltage", "0,0,3.1"))
    assert not is_circuit_log(log("time,temperature,voltage", "0,20,3.1"))
    assert is_circuit_log(log("time,current,temperature", "0,3,20"))


def test_cleaning_takes_lone_spikes_from_the_training_part_only():
    current = np.full(10_000, 4.0)
    current[[100, 9000]], current[200], current[300:305] = 80, np.nan, 32
    split = split_log({"time": np.arange(10_000) * 60.0, "current": current}, Circuit(16))
    assert list(map(len, split)) == [7000, 1000, 2000]
    assert split.training[[100, 200, 300, 304], CURRENT].tolist() == [0.25, 0.25, 2, 2]
    assert split.test[1000, CURRENT] == 5


def test_replay_keeps_a_short_fault_that_cleaning_would_doubt(log, tmp_path):
    path = log("time,leakage", *(f"{60 * row},{500 if row in (50, 52) else 4}" for row in range(100)))
    result = run("replay", path, "--json", "--plot", tmp_path / "plot.png")
    assert json.loads(result.stdout)["alarm_at_s"] == 52 * 60
    assert (tmp_path / "plot.png").stat().st_size
    assert json.loads(run("replay", path, "--json", "--leakage-limit", 2000).stdout)["alarm_at_s"] is None


def test_replay_says_when_it_guessed_the_rating(log):
    path = log("time,voltage,current", *(f"{60 * row},230,24" for row in range(30)))
    assert "25 A circuit" in json.loads(run("replay", path, "--json").stdout)["assumed"]
    assert "overloaded" in run("replay", path, "--rated-current", 16).stdout
    assert run("replay", path, "--rated-current", 0).exit_code == 2


def test_a_short_log_cannot_be_evaluated(log):
    result = run("evaluate", "--circuit", log("time,current", "0,1", "60,2"))
    assert result.exit_code == 1 and "at least two days" in result.stderr


@pytest.mark.slow
def test_a_model_trained_on_a_users_log_is_evaluated_and_replayed(log, tmp_path, monkeypatch):
    pytest.importorskip("sklearn", reason="needs the train extra")
    from app.studies import circuits

    monkeypatch.setattr(training, "RECIPE", training.Recipe(episodes=120, steps=300, batch=60, starts=1))
    monkeypatch.setattr(circuits, "EFFORT", circuits.Effort(4, 1, 60))
    loads = np.random.default_rng(0).uniform(0, 9, 200).repeat(20)
    path = log(
        "time,voltage,current", *(f"{60 * row},{122 - load / 4},{load}" for row, load in enumerate(loads))
    )
    model = tmp_path / "model.json"
    assert "(10 A, 120 V)" in run("train", "--circuit", path, "--output", model).stdout

    report = json.loads(run("evaluate", "--circuit", path, "--model", model, "--json").stdout)
    scores = report["simulated_faults"]["within the training ranges"]["scores"]
    assert scores["LSTM"]["f1"] > 0.6 > scores["Fixed limits alone"]["f1"]
    assert scores["CART"]["f1"] > 0.5 and scores["k-nearest neighbours"]["f1"] > 0.5
    assert json.loads(run("replay", path, "--model", model, "--json").stdout)["alarm_at_s"] is None
