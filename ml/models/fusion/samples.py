"""Training samples that also hold the window before each reading and the levels that followed it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ml.datasets.recording import Log, Recording, rows_of
from ml.datasets.samples import FULL_FIRE, Samples, draw_samples, has_clear_label
from ml.features.air import FEATURES, Air
from ml.models.fusion.networks import HORIZON
from ml.models.fusion.window import SIGNALS, advance, levels, snapshot, windows
from ml.nn.network import Array


class Sequences(NamedTuple):
    samples: Samples
    windows: Array
    future: Array
    """The levels a horizon later, or NaN where the recording ends before that."""


def draw_sequences(recordings: Sequence[Recording], count: int, random: np.random.Generator) -> Sequences:
    """Mostly from altered copies, as for every model."""
    return _split(draw_samples(recordings, count, random, _read))


def measured_sequences(recordings: Sequence[Recording]) -> Sequences:
    """Every reading with a clear label, unaltered."""
    read = [(row, each.target) for each in recordings for row in _read(each.log, each.is_fire)]
    return _split(Samples(np.array([row for row, _ in read]), np.eye(3)[[target for _, target in read]]))


def _split(samples: Samples) -> Sequences:
    features, snapshots, future = np.hsplit(samples.features, [len(FEATURES), -len(SIGNALS)])
    return Sequences(Samples(features, samples.targets), windows(snapshots), future)


def _read(log: Log, is_fire: bool) -> Iterator[Array]:
    """Give rows in single precision, since hundreds of thousands are held until the samples are drawn."""
    air = Air()
    grid: list[float] = []
    history, labelled, full_at = [], [], np.inf
    for at, values in rows_of(log):
        if "smoke" not in air.observe(at, values):
            continue
        smoke = air.smoke_level()
        advance(grid, air, at)
        if is_fire and smoke > FULL_FIRE:
            full_at = min(full_at, at)
        if at < full_at and has_clear_label(smoke, is_fire):
            labelled.append((at + HORIZON, air.features(at) + snapshot(grid, air, at)))
        if labelled:
            history.append((at, *levels(air, at)))
        if at >= full_at + HORIZON:
            break
    if labelled:
        times, *signals = np.array(history).T
        later = [due for due, _ in labelled]
        future = np.column_stack([np.interp(later, times, signal, right=np.nan) for signal in signals])
        yield from np.hstack([[columns for _, columns in labelled], future], dtype=np.float32)
