import pytest

from app.detect.room import load_detector
from app.recordings.loading import load_recordings
from ml.datasets import samples
from ml.datasets.recording import ROOM_TESTS
from ml.models.fusion import training


@pytest.fixture(scope="session")
def detector():
    return load_detector("fusion")


@pytest.fixture(scope="session")
def recordings():
    return load_recordings(ROOM_TESTS)


@pytest.fixture
def small_recipe(monkeypatch):
    small = training.FUSION._replace(
        samples=2000, lstm_units=(6, 6), lstm_steps=150, members=1, classifier_steps=300
    )
    monkeypatch.setattr(samples, "COPIES", 2)
    monkeypatch.setattr(training, "FUSION", small)
    return small
