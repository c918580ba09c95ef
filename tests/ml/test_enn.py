import json

import numpy as np
import pytest

from app.detect.room import load_detector
from app.detect.state import DetectorState
from app.domain.reading import Reading
from app.recordings.loading import load_recordings
from ml.datasets.recording import ROOM_TESTS
from ml.models.enn.model import Ranges
from ml.models.enn.training import ENN, correct, learn
from ml.models.files import SHIPPED, decode_model, load_model
from ml.models.protocol import ModelError
from tests.support.readings import air


def test_the_distance_is_the_papers_formula():
    random = np.random.default_rng(0)
    lower, width, samples = random.random((3, 3)), random.random((3, 3)) + 0.1, random.random((20, 3))
    expected = [((abs(x - lower - width / 2) - width / 2) / (width / 2) + 1).sum(axis=1) for x in samples]
    assert Ranges(lower, lower + width).distances(samples) == pytest.approx(np.array(expected))


def test_a_mistake_moves_two_levels_by_a_tenth_and_a_right_answer_none():
    ranges = Ranges(np.array([[0.0], [2.0], [8.0]]), np.array([[2.0], [4.0], [9.0]]))
    correct(ranges, np.array([3.5]), 1)
    correct(ranges, np.array([2.5]), 0)
    assert np.hstack(ranges) == pytest.approx(np.array([[0.15, 2.15], [2.05, 4.05], [8, 9]]))


def test_learning_starts_from_each_levels_range_and_bears_an_input_that_never_varies():
    inputs = np.array([[0, 0], [1, 0], [2, 0], [3, 0], [5, 0], [7, 0]], dtype=float)
    ranges, passes = learn(inputs, np.repeat(range(3), 2), np.random.default_rng(0))
    assert (passes, ranges.lower[:, 0].tolist(), ranges.upper[:, 0].tolist()) == (0, [0, 2, 5], [1, 3, 7])


def test_training_rebuilds_the_shipped_weights():
    trained = ENN.train(load_recordings(ROOM_TESTS), 0, lambda step: None)
    assert np.array(trained.ranges) == pytest.approx(np.array(load_model("enn").ranges))


@pytest.mark.parametrize("smoke", [9, 11, 40])
@pytest.mark.parametrize("co", [None, 0, 12, 200])
@pytest.mark.parametrize("temperature", [None, 22, 50])
def test_smoke_thicker_than_any_cooking_alarms_without_the_limits(smoke, co, temperature):
    detector = load_detector("enn", limits=False)
    clean = [Reading(at, **air(temperature and 22, 0, co and 0)) for at in range(0, 300, 5)]
    smoky = [Reading(at, **air(temperature, smoke, co)) for at in range(300, 450, 5)]
    assert detector.judge(DetectorState(), clean + smoky)[-1].state == "alarm"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"lower": [[0, 0, 0]]}, "sizes"),
        ({"upper": [[1, 1]] * 3}, "sizes"),
        ({"upper": [[-9, -9, -9]] * 3}, "not below"),
        ({"inputs": ["smoke", "co", "radon"]}, "radon"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(change, cause):
    with pytest.raises(ModelError, match=cause):
        decode_model(json.dumps(json.loads((SHIPPED / "enn.json").read_text()) | change).encode())
