"""The rule between 0.3 and 0.7, with a model whose answer is known."""

import pytest

from app.detect.room import RoomDetector
from ml.models.protocol import Prediction


class Convinced:
    name = "convinced"
    memory_format = ""

    def __init__(self, fire):
        self.fire = fire

    def assess(self, memory, air, at, smoky_for):
        return Prediction(self.fire)


def believing(node, fire, **options):
    node.detector = RoomDetector(Convinced(fire), **options)
    return node


def test_a_probability_of_07_is_a_fire_at_once(node):
    assert believing(node, 0.7).reports(smoke=7, for_seconds=2).state == "alarm"


def test_a_probability_of_03_is_no_fire(node):
    believing(node, 0.3).reports(smoke=10, for_seconds=120)
    assert set(node.states[1:]) == {"clear"}


def test_in_between_smoke_must_persist_for_30_seconds(node):
    believing(node, 0.0).reports(smoke=10.5, for_seconds=300)
    believing(node, 0.5).reports(smoke=10.5, for_seconds=31)
    assert node.states == ["warning"] * 30 + ["alarm"]


@pytest.mark.parametrize(("co", "seconds"), [(None, 88), (2, 88), (0, 88)])
def test_in_between_rising_smoke_does_not_wait(node, co, seconds):
    node.reports(co=co, for_seconds=800, every=5)
    believing(node, 0.5).reports(smoke=lambda t: t / 10, co=co and co + 1, for_seconds=seconds)
    assert node.states[-5] == "warning"
    assert "thickening" in node.verdicts[-1].reason
    assert node.states[-1] == "alarm"


def test_in_between_noise_is_not_a_rise(node):
    believing(node, 0.0).reports(smoke=10.5, for_seconds=300)
    believing(node, 0.5).reports(smoke=lambda t: 10.5 + 0.4 * (-1) ** t, for_seconds=25)
    assert set(node.states) == {"warning"}


def test_in_between_smoke_as_thin_as_cooking_stays_a_warning(node):
    assert believing(node, 0.5).reports(smoke=5, for_seconds=600).state == "warning"


def test_in_between_less_smoke_counts_when_there_is_much_co(node):
    assert believing(node, 0.5).reports(smoke=7, for_seconds=60).state == "warning"
    assert node.reports(smoke=7, co=25, for_seconds=50).state == "alarm"


def test_in_between_a_hobs_co_does_not_make_less_smoke_count(node):
    node.reports(co=12, for_seconds=300)
    assert believing(node, 0.5).reports(smoke=7, co=12, for_seconds=300).state == "warning"
    assert node.reports(smoke=7, co=25, for_seconds=60).state == "alarm"


@pytest.mark.parametrize(("smoke", "kitchen"), [(10.8, True)])
def test_in_between_smoke_that_outlasts_a_pans_plume_alarms_without_any_co(node, smoke, kitchen):
    node.reports(co=lambda t: 0.1 * (t % 2), for_seconds=60)  # A CO sensor that shows it is alive.
    assert believing(node, 0.5, kitchen=kitchen).reports(smoke=smoke, for_seconds=115).state == "warning"
    assert node.reports(smoke=smoke, for_seconds=10).state == "alarm"


@pytest.mark.parametrize(
    ("smoke", "co", "state"),
    [(8.5, 15, "warning"), (10.5, 0, "warning"), (9.5, 6, "warning"), (11.5, 0, "alarm"), (3, 30, "alarm")],
)
def test_a_kitchen_waits_for_more_smoke_or_more_co_than_cooking_gives(node, smoke, co, state):
    assert believing(node, 1.0, kitchen=True).reports(smoke=smoke, co=co, for_seconds=60).state == state


def test_without_the_limits_only_the_model_alarms(node):
    believing(node, 0.0, limits=False).reports(smoke=30, temperature=90, co=500, for_seconds=60)
    assert set(node.states[1:]) == {"clear"}


class Counting(Convinced):
    memory_format = "count"

    def remember(self, memory, air, at):
        memory.append(at)

    def assess(self, memory, air, at, smoky_for):
        self.seen = len(memory), smoky_for
        return Prediction(0.0)


def test_a_model_remembers_every_smoke_reading_until_another_takes_over(node):
    node.detector = counting = RoomDetector(Counting(0))
    node.reports(for_seconds=10)
    node.reports(smoke=3, for_seconds=7)
    assert counting.model.seen == (17, 5)  # The jump waited a reading.
    believing(node, 0.0).reports(smoke=3)
    node.detector = counting
    node.reports(smoke=3)
    assert counting.model.seen == (1, 7)


def test_no_model_makes_an_alarm_of_light_smoke_alone(node):
    assert believing(node, 1.0).reports(smoke=5, for_seconds=600).state == "warning"


@pytest.mark.parametrize("danger", [{"smoke": 13}, {"temperature": 60}, {"co": 300}])
@pytest.mark.parametrize("kitchen", [False, True])
def test_no_model_holds_back_a_limit(node, danger, kitchen):
    assert believing(node, 0.0, kitchen=kitchen).reports(for_seconds=2, **danger).state == "alarm"


class Broken(Convinced):
    name = memory_format = "broken"

    def remember(self, memory, air, at):
        raise IndexError


@pytest.mark.parametrize("model", [Broken(0), Convinced(float("nan"))], ids=["raises", "not a number"])
def test_a_model_that_fails_silences_neither_the_limits_nor_the_30_second_rule(node, model, caplog):
    node.detector = RoomDetector(model)
    assert node.reports(for_seconds=10).state == "clear"

    assert node.reports(smoke=7, co=25, for_seconds=40).state == "alarm"
    assert node.reports(for_seconds=120).state == "clear"
    assert node.reports(smoke=13, for_seconds=2).over_limit
    assert caplog.text.count(f"The {model.name} model failed") == 1


def test_thin_smoke_that_the_model_doubts_is_a_warning_only_once_it_persists(node):
    believing(node, 0.0).reports(smoke=4, for_seconds=20)
    believing(node, 0.5).reports(smoke=4, for_seconds=31)
    assert node.states == ["clear"] * 30 + ["warning"]
