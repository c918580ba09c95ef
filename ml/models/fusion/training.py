"""Trains the LSTM to forecast, and then the RBF-BP network on its forecasts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ml.datasets.recording import Recording
from ml.features.air import LABORATORY_INPUTS
from ml.models.bp.model import Scaling
from ml.models.fusion.gradients import classifier_gradient, forecast_gradient
from ml.models.fusion.model import FusionModel, evidence
from ml.models.fusion.networks import Layout, compress, new_classifier
from ml.models.fusion.samples import Sequences, draw_sequences
from ml.models.fusion.window import SIGNALS
from ml.nn.adam import adam
from ml.nn.lstm import Tensor, Weights, new_lstm

BLURRED_COPIES = 4


class FusionRecipe(NamedTuple):
    name: str = "fusion"
    inputs: tuple[str, ...] = LABORATORY_INPUTS
    samples: int = 60_000
    lstm_units: tuple[int, ...] = (50, 100)
    lstm_steps: int = 800
    layout: Layout = Layout(sigmoid=(32, 16), link=4, gaussian=12)
    members: int = 6
    """How many RBF-BP networks are trained from different starts and averaged."""
    classifier_steps: int = 10_000
    decay: float = 0.06
    blur: tuple[float, float] = (0.05, 1.0)
    """Noise on the features and on the forecast while the RBF-BP networks learn, in standard deviations.

    The LSTM has learned the training recordings' futures by heart, so its forecasts are better on those
    than they will be in service. Without the noise the networks trust them too far.
    """

    @property
    def method(self) -> str:
        return (
            "Adam, first the LSTM and then the RBF-BP networks, on the recordings and simulated alterations"
        )

    @property
    def steps(self) -> int:
        return 3

    def train(
        self, recordings: Sequence[Recording], seed: int, starting: Callable[[str], None]
    ) -> FusionModel:
        random = np.random.default_rng(seed)
        starting("Making samples")
        sequences = draw_sequences(recordings, self.samples, random)
        starting("LSTM forecast")
        lstm = self.fit_lstm(sequences, random)
        starting("RBF-BP networks")
        return self.fit_classifier(sequences, lstm, random)

    def fit_lstm(self, sequences: Sequences, random: np.random.Generator) -> Weights:
        known = ~np.isnan(sequences.future).any(axis=1)
        columns = compress(sequences.windows[known]), compress(sequences.future[known])
        start = new_lstm(2 * len(SIGNALS), self.lstm_units, len(SIGNALS), random)
        return adam(forecast_gradient, start, columns, random, steps=self.lstm_steps, batch=128, rate=0.01)

    def fit_classifier(self, sequences: Sequences, lstm: Weights, random: np.random.Generator) -> FusionModel:
        features = sequences.samples.columns(self.inputs).astype(float)
        low, high = features.min(axis=0), features.max(axis=0)
        scaling = Scaling(low, np.where(high > low, high, low + 1))
        # In parts, since the LSTM's steps for all samples at once would take a gigabyte.
        parts = np.array_split(np.arange(len(features)), len(features) // 500 + 1)
        inputs = np.vstack([evidence(scaling.apply(features[p]), sequences.windows[p], lstm) for p in parts])
        mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
        blur = np.where(np.arange(len(mean)) < len(self.inputs), *self.blur)
        standard, targets = (inputs - mean) / spread, sequences.samples.targets.astype(np.float32)
        blurred = np.vstack([random.normal(standard, blur).astype(np.float32) for _ in range(BLURRED_COPIES)])
        columns: tuple[Tensor, Tensor] = blurred, np.tile(targets, (BLURRED_COPIES, 1))
        start = new_classifier(self.layout, self.members, columns[0], random)
        fitted = adam(
            classifier_gradient,
            start,
            columns,
            random,
            steps=self.classifier_steps,
            batch=256,
            rate=0.02,
            decay=self.decay,
        )
        classifier = fitted | {"mean": mean.astype(np.float32), "spread": spread.astype(np.float32)}
        return FusionModel(self.name, self.inputs, scaling, lstm, classifier)


FUSION = FusionRecipe()
