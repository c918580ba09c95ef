"""The kits that people can buy, simulated from the room tests and judged by their true smoke."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from app.detect.detector import Detector
from app.domain.node import Calibration, Node
from app.recordings.scores import Outcome, judge
from ml.datasets.augmentation import Augmentation
from ml.datasets.instruments import AIR_MONITOR, DS18B20, EXTINCTION, GUIDE_KIT, TRUE_SMOKE, Instrument, sense
from ml.datasets.recording import Log, Recording
from ml.nn.network import Array

MQ_TOP, MQ_ZERO = 4095.0, 400.0


class SimulatedKit(NamedTuple):
    instruments: dict[str, Instrument]
    node: Node = Node()


KITS = {
    "Particles, CO, temperature, humidity": SimulatedKit(GUIDE_KIT),
    "Particles, CO, temperature": SimulatedKit({n: each for n, each in GUIDE_KIT.items() if n != "humidity"}),
    "Particles, temperature, humidity": SimulatedKit(AIR_MONITOR),
    # Heiman's SC6, as Zigbee2MQTT sets it up: steps of 0.01 dB/m, 10 ppm and 1 °C.
    "Retail alarm, on change": SimulatedKit(
        {
            "smoke": Instrument(resolution=0.23, noise=0.05, lag=3, floor=0, on_change=0.23),
            "co": Instrument(top=900, resolution=1, noise=0.3, lag=26, floor=0, on_change=10),
            "temperature": Instrument(resolution=0.01, noise=0.03, on_change=1),
        },
        Node(mqtt={"format": "zigbee2mqtt"}),
    ),
    "MQ-2 and MQ-7": SimulatedKit(
        {"smoke": Instrument(lag=4), "co": Instrument(lag=60), "temperature": DS18B20},
        Node(
            units={"smoke": "raw", "co": "raw"},
            calibration=dict.fromkeys(("smoke", "co"), Calibration(zero=MQ_ZERO, top=MQ_TOP)),
        ),
    ),
    "Temperature only": SimulatedKit({"temperature": DS18B20}),
}


def simulate(kit: SimulatedKit, log: Log, random: np.random.Generator) -> Log:
    """Give what the kit would have sent. Each recording draws its own ratio of mass to obscuration."""
    sensed = sense(log, kit.instruments, random.uniform(*EXTINCTION), random)
    del sensed[TRUE_SMOKE]
    if kit.node.calibration:
        sensed |= _as_mq_counts(sensed, random)
    spoke = np.isfinite([values for name, values in sensed.items() if name != "time"]).any(axis=0)
    return {name: values[spoke] for name, values in sensed.items()}


def judge_kit(
    kit: SimulatedKit,
    detectors: Mapping[str, Detector],
    recordings: Sequence[Recording],
    seed: int,
    change: Augmentation | None = None,
) -> list[Outcome]:
    """Judge each recording with the detector of its group."""
    random, outcomes = np.random.default_rng([seed, 3]), []
    for each in recordings:
        each = each._replace(log=change.apply(each.log, random)) if change else each
        outcomes.append(judge(detectors[each.group], each, simulate(kit, each.log, random), kit.node))
    return outcomes


def judge_showers(
    kit: SimulatedKit, detectors: Mapping[str, Detector], recordings: Sequence[Recording], seed: int
) -> list[Outcome]:
    """Add a shower to each test without smoke, and to each fire two minutes before its smoke."""
    outcomes = []
    for number, each in enumerate(recordings):
        smoky = each.log["smoke"] > 1
        if each.is_fire or not smoky.any():
            start = max(20.0, each.log["time"][smoky.argmax()] - 120)
            shower = Augmentation(shower_at=start, slowness=1 if each.is_fire else 2)
            outcomes += judge_kit(kit, detectors, [each], 1000 * seed + number, shower)
    return outcomes


def dampened(recordings: Sequence[Recording]) -> list[Recording]:
    """Move the fires into a room that is still at 95 % humidity after a shower."""

    def damp(humidity: Array) -> Array:
        return humidity - float(np.nanmedian(humidity[:10])) + 95

    return [
        each._replace(log=each.log | {"humidity": damp(each.log["humidity"])})
        for each in recordings
        if each.is_fire
    ]


def _as_mq_counts(sensed: Log, random: np.random.Generator) -> Log:
    """Guess at the counts, since no data sheet gives an MQ-2's response to smoke.

    It is taken to match the default scale within a factor, with a power law. The MQ-7 soars while heated.
    """
    at, span = sensed["time"], MQ_TOP - MQ_ZERO
    smoke = random.uniform(0.8, 1.2) * (sensed["smoke"].clip(0) / 25) ** 0.85
    phase = (at + random.uniform(0, 150)) % 150
    heated = np.where(phase < 60, 1.0, np.exp(-(phase - 60) / 8))
    shares = {"smoke": smoke, "co": sensed["co"].clip(0) / 500 + 0.7 * heated}
    return {
        name: np.round(MQ_ZERO + span * share + random.normal(0, 8, len(at))).clip(0, MQ_TOP)
        for name, share in shares.items()
    }
