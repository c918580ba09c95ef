"""How many altered copies training makes of each recording."""

from ml.datasets.recording import Recording
from ml.datasets.samples import share_copies


def copies(fires, others):
    recordings = [Recording("", label, {}) for label in ["flaming"] * fires + ["cooking"] * others]
    return {each.label: count for each, count in share_copies(recordings, 80)}


def test_the_room_tests_and_a_few_more_get_every_copy():
    assert copies(fires=18, others=50) == {"flaming": 80, "cooking": 80}


def test_many_recordings_share_the_copies_and_take_none_from_the_few_fires():
    assert copies(fires=18, others=400) == {"flaming": 80, "cooking": 10}
    assert copies(fires=18, others=9000) == {"flaming": 80, "cooking": 1}
