import json

import pytest

from ml.features.air import FEATURES
from ml.features.kits import ALL_FEATURES
from ml.models.files import SHIPPED, load_model, save_model
from ml.models.protocol import ModelError


def test_a_saved_model_gives_the_same_probabilities(tmp_path):
    model, features = load_model("bp"), [1.0] * len(ALL_FEATURES)
    save_model(model, {}, tmp_path / "copy.json")
    probabilities = load_model(tmp_path / "copy.json").probabilities(features)
    assert probabilities == pytest.approx(model.probabilities(features))
    assert sum(probabilities) == pytest.approx(1)


def test_a_version_1_file_opens(tmp_path):
    (tmp_path / "old.json").write_text(
        '{"format": "hearthwatch-model", "version": 1, "kind": "bp", "name": "tiny", "provenance": {},'
        '"inputs": ["smoke"], "low": [0], "high": [10],'
        '"hidden": [[50], [0]], "output": [[2, 0, -2], [0, 0, 1]]}'
    )
    model = load_model(tmp_path / "old.json")
    assert model.probabilities([0.0] * len(FEATURES)) == pytest.approx((0, 0, 1), abs=1e-6)
    assert model.probabilities([9.0] * len(FEATURES)) == pytest.approx((1, 0, 0), abs=1e-6)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer release"),
        ({"kind": "oracle"}, "newer release"),
        ({"format": "onnx"}, "its format"),
        ({"inputs": ["humidity"]}, "humidity"),
        ({"hidden": [[1.0]]}, "sizes"),
        ({"output": []}, "sizes"),
        ({"low": [float("nan")]}, "malformed"),
        ({"high": "ten"}, "high"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(tmp_path, change, cause):
    path = tmp_path / "model.json"
    path.write_text(json.dumps(json.loads((SHIPPED / "bp.json").read_text()) | change))
    with pytest.raises(ModelError, match=cause):
        load_model(path)


def test_an_unknown_name_lists_the_shipped_models():
    with pytest.raises(ModelError, match="one of: bp"):
        load_model("pb")


def test_a_folder_is_not_a_model(tmp_path):
    with pytest.raises(ModelError, match="Cannot read"):
        load_model(tmp_path)
