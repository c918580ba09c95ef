"""Measures the circuit detector on the last fifth of a log, with simulated faults on top."""

from collections.abc import Callable, Iterable
from statistics import median

import numpy as np
from msgspec import Struct
from numpy.random import Generator

from app.detect.circuit import WARNINGS, CircuitDetector
from app.domain.verdict import Verdict
from app.recordings.playback import play_log
from app.studies.circuit_baselines import Classifier, fit_baselines
from app.studies.circuit_scores import ForecastError, MinuteScore, forecast_errors, score
from ml.datasets.recording import Log
from ml.models.circuit.cleaning import DAY, split_log
from ml.models.circuit.model import CircuitModel
from ml.models.circuit.samples import draw_samples, windows_of
from ml.models.circuit.signals import CABLE, CAUSES, LEAKAGE, SIGNALS, Circuit, Values
from ml.models.circuit.simulation import TRAINED_ON, UNSEEN, Episode, Faults, simulate, stretch

MONTH = 30 * DAY
SCORED_EVERY = 5
"""Neighbouring minutes are nearly alike, so every fifth is scored."""
CIRCUITS = (Circuit(16), Circuit(15, 120), Circuit(32), Circuit(20, 120))
NODES: dict[str, tuple[int, list[int]]] = {
    "four signals, every minute": (1, []),
    "four signals, every 5 minutes": (5, []),
    "voltage and current, every minute": (1, [LEAKAGE, CABLE]),
}
"""Minutes between readings, and the absent sensors."""


class Effort(Struct, frozen=True):
    faults_per_cause: int = 60
    healthy_circuits: int = 48
    baseline_episodes: int = 3600


EFFORT = Effort()


class Lead(Struct):
    """Of the faults that passed a limit. One without a warning counts as a lead of zero."""

    faults: int
    warned: int
    right_cause: int
    median_minutes: float | None


class FaultStudy(Struct):
    scores: dict[str, MinuteScore]
    leads: dict[str, Lead]


class Disturbances(Struct):
    circuit_months: float
    warnings: int
    alarms: int


class CircuitReport(Struct):
    circuit: Circuit
    simulated_faults: dict[str, FaultStudy]
    simulated_healthy: dict[str, Disturbances]
    untouched_log: Disturbances
    forecast_errors: dict[str, ForecastError]


def build_circuit_report(
    log: Log,
    circuit: Circuit,
    model: CircuitModel,
    effort: Effort,
    seed: int,
    starting: Callable[[str], None],
) -> CircuitReport:
    """Raises `ModelError` for too short a log, or without scikit-learn."""
    split, random = split_log(log, circuit), np.random.default_rng([seed, 1])
    starting("Fitting CART and k-nearest neighbours")
    baselines = fit_baselines(draw_samples(split.training, effort.baseline_episodes, random), seed)
    starting("Judging simulated faults")
    studies = {
        name: study_faults(split.test, model, baselines, faults, effort.faults_per_cause, random)
        for name, faults in (("within the training ranges", TRAINED_ON), ("outside them", UNSEEN))
    }
    starting("Judging simulated healthy circuits")
    healthy = {
        node: study_healthy(split.test, model, node, effort.healthy_circuits, random) for node in NODES
    }
    starting("Judging the untouched log")
    errors = forecast_errors(model, split.test, circuit)
    return CircuitReport(circuit, studies, healthy, judge_untouched(log, circuit, model), errors)


def study_faults(
    minutes: Values,
    model: CircuitModel,
    baselines: dict[str, Classifier],
    faults: Faults,
    per_cause: int,
    random: Generator,
) -> FaultStudy:
    """Each cause and as many healthy circuits, a day each at most."""
    windows, truth, states = [], [], []
    outcomes: dict[str, list[tuple[float, bool]]] = {cause: [] for cause in CAUSES}
    for number, cause in enumerate(np.repeat(np.array([*CAUSES, None]), per_cause)):
        episode = simulate(stretch(minutes, DAY, random), random, cause, faults)
        verdicts = _judge(episode.values, CIRCUITS[number % len(CIRCUITS)], model)
        windows.append(windows_of(episode.values)[::SCORED_EVERY])
        truth.append(episode.faults[::SCORED_EVERY].any(axis=1))
        states += [verdict.state for verdict in verdicts[::SCORED_EVERY]]
        if cause and (outcome := _lead(episode, verdicts, cause)):
            outcomes[cause].append(outcome)
    asked = np.concatenate(windows)
    answers = {"LSTM": model.risks(asked).max(axis=1) >= 0.5}
    answers |= {name: classify(asked) for name, classify in baselines.items()}
    answers["Fixed limits alone"] = np.array(states) == "alarm"
    answers["Detector (warning or alarm)"] = np.isin(states, ("warning", "alarm"))
    outcomes["all"] = [each for cause in CAUSES for each in outcomes[cause]]
    return FaultStudy(
        {name: score(np.concatenate(truth), answer) for name, answer in answers.items()},
        {cause: _summarise(each) for cause, each in outcomes.items()},
    )


def study_healthy(
    minutes: Values, model: CircuitModel, node: str, count: int, random: Generator
) -> Disturbances:
    """Circuits with kettles, motor starts, damp days and glitches, a week each at most."""
    (interval, absent), total = NODES[node], Disturbances(0.0, 0, 0)
    for number in range(count):
        values = simulate(stretch(minutes, 7 * DAY, random), random).values
        values[:, absent] = np.nan
        _count(total, _judge(values[::interval], CIRCUITS[number % len(CIRCUITS)], model, interval))
        total.circuit_months += len(values) / MONTH
    return total


def judge_untouched(log: Log, circuit: Circuit, model: CircuitModel) -> Disturbances:
    """The whole log as it was recorded, with no cleaning."""
    total = Disturbances(float(log["time"][-1]) / 60 / MONTH, 0, 0)
    _count(total, (step.verdict for step in play_log(log, CircuitDetector(circuit, model))))
    return total


def _judge(values: Values, circuit: Circuit, model: CircuitModel, interval: int = 1) -> list[Verdict]:
    columns = (values * circuit.bases()).astype(float).T
    log = {"time": np.arange(len(values)) * 60.0 * interval, **dict(zip(SIGNALS, columns, strict=True))}
    return [
        step.verdict for step in play_log(log, CircuitDetector(circuit, model)) if step.values is not None
    ]


def _count(total: Disturbances, verdicts: Iterable[Verdict]) -> None:
    before = "clear"
    for verdict in verdicts:
        total.warnings += verdict.state == "warning" and before in ("clear", "unknown")
        total.alarms += verdict.state == "alarm" and before != "alarm"
        before = verdict.state


def _lead(episode: Episode, verdicts: list[Verdict], cause: str) -> tuple[float, bool] | None:
    """Minutes from the model's first warning after the onset to the limit, and whether it named the cause."""
    if episode.limit_at is None:
        return None
    for minute in range(episode.onset, episode.limit_at):
        if verdicts[minute].message in WARNINGS:
            return episode.limit_at - minute, verdicts[minute].message == WARNINGS[CAUSES.index(cause)]
    return 0, False


def _summarise(outcomes: list[tuple[float, bool]]) -> Lead:
    leads, right = [lead for lead, _ in outcomes], sum(right for _, right in outcomes)
    return Lead(len(leads), sum(lead > 0 for lead in leads), right, median(leads) if leads else None)
