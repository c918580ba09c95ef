"""Makes training samples of labelled recordings, and of altered copies of them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from math import ceil
from typing import NamedTuple

import numpy as np

from ml.datasets.augmentation import Augmentation
from ml.datasets.recording import FIRES, Log, Recording, column, rows_of
from ml.features.air import TRACE_OF_SMOKE, Air
from ml.features.kits import ALL_FEATURES, all_features
from ml.nn.network import Array

FIRE_FROM = 2.0
"""A fire's readings count from this much smoke on. Earlier ones are too like cooking to learn from."""
FULL_FIRE = 13.0
"""Past this much smoke the fixed limit has taken over."""
THICKEST_COOKING = 9.0
"""Thicker smoke is never taught as harmless, whatever its label."""
COPIES = 80
ROWS_COPIED = 100_000
"""A long recording gets fewer copies, to about this many rows."""
RECORDINGS_COPIED = 50
"""Past this many fires, or this many others, each gets fewer copies, since no more samples are drawn."""
SUDDEN_READINGS, SUDDEN_REPEATS = 4, 5
FIRE_SHARE = 0.34
OWN_SHARE, ALL_OWN_SHARE = 0.08, 0.25
"""Of the samples, for each of a household's own recordings and for all of them together."""


class Samples(NamedTuple):
    features: Array
    """A row of `FEATURES` for each sample."""
    targets: Array
    """One-hot rows of flaming, smouldering and no fire."""

    def columns(self, names: Sequence[str]) -> Array:
        return self.features[:, [ALL_FEATURES.index(name) for name in names]]


Reader = Callable[[Log, bool], Iterator[list[float] | Array]]
"""`smoky_readings`, or one like it that adds columns of its own after the features."""


def has_clear_label(smoke: float, is_fire: bool) -> bool:
    return FIRE_FROM <= smoke <= FULL_FIRE if is_fire else TRACE_OF_SMOKE <= smoke <= THICKEST_COOKING


def smoky_readings(log: Log, is_fire: bool) -> Iterator[list[float]]:
    """The features of each reading that a model would be asked about and that has a clear label."""
    air = Air()
    for at, values in rows_of(log):
        if "smoke" not in air.observe(at, values):
            continue
        smoke = air.smoke_level()
        if is_fire and smoke > FULL_FIRE:
            return
        if has_clear_label(smoke, is_fire):
            yield all_features(air.without_flat_co(), at)


def draw_samples(
    recordings: Sequence[Recording], count: int, random: np.random.Generator, read: Reader = smoky_readings
) -> Samples:
    """Draw samples for the smoke kit from the recordings and their augmented copies."""
    with_smoke = share_copies([recording for recording in recordings if "smoke" in recording.log], COPIES)
    pools = [(each, _pool(each, copies, random, read)) for each, copies in with_smoke]
    return draw_evenly(pools, count, random)


def share_copies(recordings: Sequence[Recording], most: int) -> list[tuple[Recording, int]]:
    """Give each recording its number of copies, so that the pools do not grow with the recordings."""
    alike = Counter(each.is_fire for each in recordings)
    return [(each, min(most, ceil(most * RECORDINGS_COPIED / alike[each.is_fire]))) for each in recordings]


def draw_evenly(
    pools: Sequence[tuple[Recording, Array]],
    count: int,
    random: np.random.Generator,
    fire_share: float = FIRE_SHARE,
) -> Samples:
    """Draw evenly from every recording that has samples, however long or short it is."""
    pools = [(recording, pool) for recording, pool in pools if len(pool)]
    fires = sum(recording.is_fire for recording, _ in pools)
    if fires in (0, len(pools)):
        missing = "without a fire" if fires else "of a fire"
        raise ValueError(f"Training needs at least one recording {missing} that has smoke in it.")
    features, classes = [], []
    own = sum(_is_own(recording) for recording, _ in pools)
    for recording, pool in pools:
        share = fire_share / fires if recording.is_fire else (1 - fire_share) / (len(pools) - fires)
        drawn = random.choice(pool, min(ceil(count * share), len(pool)), replace=False)
        if _is_own(recording):  # As one among dozens, it would be outvoted by the tests that are like it.
            more = ceil(count * min(OWN_SHARE, ALL_OWN_SHARE / own)) - len(drawn)
            drawn = np.vstack([drawn, random.choice(pool, max(more, 0))])
        features.append(drawn)
        classes += [recording.target] * len(drawn)
    return Samples(np.vstack(features), np.eye(len(FIRES) + 1)[classes])


def _is_own(recording: Recording) -> bool:
    """Say whether it is a household's. Every room test has a group, and a simulated pool has no log."""
    return bool(recording.log) and not recording.group


def _pool(recording: Recording, copies: int, random: np.random.Generator, read: Reader) -> Array:
    recording = recording._replace(
        log={n: column(recording.log, n) for n in ("time", "temperature", "smoke", "co")}
    )
    features = list(read(recording.log, recording.is_fire))
    smoky = len(features)
    for _ in range(min(copies, ROWS_COPIED // len(recording.log["time"]) + 1)):
        augmentation = some_augmentation(recording.label, random)
        readings = read(augmentation.apply(recording.log, random), recording.is_fire)
        if augmentation.sudden:
            # Its first readings are what matters, and they are too few to weigh much unless repeated.
            features += list(islice(readings, SUDDEN_READINGS)) * SUDDEN_REPEATS
        else:
            # A fire that levels off would otherwise outweigh all the copies that grow.
            features += islice(readings, 2 * smoky if recording.is_fire else None)
    return np.array(features)


def some_augmentation(label: str, random: np.random.Generator) -> Augmentation:
    """Another plausible node and room."""

    def sometimes(chance: float, low: float, high: float) -> float:
        return random.uniform(low, high) if random.random() < chance else 0.0

    augmentation = Augmentation(
        noise=sometimes(0.4, 0.5, 1.3),
        interval=sometimes(0.25, 10, 40),
        slowness=random.lognormal(0, 0.15) + (sometimes(0.2, 1, 6) if label == "smouldering" else 0.0),
        warmer=random.uniform(-14, 10),
        warming=sometimes(0.4, -3, 3),
        smoke_gain=random.uniform(0.9, 1.15),
        co_gain=sometimes(0.95, 0.8, 1.3),
        temperature_step=random.choice([0.0, 0.5, 1.0], p=[0.88, 0.06, 0.06]),
        has_temperature=random.random() > 0.08,
        has_co=random.random() > 0.08,
    )
    if random.random() < (0.06 if label in FIRES else 0.2):
        # Some fires give CO long before smoke, and far more of it than a hob does.
        ppm = 10 ** random.uniform(0.6, 1.9) if label in FIRES else random.uniform(4, 16)
        lit = random.uniform(-100, 150)
        augmentation = augmentation._replace(
            hob_co=ppm,
            hob_builds=(lit, lit + 10 ** random.uniform(1.5, 2.8)),
        )
    elif label not in FIRES and random.random() < 0.2:  # A hob's CO that is still building as the pan smokes.
        builds = random.uniform(-200, 50), random.uniform(500, 1800)
        augmentation = augmentation._replace(hob_co=random.uniform(4, 16), hob_builds=builds)
    if label not in FIRES:
        return augmentation._replace(puff=sometimes(0.5, 2, 9), smoke_gain=random.uniform(0.9, 1.4))
    if random.random() < 0.3:
        return _nearer_fire(augmentation, random)
    if random.random() < 0.15:
        return _fire_of_smoke_alone(augmentation, random)
    return augmentation


def _fire_of_smoke_alone(augmentation: Augmentation, random: np.random.Generator) -> Augmentation:
    """A fire that levels off between the thickest cooking and the fixed limit, with nothing else to show."""
    return augmentation._replace(
        smoke_ceiling=random.uniform(THICKEST_COOKING + 0.5, FULL_FIRE - 1),
        sudden=random.random() < 0.4,
        interval=random.uniform(0, 40),
        co_gain=0.0,
        has_co=random.random() < 0.5,
        has_temperature=False,
    )


def _nearer_fire(augmentation: Augmentation, random: np.random.Generator) -> Augmentation:
    """A fire with plain heat or CO or both, which may arrive all at once and may level off.

    The measured fires are far from the sensors and give less heat than a broiler. From those alone a
    network learns that heat, or a sudden rise, is a sign of cooking.
    """
    heat, co = [(True, False), (False, True), (True, True)][random.integers(3)]
    sudden = random.random() < 0.4
    return augmentation._replace(
        heat_per_smoke=10 ** random.uniform(-0.5, 0.8) if heat else 0.0,
        co_per_smoke=10 ** random.uniform(-0.1, 1.0) if co else 0.0,
        co_gain=0.0,
        has_temperature=heat or augmentation.has_temperature,
        has_co=co or augmentation.has_co,
        slowness=1.0 if sudden else 10 ** random.uniform(-0.7, 0.3),
        interval=random.uniform(0, 20),
        smoke_ceiling=random.uniform(5, FULL_FIRE - 1 if sudden else 2 * FULL_FIRE),
        sudden=sudden,
    )
