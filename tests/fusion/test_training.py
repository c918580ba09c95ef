import pytest
from rich.console import Console

from ml.models.files import load_model, save_model

pytestmark = pytest.mark.slow


def test_training_is_seeded_and_its_file_holds_the_same_model(small_recipe, recordings, tmp_path):
    steps = []
    first, again = (small_recipe.train(recordings[::3], 0, steps.append) for _ in range(2))
    save_model(again, {}, tmp_path / "model.json")
    assert load_model(tmp_path / "model.json").stored() == first.stored()
    assert len(steps) == 2 * small_recipe.steps


def test_even_a_small_model_learns_and_its_studies_print(small_recipe, recordings):
    from app.studies.fusion_studies import study_fusion
    from app.studies.fusion_tables import study_tables

    few = [each for each in recordings[::3] if each.group != "5"]
    studies = study_fusion(few, 0, lambda step: None, small_recipe)
    assert studies.forecasts["LSTM"]["smoke"] < studies.forecasts["Same as the last value"]["smoke"]
    assert studies.classifiers["RBF-BP"].rmse < 0.25
    assert studies.variants["No gate"] == studies.variants["All four stages"]
    console = Console(record=True, width=100)
    console.print(*study_tables(studies))
    assert "No fuzzy rules" in console.export_text()
