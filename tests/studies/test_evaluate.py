import json

import pytest
from typer.testing import CliRunner

from app.cli import evaluate as command
from app.cli.main import cli
from app.recordings.loading import load_recordings
from app.recordings.scores import confidence_interval
from app.studies import cost, ordinary_air, report, room_tests
from ml.datasets import samples
from ml.datasets.recording import ROOM_TESTS
from ml.models import recipes
from ml.models.bp import training
from ml.models.bp.training import BP
from ml.models.files import load_model


def evaluate(*options):
    return CliRunner().invoke(cli, ["evaluate", *map(str, options)])


def test_no_model_judges_a_group_that_it_was_trained_on(monkeypatch):
    def train(recipe, recordings, seed, starting):
        model = load_model("bp")
        model.seen = {recording.group for recording in recordings}
        return model

    monkeypatch.setattr(type(BP), "train", train)
    detectors = room_tests.train_without_each_group(BP, load_recordings(ROOM_TESTS), seed=0)
    seen = {group: detector.model.seen for group, detector in detectors.items()}
    assert seen == {"1": {"3", "5"}, "3": {"1", "5"}, "5": {"1", "3"}}


@pytest.fixture
def quick_plain_install(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in "fusion", "3-13-3":  # For speed. Their own tests train them.
        monkeypatch.delitem(recipes.RECIPES, name)
    monkeypatch.setattr(samples, "COPIES", 1)
    monkeypatch.setattr(training, "BP", BP._replace(members=1, samples=300, iterations=3))
    monkeypatch.setattr(report, "load_recordings", lambda folder: load_recordings(folder)[::3])
    monkeypatch.setattr(
        report, "score_ordinary_air", lambda *given: ordinary_air.score_ordinary_air(*given, days=1)
    )
    monkeypatch.setattr(cost, "ROUNDS", 1)


@pytest.mark.slow
def test_a_plain_install_compares_the_models(quick_plain_install, tmp_path):
    (tmp_path / "a.csv").write_text("time,smoke\n100,0\n110,30\n120,30\n")
    (tmp_path / "index.csv").write_text(
        "file,test,label,first_photoelectric_s,flames_at_s\na.csv,A,flaming,115,\n"
    )
    printed = evaluate("--house-fires", tmp_path).stdout
    written = (tmp_path / "hearthwatch-report" / "report.md").read_text()
    for text in ("bp, no limits", "enn, kitchen", "threshold", "CO stuck at 0"):
        assert text in printed
        assert text in written
    # The alarm is at 120 s on the test's clock, though only 20 s into the file.
    assert "| fusion | 1/1 | 0/0 | 0/1 |" in written
    assert (tmp_path / "hearthwatch-report" / "comparison.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_the_figures_are_printed_even_if_the_report_cannot_be_written(quick_plain_install, tmp_path):
    (tmp_path / "taken").touch()
    result = evaluate("--report", "taken", "--json")
    assert "Cannot write the report to taken" in result.stderr
    assert list(json.loads(result.stdout)["room_tests"]) == ["bp", "enn", "threshold"]


@pytest.mark.parametrize(
    ("count", "total", "interval"),
    [
        (0, 36, (0, 1 - 0.025 ** (1 / 36))),
        (5, 10, (0.1871, 0.8129)),
        (3, 3, (0.025 ** (1 / 3), 1)),
        (0, 0, (0, 1)),
    ],
)
def test_confidence_intervals_are_exact(count, total, interval):
    assert confidence_interval(count, total) == pytest.approx(interval, abs=1e-4)


def test_the_enns_18_weights_are_printed_in_the_sensors_units():
    ranges = json.loads(evaluate("--ranges", "--json").stdout)
    assert sum(len(pair) for level in ranges.values() for pair in level.values()) == 18
    assert ranges["low"]["Smoke, %/m"][1] < ranges["high"]["Smoke, %/m"][0] < 8.4
    assert "bp is a bp model" in evaluate("--ranges", "--model", "bp").stderr


def test_the_enn_is_compared_with_a_bp_network(monkeypatch):
    monkeypatch.setattr(command, "ENN_SEEDS", 1)
    trials = json.loads(evaluate("--enn", "--json").stdout)
    assert len(trials) == 3
    assert all(trial["test_accuracy"] > 0.6 for trial in trials.values())


def test_a_model_is_judged_on_own_recordings(tmp_path):
    (tmp_path / "fire.csv").write_text("time,smoke\n0,0\n5,20\n10,21\n")
    (tmp_path / "fumes.csv").write_text("time,co\n0,400\n5,400\n")
    (tmp_path / "index.csv").write_text("file,label\nfire.csv,flaming\nfumes.csv,smouldering\n")
    result = json.loads(evaluate("--recordings", tmp_path, "--json").stdout)
    assert [each["alarm_at_s"] for each in result["recordings"]] == [10, None]
    assert (result["score"]["caught"], result["score"]["median_smoke_flaming"]) == (1, 21)


def test_the_papers_experiment_is_summed_up_and_drawn(monkeypatch, tmp_path):
    monkeypatch.setattr(command, "EXPERIMENT_SEEDS", 2)
    result = json.loads(evaluate("--paper", tmp_path / "curves.png", "--json").stdout)
    assert result["GA + LM"]["first_error"] < result["LM"]["first_error"]
    assert result["LM"]["last_error"] < result["Gradient descent"]["last_error"]
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("option", ["--house-fires", "--recordings"])
def test_a_folder_without_an_index_is_named(tmp_path, option):
    result = evaluate(option, tmp_path)
    assert result.exit_code == 1
    assert "index.csv" in result.stderr
