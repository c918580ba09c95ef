import json

import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from app.recordings.loading import load_recordings
from ml.datasets import samples
from ml.datasets.recording import ROOM_TESTS
from ml.models import recipes
from ml.models.bp import training
from ml.models.files import SHIPPED, load_model

FULL_SIZE = {name: recipes.load_recipe(name) for name in ("bp", "enn")}


@pytest.fixture(autouse=True)
def small_recipes(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(samples, "COPIES", 2)
    for name in ("BP", "PAPER"):
        small = getattr(training, name)._replace(members=1, samples=500, iterations=5)
        monkeypatch.setattr(training, name, small)


def train(*options):
    return CliRunner().invoke(cli, ["train", *options])


def own_recordings(folder, index):
    (folder / "index.csv").write_text(index)
    (folder / "shower.csv").write_text("time,smoke\n" + "".join(f"{t * 5},{t / 10}\n" for t in range(50)))
    return str(folder)


@pytest.mark.slow
def test_training_is_seeded_and_replaces_no_model_unasked(tmp_path):
    shipped = (SHIPPED / "bp.json").read_bytes()
    results = [train(), train(), train("--seed", "1")]
    first, again, other = (json.loads((tmp_path / f"bp-model{n}.json").read_text()) for n in ("", "-2", "-3"))
    assert first == again
    assert first["hidden"] != other["hidden"]
    assert "hearthwatch model use" in results[0].stdout
    assert (SHIPPED / "bp.json").read_bytes() == shipped


def test_the_papers_network_is_an_option():
    train("--model", "3-13-3", "--output", "paper.json")
    model = load_model("paper.json")
    assert model.inputs == ("temperature", "smoke", "co")
    assert model.network.hidden.size + model.network.output.size == 94


@pytest.mark.slow
def test_own_recordings_are_learned_and_recorded(tmp_path):
    train("--output", "plain.json")
    train("--recordings", own_recordings(tmp_path, "File;Label\nshower.csv;Normal\n"), "--output", "own.json")
    plain, own = (json.loads((tmp_path / name).read_text()) for name in ("plain.json", "own.json"))
    assert "shower.csv: normal" in own["provenance"]["recordings"]
    assert own["hidden"] != plain["hidden"]


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        ("file,label\nshower.csv,steam\n", "use one of flaming"),
        ("file,label\nbath.csv,normal\n", "bath.csv"),
        ("file\nshower.csv\n", "label"),
        ("file,label\n", "index.csv"),
    ],
)
def test_a_bad_index_names_its_cause(tmp_path, index, cause):
    result = train("--recordings", own_recordings(tmp_path, index))
    assert result.exit_code == 1
    assert cause in result.stderr


@pytest.mark.parametrize("name", FULL_SIZE)
def test_the_shipped_model_was_trained_by_todays_recipe_on_todays_data(name):
    expected = json.loads(
        json.dumps(recipes.provenance(FULL_SIZE[name], load_recordings(ROOM_TESTS), seed=0))
    )
    shipped = json.loads((SHIPPED / f"{name}.json").read_text())["provenance"]
    assert shipped | {"release": ""} == expected | {"release": ""}
