"""How often the rate gate spares the networks, and whether it lets a slow smoulder through."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec import Struct

from app.studies.ordinary_air import DAY, HOUR, INTERVAL, quiet_room
from ml.datasets.recording import Log, Recording, rows_of
from ml.features.air import TRACE_OF_SMOKE, Air
from ml.models.fusion import gate
from ml.models.fusion.window import advance, snapshot, windows

SMOULDERS = (60.0, 12.0, 3.0, 1.0, 0.1)
"""How fast each grows, in %/m an hour."""
THICKEST = 12.5


class Savings(Struct):
    readings: int
    shut: float
    """The share at which the gate is shut."""
    clean: float
    """The share with too little smoke for any model to be asked, gate or no gate."""
    spared: float
    """The share with either."""


class Smoulder(Struct):
    """The smoke as sent when each gate first opens, or None if it stays shut up to the fixed limit."""

    growth_per_hour: float
    papers_gate: float | None
    gate: float | None


def measure_savings(recordings: Sequence[Recording], seed: int, days: int = 28) -> dict[str, Savings]:
    at = np.arange(0, days * DAY, INTERVAL)
    quiet = quiet_room(at, np.random.default_rng(seed))
    return {
        f"{days} quiet days (simulated)": _savings([quiet]),
        "Cooking tests": _savings(each.log for each in recordings if not each.is_fire),
    }


def follow_smoulder(growth_per_hour: float, interval: float = INTERVAL) -> Smoulder:
    """A simulated smoulder with no heat, CO or noise to open the gate for it, after an hour of clean air."""
    at = np.arange(-HOUR, THICKEST / growth_per_hour * HOUR, interval)
    log = {
        "time": at,
        "temperature": 0 * at + 22,
        "smoke": (growth_per_hour * at / HOUR).clip(0),
        "co": 0 * at,
    }
    seen = [(air.smoke.raw, gate.is_rising(*ends), gate.is_open(*ends)) for air, ends in _window_ends(log)]
    return Smoulder(
        growth_per_hour,
        next((smoke for smoke, rising, _ in seen if rising), None),
        next((smoke for smoke, _, is_open in seen if is_open), None),
    )


def _savings(logs: Iterable[Log]) -> Savings:
    shut, clean = np.array(
        [
            (not gate.is_open(*ends), air.smoke_level() < TRACE_OF_SMOKE)
            for log in logs
            for air, ends in _window_ends(log)
        ]
    ).T
    return Savings(len(shut), float(shut.mean()), float(clean.mean()), float((shut | clean).mean()))


def _window_ends(log: Log) -> Iterator[tuple[Air, list[list[float]]]]:
    air = Air()
    grid: list[float] = []
    for at, values in rows_of(log):
        if "smoke" in air.observe(at, values):
            advance(grid, air, at)
            yield air, windows(np.array([snapshot(grid, air, at)]))[0, [0, -1]].tolist()
