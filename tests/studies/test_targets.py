"""The detection targets, measured as `hearthwatch evaluate` measures them."""

import pytest

from app.detect.room import RoomDetector, load_detector
from app.recordings import scores as scoring
from app.recordings.loading import load_recordings
from app.studies.house_fires import score_house_fires
from app.studies.kits import KITS, judge_kit
from app.studies.ordinary_air import score_ordinary_air
from app.studies.outside_checks import judge_furniture, judge_homes
from app.studies.room_tests import (
    GAS_HOB,
    SLOW_HOB,
    SMOKIER,
    score_cheap_sensors,
    score_held_out,
    score_kitchens,
    train_without_each_group,
)
from app.studies.threshold import best_threshold
from ml.datasets.recording import ROOM_TESTS
from ml.models.bp.training import BP
from ml.models.enn.training import ENN
from tests.support.public_data import public_data

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def recordings():
    return load_recordings(ROOM_TESTS)


@pytest.fixture(scope="module")
def detectors(recordings):
    return train_without_each_group(BP, recordings, seed=0)


def test_every_fire_and_no_cooking_alarms_at_half_the_thresholds_smoke(detectors, recordings):
    score = score_held_out(detectors, recordings)
    assert (score.caught, score.harmless, score.false_alarms) == (18, 36, [])
    assert score.most_smoke < 8.4
    assert score.median_smoke_flaming <= 3.5
    assert score.median_smoke_smouldering <= 2.65
    assert score.warnings <= 9


def test_cheap_sensors_miss_no_fire_and_seldom_alarm_falsely(detectors, recordings):
    for variant, score in score_cheap_sensors(detectors, recordings, seed=0).items():
        assert score.caught == 18, variant
        assert len(score.false_alarms) <= 2, variant


@pytest.fixture(scope="module")
def baseline(recordings):
    return score_held_out(dict.fromkeys("135", best_threshold(recordings)), recordings)


def test_the_best_plain_threshold_is_just_above_the_thickest_cooking(recordings, baseline):
    assert best_threshold(recordings).smoke == pytest.approx(8.4, abs=0.05)
    assert (baseline.caught, baseline.false_alarms) == (18, [])


@pytest.fixture(scope="module")
def enns(recordings):
    return train_without_each_group(ENN, recordings, seed=0)


def with_options(detectors, **options):
    return {group: RoomDetector(each.model, **options) for group, each in detectors.items()}


@pytest.mark.parametrize("limits", [True, False])
def test_the_enn_beats_the_threshold(enns, recordings, baseline, limits):
    score = score_held_out(with_options(enns, limits=limits), recordings)
    assert score.caught == 18
    assert len(score.false_alarms) <= 1
    assert score.median_smoke_flaming < baseline.median_smoke_flaming
    assert score.median_smoke_smouldering < baseline.median_smoke_smouldering


def test_the_default_bears_a_gas_hob_and_most_smokier_cooking(detectors, recordings):
    scores = score_kitchens(detectors, recordings, seed=0)
    assert {score.caught for score in scores.values()} == {18}
    assert len(scores[GAS_HOB].false_alarms) <= 2
    assert len(scores[SLOW_HOB].false_alarms) <= 5
    assert len(scores[SMOKIER].false_alarms) <= 5


def test_the_kitchen_sensitivity_bears_every_harder_kitchen(detectors, enns, recordings):
    for each in (detectors, enns):
        for variant, score in score_kitchens(with_options(each, kitchen=True), recordings, seed=0).items():
            assert score.caught == 18, variant
            assert len(score.false_alarms) <= 2, variant


@pytest.fixture(scope="module")
def houses():
    return score_house_fires(load_detector("bp"), public_data("house-fires"))


def test_the_house_fires_are_caught_as_documented(houses):
    assert (houses.caught, houses.oil_before_flames) == (22, 3)
    assert houses.flaming_by_photoelectric >= 10


def test_simulated_weeks_are_quiet_and_a_slow_fire_is_not_swallowed():
    score = score_ordinary_air(load_detector("bp"), seed=0)
    assert (score.alarms, score.warnings) == (0, 0)
    assert score.slow_fire_smoke < 8.4
    assert score.slow_fire_smoke_without_co < 12.5


@pytest.mark.parametrize(
    ("kit", "most_false_alarms"),
    [
        ("Particles, CO, temperature, humidity", 1),
        ("Particles, temperature, humidity", 12),
        ("Retail alarm, on change", 1),
    ],
)
def test_the_kits_that_people_buy_catch_every_fire_and_bear_cooking(
    detectors, recordings, kit, most_false_alarms
):
    scored = scoring.score(judge_kit(KITS[kit], detectors, recordings, seed=1))
    assert scored.caught == 18 and scored.most_smoke < 12.5
    assert len(scored.false_alarms) <= most_false_alarms


def test_real_homes_air_never_alarms():
    assert {air.alarms for air in judge_homes(load_detector("bp"), public_data("homes")).values()} == {0}


def test_heat_alone_catches_every_furniture_fire_before_57_degrees():
    fires = judge_furniture(load_detector("bp"), public_data("furniture-fires"), seed=0)
    assert fires.caught == 28 and fires.least_seconds_gained > 0
