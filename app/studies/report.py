"""Runs the comparison of all detectors."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from app.detect.detector import Detector
from app.detect.room import RoomDetector, load_detector
from app.recordings.loading import load_recordings
from app.recordings.scores import Outcome, Score, score
from app.studies.cost import Cost, measure_costs
from app.studies.house_fires import HouseScore, score_house_fires
from app.studies.ordinary_air import AirScore, score_ordinary_air
from app.studies.room_tests import (
    judge_held_out,
    score_cheap_sensors,
    score_held_out,
    score_kitchens,
    train_without_each_group,
)
from app.studies.threshold import best_threshold
from ml.datasets.recording import ROOM_TESTS, Recording
from ml.models.bp.training import BpRecipe
from ml.models.files import shipped_models
from ml.models.recipes import RECIPES, load_recipe

THRESHOLD = "threshold"


class Report(Struct):
    """Every result is by the detector's name."""

    seed: int
    threshold: float
    left_out: list[str] = []
    room_tests: dict[str, Score] = {}
    outcomes: dict[str, list[Outcome]] = {}
    without_limits: dict[str, Score] = {}
    kitchen_sensitivity: dict[str, Score] = {}
    cheap_sensors: dict[str, dict[str, Score]] = {}
    kitchens: dict[str, dict[str, Score]] = {}
    house_fires: dict[str, HouseScore] = {}
    ordinary_air: dict[str, AirScore] = {}
    costs: dict[str, Cost] = {}


def build_report(house_fires: Path | None, seed: int, starting: Callable[[str], None]) -> Report:
    recordings = load_recordings(ROOM_TESTS)
    threshold = best_threshold(recordings)
    report = Report(seed, threshold.smoke)

    # The shipped models have seen every room test, so they judge only the other data.
    shipped: dict[str, Detector] = {name: load_detector(name) for name in shipped_models()}
    shipped[THRESHOLD] = threshold
    if house_fires:
        report.house_fires = {name: score_house_fires(each, house_fires) for name, each in shipped.items()}
    else:
        report.left_out.append("The house fires were not judged: --house-fires FOLDER adds them.")

    for name in RECIPES:
        recipe = load_recipe(name)
        if isinstance(recipe, BpRecipe):
            recipe = recipe._replace(kits=("smoke",))  # The other kits have a report of their own.
        detectors = train_without_each_group(recipe, recordings, seed, starting)
        starting(f"Judging {name}")
        _add_room_tests(report, name, detectors, recordings)
        alone = {group: RoomDetector(each.model, limits=False) for group, each in detectors.items()}
        report.without_limits[name] = score_held_out(alone, recordings)
        if name in shipped:
            kitchen = {group: RoomDetector(each.model, kitchen=True) for group, each in detectors.items()}
            report.kitchen_sensitivity[name] = score_held_out(kitchen, recordings)
            report.kitchens[f"{name}, kitchen"] = score_kitchens(kitchen, recordings, seed)
    _add_room_tests(report, THRESHOLD, {each.group: threshold for each in recordings}, recordings)

    starting("Judging simulated weeks, and timing")
    report.ordinary_air = {name: score_ordinary_air(each, seed) for name, each in shipped.items()}
    report.costs = measure_costs(shipped)
    return report


def _add_room_tests(
    report: Report, name: str, detectors: Mapping[str, Detector], recordings: Sequence[Recording]
) -> None:
    report.outcomes[name] = judge_held_out(detectors, recordings)
    report.room_tests[name] = score(report.outcomes[name])
    report.cheap_sensors[name] = score_cheap_sensors(detectors, recordings, report.seed)
    report.kitchens[name] = score_kitchens(detectors, recordings, report.seed)
