"""The shipped model on simulated faults over the last fifth of a real home's log."""

import numpy as np
import pytest
from msgspec.structs import astuple

from app.recordings.loading import load_log
from app.studies.circuits import NODES, judge_untouched, study_faults, study_healthy
from ml.models.circuit.cleaning import circuit_of, split_log
from ml.models.circuit.simulation import TRAINED_ON
from ml.models.files import load_circuit_model
from tests.support.public_data import public_data

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def log():
    return load_log(public_data("electrical"), "circuit")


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
