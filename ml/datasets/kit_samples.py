"""Makes training samples for the kits without a smoke meter, by simulating their sensors."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from ml.datasets.augmentation import Augmentation
from ml.datasets.instruments import AIR_MONITOR, EXTINCTION, GUIDE_KIT, TRUE_SMOKE, Instrument, lagged, sense
from ml.datasets.recording import Log, Recording, rows_of
from ml.datasets.samples import FULL_FIRE, Samples, draw_evenly, share_copies
from ml.features.air import Air
from ml.features.kits import ALL_FEATURES, LEADS, Kit, all_features, kit_of, level
from ml.nn.network import Array

COPIES = 60
FIRE_FROM = {"flaming": 3.5, "smouldering": 4.5}
"""A fire's readings count from this much true smoke on. The sensors lag, so earlier ones show nothing."""
FIRE_FROM_WITHOUT_CO = {"flaming": 5.0, "smouldering": 5.0}
FIRE_SHARE = {"particles-co": 0.38, "particles": 0.55}
"""Of the samples. It is more than for a smoke meter, since no fixed limit stands at 12.5 %/m here."""
MOST_OF_A_COPY = 40
HEAT_COPIES = 1500


def draw_kit_samples(
    kit: Kit, recordings: Sequence[Recording], count: int, random: np.random.Generator
) -> Samples:
    own = share_copies([each for each in recordings if recording_kit(each) == kit], COPIES // 2)
    pools = [(each, _own_pool(kit, each, copies, random)) for each, copies in own]
    if kit == "heat":
        return draw_evenly(pools + _heat_pools(random), count, random)
    measured = [each for each in recordings if "humidity" in each.log and recording_kit(each) == "smoke"]
    for each, copies in share_copies(measured, COPIES):
        logs = (_simulated_copy(kit, each, random) for _ in range(copies))
        pools.append((each, np.array([row for log in logs for row in _few(kit, log, each.label, random)])))
    return draw_evenly(pools, count, random, FIRE_SHARE[kit])


def recording_kit(recording: Recording) -> Kit:
    """Say which kit a recording was made with."""
    has = {name for name, values in recording.log.items() if np.isfinite(values).any()}
    if "smoke" in has or "pm25" not in has:
        return "smoke" if "smoke" in has else "heat"
    return "particles-co" if "co" in has and np.nanstd(recording.log["co"]) > 0 else "particles"


def _own_pool(kit: Kit, recording: Recording, copies: int, random: np.random.Generator) -> Array:
    """Sample a household's own recording, and copies of it with a little more noise."""
    noises = {"temperature": 0.03, "humidity": 0.1, "co": 0.2}
    rows = array("d")  # A quarter of the memory of lists, which tells in a long recording.
    for copy in range(copies):
        log = {
            name: values + bool(copy) * noises.get(name, 0) * random.normal(0, 1, len(values))
            for name, values in recording.log.items()
            if name != "co" or kit == "particles-co"
        }
        rows.extend(chain.from_iterable(_asked(kit, log, recording.label)))
    return np.frombuffer(rows).reshape(-1, len(ALL_FEATURES))


def _simulated_copy(kit: Kit, recording: Recording, random: np.random.Generator) -> Log:
    """Simulate the recording in another room, as another make of the kit would have read it."""

    def sometimes(chance: float, low: float, high: float) -> float:
        return random.uniform(low, high) if random.random() < chance else 0.0

    is_fire, log = recording.is_fire, recording.log
    change = Augmentation(
        interval=sometimes(0.2, 6, 30),
        slowness=random.lognormal(0, 0.15)
        + (sometimes(0.1, 1, 4) if recording.label == "smouldering" else 0.0),
        warming=sometimes(0.4, -3, 3),
        smoke_gain=random.uniform(0.8, 1.3),
        co_gain=random.uniform(0.6 if is_fire else 0.7, 1.3),
    )
    if random.random() < 0.08:
        lit = random.uniform(-100, 150)
        ppm = 10 ** random.uniform(0.6, 1.9) if is_fire else random.uniform(3, 12)
        change = change._replace(hob_co=ppm, hob_builds=(lit - 300, lit))
    if is_fire and random.random() < 0.3:  # A fire that is nearer, with plain heat or CO or both.
        heat, co = [(True, False), (False, True), (True, True)][
            random.integers(3) if kit == "particles-co" else 0
        ]
        change = change._replace(
            heat_per_smoke=heat * 10 ** random.uniform(-0.5, 0.8),
            co_per_smoke=co * 10 ** random.uniform(-0.1, 1.2),
            slowness=10 ** random.uniform(-0.5, 0.3),
            smoke_ceiling=random.uniform(4, 2 * FULL_FIRE),
            sudden=random.random() < 0.3,
        )
    # Without CO, nothing tells steam from a fire in it. The fire comes first, so steam is not taught as safe.
    steamy = 0.3 if is_fire else 0.6 if np.nanmax(log["smoke"]) < 1 and kit == "particles-co" else 0.0
    if random.random() < steamy:
        smoky_at = log["time"][np.argmax(log["smoke"] > 1)]
        change = change._replace(
            shower_at=max(20.0, smoky_at - random.uniform(30, 400)), slowness=1 if is_fire else 2
        )

    instruments = {
        name: each.varied(random) for name, each in (GUIDE_KIT if "co" in kit else AIR_MONITOR).items()
    }
    instruments["pm25"] = instruments["pm25"]._replace(offset=10 ** random.uniform(0, 2.1))
    step = random.choice([0.01, 0.0625, 0.1, 1.0], p=[0.32, 0.32, 0.32, 0.04])
    instruments["temperature"] = instruments["temperature"]._replace(resolution=step)
    instruments["humidity"] = instruments["humidity"]._replace(
        resolution=random.choice([0.01, 0.1, 0.1, 1.0])
    )
    for name, chance in ("humidity", 0.0 if change.shower_at and not is_fire else 0.3), ("temperature", 0.04):
        if random.random() < chance:
            del instruments[name]
    damp = change.shower_at is None and random.random() < 0.15
    wetter = random.uniform(85, 99) - np.nanmedian(log["humidity"][:10]) if damp else random.uniform(-10, 30)
    changed = change.apply(log | {"humidity": log["humidity"] + wetter}, random)
    return sense(changed, instruments, random.uniform(*EXTINCTION), random)


def _few(kit: Kit, log: Log, label: str, random: np.random.Generator) -> list[list[float]]:
    """Take the first of a copy's samples and a few of the rest, so that a long one weighs no more."""
    rows = list(_asked(kit, log, label))
    first, rest = rows[: MOST_OF_A_COPY // 2], rows[MOST_OF_A_COPY // 2 :]
    return first + [rest[row] for row in random.permutation(len(rest))[: MOST_OF_A_COPY // 2]]


def _asked(kit: Kit, log: Log, label: str) -> Iterator[list[float]]:
    """Give the features of each reading that the kit's network is asked about, if its label is clear."""
    air, (sensor, asked_from) = Air(), LEADS[kit]
    fire_from = (FIRE_FROM if kit == "particles-co" else FIRE_FROM_WITHOUT_CO).get(label)
    for at, values in rows_of(log):
        smoke = values.pop(TRUE_SMOKE, FULL_FIRE)
        if fire_from and smoke > 1.5 * FULL_FIRE:
            return
        asked = sensor in air.observe(at, values) and kit_of(air, at) == kit and level(kit, air) >= asked_from
        if asked and (fire_from is None or smoke >= fire_from):
            yield all_features(air, at)


def _heat_pools(random: np.random.Generator) -> list[tuple[Recording, Array]]:
    """Simulate fires that grow with the square of time, and heaters, sun and ovens, which level off."""
    pools = []
    for label in "flaming", "normal":
        rows: list[list[float]] = []
        for _ in range(HEAT_COPIES // (1 if label == "flaming" else 3)):
            at = np.arange(-60, 600, random.choice([2, 5, 5, 10, 30]), dtype=float)
            since = at.clip(0)
            if label == "flaming":
                rise = lagged(
                    at,
                    35 * np.power(since / random.uniform(40, 400), random.uniform(1.3, 3)),
                    random.uniform(1, 30),
                )
                at, rise = at[rise < 40], rise[rise < 40]
            else:
                rate = 10 ** random.uniform(-0.3, 0.85) / 60  # Up to 7 °C a minute.
                rise = lagged(at, (rate * since).clip(max=random.uniform(3, 32)), random.uniform(1, 30))
                if random.random() < 0.3:  # An oven's door or a hair dryer.
                    rise = lagged(
                        at, np.where(at > 0, random.uniform(3, 25), 0.0), 10 ** random.uniform(0, 1.8)
                    )
            thermometer = Instrument(
                resolution=random.choice([0.0625, 0.1, 0.1, 1.0]), noise=random.uniform(0, 0.3)
            )
            log = {"time": at, "temperature": thermometer.read(at, 20 + rise, random), TRUE_SMOKE: rise}
            rows += _few("heat", log, label, random)
        pools.append((Recording(label, label, {}), np.array(rows)))
    return pools
