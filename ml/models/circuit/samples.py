"""Labelled windows to learn from: simulated circuits as all sorts of nodes report them, and the real log."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from numpy.typing import NDArray

from ml.models.circuit.model import suspects
from ml.models.circuit.signals import CABLE, CAUSES, CURRENT, LEAKAGE, SIGNALS, VOLTAGE, WINDOW, Values
from ml.models.circuit.simulation import Episode, simulate, stretch

EPISODE_MINUTES = 900
WINDOWS_PER_EPISODE = 40
REAL_WINDOWS_PER_EPISODE = 12
INTERVALS = (1, 1, 1, 1, 1, 2, 3, 5)
"""Minutes between a node's readings."""
ABSENT = {LEAKAGE: 0.2, VOLTAGE: 0.15, CURRENT: 0.08, CABLE: 0.2}
"""How often a node lacks each sensor."""
HEALTHY_BELOW = np.array([0.5, np.inf, 1.5, 0.95])
"""A real window that goes past one of these may hold a fault, so it is not taught as healthy."""


class Samples(NamedTuple):
    windows: Values
    following: Values
    faults: NDArray[np.bool_]
    real: NDArray[np.bool_]


def windows_of(minutes: Values) -> Values:
    """A view of the window that ends at each minute. The first ones start blank, as a new node's do."""
    padded = np.pad(minutes, ((WINDOW - 1, 0), (0, 0)), constant_values=np.nan)
    return sliding_window_view(padded, WINDOW, axis=0).swapaxes(1, 2)


def draw_samples(minutes: Values, episodes: int, random: Generator) -> Samples:
    """Half of the episodes have a fault. Memory depends on their number, and not on the log's length."""
    causes = [*CAUSES, None, None, None]
    parts = []
    for number in range(episodes):
        real = stretch(minutes, EPISODE_MINUTES, random)
        parts.append(_simulated(simulate(real, random, causes[number % len(causes)]), random))
        parts.append(_real(real, random))
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


def _simulated(episode: Episode, random: Generator) -> Samples:
    interval = int(random.choice(INTERVALS))
    reported = np.arange(interval - 1, len(episode.values), interval)
    values = episode.values[reported].repeat(interval, axis=0)
    values[:, [signal for signal, share in ABSENT.items() if random.random() < share]] = np.nan
    # Most minutes are plainly harmless, so those that could be a fault are drawn more often.
    ends = reported[:-1]
    weights = 0.1 + suspects(values[ends]) @ np.array([4.0, 1.0, 1.0])
    ends = random.choice(ends, WINDOWS_PER_EPISODE, p=weights / weights.sum())
    windows = windows_of(values)[ends]
    just_started = random.random(len(ends)) < 0.1
    windows[np.arange(WINDOW) < (just_started * random.integers(WINDOW, size=len(ends)))[:, None]] = np.nan
    return Samples(windows, values[ends + 1], episode.faults[ends], np.zeros(len(ends), bool))


def _real(minutes: Values, random: Generator) -> Samples:
    ends = random.integers(len(minutes) - 1, size=REAL_WINDOWS_PER_EPISODE)
    windows = windows_of(minutes)[ends]
    overloaded = (windows[..., CURRENT] > 1.05).sum(axis=1) > 5
    healthy = ~overloaded & ~(windows > HEALTHY_BELOW).reshape(-1, WINDOW * len(SIGNALS)).any(axis=1)
    return Samples(
        windows[healthy],
        minutes[ends[healthy] + 1],
        np.zeros((healthy.sum(), len(CAUSES)), bool),
        healthy[healthy],
    )
