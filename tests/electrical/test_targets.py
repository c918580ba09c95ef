"""The shipped model on simulated faults over the last fifth of a real home's log."""

from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import astuple

from app.studies.circuits import NODES, judge_untouched, study_faults, study_healthy
from ml.models.circuit.cleaning import split_log
from ml.models.circuit.logs import circuit_of, read_log
from ml.models.circuit.modelfile import load_circuit_model
from ml.models.circuit.simulation import TRAINED_ON

HOUSEHOLD = Path(__file__).parents[3] / "shared" / "data" / "electrical"
pytestmark = pytest.mark.skipif(not HOUSEHOLD.is_dir(), reason="needs the UCI household log")


@pytest.fixture(scope="module")
def log():
    return read_log(HOUSEHOLD)


@pytest.fixture(scope="module")
def minutes(log):
    return split_log(log, circuit_of(log)).test


def test_the_untouched_log_is_quiet(log):
    heard = judge_untouched(log, circuit_of(log), load_circuit_model())
    assert (heard.warnings, heard.alarms) == (0, 0)


def test_simulated_faults_are_found_early(minutes):
    study = study_faults(minutes, load_circuit_model(), {}, TRAINED_ON, 40, np.random.default_rng(0))
    assert min(astuple(study.scores["LSTM"])) >= 0.9
    assert study.leads["all"].median_minutes >= 10


@pytest.mark.parametrize("node", NODES)
def test_look_alikes_rarely_warn_and_never_alarm(minutes, node):
    heard = study_healthy(minutes, load_circuit_model(), node, 16, np.random.default_rng(0))
    assert heard.warnings <= heard.circuit_months and heard.alarms == 0
