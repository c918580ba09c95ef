"""The kits that people can buy, simulated from the room tests."""

from typing import NamedTuple

import numpy as np

from app.domain.node import Calibration, Node
from ml.datasets.instruments import AIR_MONITOR, DS18B20, EXTINCTION, GUIDE_KIT, TRUE_SMOKE, Instrument, sense
from ml.datasets.recording import Log
from ml.features.kits import Kit

MQ_TOP, MQ_ZERO = 4095.0, 400.0


class SimulatedKit(NamedTuple):
    instruments: dict[str, Instrument]
    node: Node = Node()

    @property
    def network(self) -> Kit:
        """The kit whose network judges it."""
        if "pm25" in self.instruments:
            return "particles-co" if "co" in self.instruments else "particles"
        return "smoke" if "smoke" in self.instruments else "heat"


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
