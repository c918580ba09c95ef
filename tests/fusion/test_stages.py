import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.detect.room import FIRE, NO_FIRE
from app.detect.sensitivity import LEAST_SMOKE
from app.studies.fusion_gate import follow_smoulder, measure_savings
from ml.features.air import PROFILES, Air
from ml.models.fusion import fuzzy, gate
from ml.models.fusion.window import SIZE, advance, snapshot, windows
from ml.nn.lstm import new_lstm, run_lstm
from tests.support.readings import air as values_of


def window_after(rows):
    air, grid = Air(), []
    for row in rows:
        air.observe(row[0], values_of(*row[1:]))
        advance(grid, air, row[0])
    assert len(grid) == 1 + SIZE
    return air, windows(np.array([snapshot(grid, air, row[0])]))[0]


@pytest.mark.parametrize("every", [0.5, 1, 7, 10, 21])
def test_the_window_is_the_same_however_often_a_node_reports(every):
    air, window = window_after([(t, None, max(t - 200, 0) / 100, None) for t in np.arange(0, 420.1, every)])
    assert window[:, 1] + air.smoke.zero == pytest.approx(np.arange(1.5, 2.21, 0.1), abs=0.01)


def test_a_long_outage_and_a_clock_that_steps_back_leave_a_sound_window():
    _, window = window_after([(0, 20, 0, 0), (1e12, 20, 0, 0), (5, 20, 0, 0), (17, 20, 0, 0)])
    assert window == pytest.approx(np.zeros((8, 3)))


@pytest.mark.parametrize("signal", range(3))
def test_any_one_signal_opens_the_gate(signal):
    risen = np.eye(3)[signal] * gate.RISES
    assert gate.is_open((0, 0, 0), risen)
    assert not gate.is_open((0, 0, 0), 0.9 * risen)
    assert not gate.is_open(risen, (0, 0, 0))


@pytest.mark.parametrize("growth", [6, 3, 1, 0.5, 0.25, 0.1])
@pytest.mark.parametrize("interval", [30, 300])
def test_a_smoulder_too_slow_for_the_papers_gate_opens_this_one(growth, interval):
    drift = PROFILES["smoke"].drift * 3600
    bound = gate.BUILT_UP + PROFILES["smoke"].offset
    if growth > drift:
        bound = min(bound, gate.BUILT_UP * growth / (growth - drift))
    smoulder = follow_smoulder(growth, interval)
    assert smoulder.papers_gate is None
    assert smoulder.gate <= bound + 2 * growth * interval / 3600


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 1e4), st.floats(0, 12)), min_size=1, max_size=30))
def test_the_gate_is_open_whenever_there_is_smoke_enough_to_alarm(steps):
    times = np.cumsum([elapsed for elapsed, _ in steps])
    air, window = window_after([(at, 22, smoke, 0) for at, (_, smoke) in zip(times, steps, strict=True)])
    assert gate.BUILT_UP < LEAST_SMOKE
    assert gate.is_open(window[0], window[-1]) or air.smoke_level() < gate.BUILT_UP


def test_the_gate_is_shut_for_most_of_a_quiet_day(recordings):
    quiet, cooking = measure_savings(recordings[:3], seed=0, days=1).values()
    assert quiet.shut > 0.7 > cooking.shut


@pytest.mark.parametrize("seconds", [0, 25, 600])
@pytest.mark.parametrize("flaming_share", [0, 0.5, 1])
def test_more_evidence_never_lowers_the_fuzzy_verdict(seconds, flaming_share):
    verdicts = [
        fuzzy.decide(fire * flaming_share, fire * (1 - flaming_share), 1 - fire, seconds)
        for fire in np.linspace(0, 1, 101)
    ]
    assert (verdicts[0], verdicts[-1]) == (0, 1)
    assert np.diff(verdicts).min() > -1e-12
    assert NO_FIRE < verdicts[50] <= verdicts[80] < FIRE < verdicts[95]


def test_smoke_that_has_lasted_needs_less_certainty():
    assert fuzzy.decide(0.895, 0, 0.105, 5) < FIRE < fuzzy.decide(0.895, 0, 0.105, 60)


def test_the_lstm_follows_the_textbook_equations():
    random = np.random.default_rng(0)
    weights = new_lstm(2, (3, 4), 1, random) | {"output": random.normal(size=(4, 1))}
    steps = sequence = random.normal(size=(5, 2))
    for layer, width in enumerate((3, 4)):
        hidden, cell, outputs = np.zeros(width), np.zeros(width), []
        for step in steps:
            sums = step @ weights[f"input{layer}"] + hidden @ weights[f"recurrent{layer}"]
            *gates, candidate = np.split(sums + weights[f"bias{layer}"], 4)
            admit, keep, show = 1 / (1 + np.exp(-np.array(gates)))
            cell = keep * cell + admit * np.tanh(candidate)
            hidden = show * np.tanh(cell)
            outputs.append(hidden)
        steps = outputs
    assert run_lstm(weights, sequence[None])[0] == pytest.approx(hidden @ weights["output"])
