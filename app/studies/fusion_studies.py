"""What each stage of `fusion` is worth, on room tests that it was not trained on."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from timeit import repeat

import numpy as np
from msgspec import Struct

from app.detect.room import RoomDetector
from app.recordings.scores import Score
from app.studies.fusion_gate import SMOULDERS, Savings, Smoulder, follow_smoulder, measure_savings
from app.studies.room_tests import score_cheap_sensors, score_held_out
from ml.datasets.recording import Recording
from ml.models.fusion.model import FusionModel, evidence
from ml.models.fusion.networks import HORIZON, Layout, classify, compress, expand, forecast
from ml.models.fusion.samples import Sequences, draw_sequences, measured_sequences
from ml.models.fusion.training import FUSION, FusionRecipe
from ml.models.fusion.window import SIGNALS, STEP
from ml.nn.network import Array

WHOLE, BP_ALONE, RBF_ALONE = "All four stages", "BP alone", "RBF alone"
RBF_UNITS = 60
"""An RBF network alone then has about as many weights as RBF-BP."""


class _Ungated(FusionModel):
    def is_open(self, window: Array) -> bool:
        return True


class _Unfuzzy(FusionModel):
    def decide(self, flaming: float, smouldering: float, no_fire: float, smoky_for: float) -> float:
        return flaming + smouldering


class Variant(Struct):
    room_tests: Score
    cheap_sensor_false_alarms: int
    cheap_sensor_runs: int


class Classifier(Struct):
    rmse: float
    """Of the three probabilities."""
    microseconds: float


class Studies(Struct):
    seed: int
    variants: dict[str, Variant]
    classifiers: dict[str, Classifier]
    forecasts: dict[str, dict[str, float]]
    """Each way of forecasting, and its RMSE for each signal."""
    savings: dict[str, Savings]
    smoulders: list[Smoulder]


def study_fusion(
    recordings: Sequence[Recording], seed: int, starting: Callable[[str], None], recipe: FusionRecipe = FUSION
) -> Studies:
    variants: dict[str, dict[str, FusionModel]] = defaultdict(dict)
    held_out = {}
    for group in sorted({each.group for each in recordings}):
        starting(f"Training fusion and its variants without group {group}")
        held_out[group] = measured_sequences([each for each in recordings if each.group == group])
        others = [each for each in recordings if each.group != group]
        for name, model in _train_variants(recipe, others, seed).items():
            variants[name][group] = model
    starting("Judging")
    classifiers = {"RBF-BP": WHOLE, BP_ALONE: BP_ALONE, RBF_ALONE: RBF_ALONE}
    return Studies(
        seed,
        {name: _judge_variant(models, recordings, seed) for name, models in variants.items()},
        {name: _judge_classifier(variants[variant], held_out) for name, variant in classifiers.items()},
        _judge_forecasts(variants[WHOLE], held_out),
        measure_savings(recordings, seed),
        [follow_smoulder(growth) for growth in SMOULDERS],
    )


def _train_variants(
    recipe: FusionRecipe, recordings: Sequence[Recording], seed: int
) -> dict[str, FusionModel]:
    """They share their samples and their LSTM, and the first is the model that `train` gives."""
    random = np.random.default_rng(seed)
    sequences = draw_sequences(recordings, recipe.samples, random)
    lstm = recipe.fit_lstm(sequences, random)

    def fit(layout: Layout, with_lstm: bool = True) -> FusionModel:
        return recipe._replace(layout=layout).fit_classifier(
            sequences, lstm if with_lstm else {}, deepcopy(random)
        )

    whole = fit(recipe.layout)
    return {
        WHOLE: whole,
        "No gate": _Ungated(**vars(whole)),
        "No forecast": fit(recipe.layout, with_lstm=False),
        BP_ALONE: fit(recipe.layout._replace(gaussian=0)),
        RBF_ALONE: fit(Layout((), 0, RBF_UNITS)),
        "No fuzzy rules": _Unfuzzy(**vars(whole)),
    }


def _judge_variant(models: Mapping[str, FusionModel], recordings: Sequence[Recording], seed: int) -> Variant:
    """Without the fixed limits, which could carry a weak variant."""
    detectors = {group: RoomDetector(model, limits=False) for group, model in models.items()}
    cheap = score_cheap_sensors(detectors, recordings, seed).values()
    return Variant(
        score_held_out(detectors, recordings),
        sum(len(score.false_alarms) for score in cheap),
        sum(score.harmless for score in cheap),
    )


def _judge_classifier(models: Mapping[str, FusionModel], held_out: Mapping[str, Sequences]) -> Classifier:
    errors, seconds = [], []
    for group, (samples, windows, _) in held_out.items():
        model = models[group]
        inputs = evidence(model.scaling.apply(samples.columns(model.inputs)), windows, model.lstm)
        errors.append(classify(model.classifier, inputs) - samples.targets)
        seconds += repeat(partial(classify, model.classifier, inputs[:1]), number=1, repeat=500)
    return Classifier(float(np.sqrt(np.mean(np.vstack(errors) ** 2))), 1e6 * min(seconds))


def _judge_forecasts(
    models: Mapping[str, FusionModel], held_out: Mapping[str, Sequences]
) -> dict[str, dict[str, float]]:
    errors = defaultdict(list)
    for group, (_, windows, future) in held_out.items():
        last = windows[:, -1]
        guesses = {
            "LSTM": expand(forecast(models[group].lstm, compress(windows))),
            "Same as the last value": last,
            "The last step again": last + (last - windows[:, -2]) * HORIZON / STEP,
        }
        for name, guess in guesses.items():
            errors[name].append(guess - future)
    return {
        name: dict(zip(SIGNALS, np.sqrt(np.nanmean(np.vstack(each) ** 2, axis=0)).tolist(), strict=True))
        for name, each in errors.items()
    }
