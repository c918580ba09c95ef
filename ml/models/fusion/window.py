"""A node's last 70 seconds, on a fixed grid so that they mean the same however often it reports."""

import numpy as np

from ml.features.air import Air
from ml.nn.network import Array

STEP = 10.0
STEPS = 8
SIGNALS = ("heat", "smoke", "co")
SIZE = STEPS * len(SIGNALS)

Levels = tuple[float, float, float]


def levels(air: Air, now: float) -> Levels:
    """The filtered signals: °C above the average of the last minutes, and smoke and CO above their zeros.

    A sensor that is missing reads as a quiet one.
    """
    heat, co = air.temperature, air.co
    return (
        heat.value - heat.slow if heat.is_live(now) else 0.0,
        air.smoke_level(),
        co.value - co.zero if co.is_live(now) else 0.0,
    )


def advance(grid: list[float], air: Air, now: float) -> None:
    """Bring a grid up to date. It holds the time of its newest point, then the levels, oldest first."""
    if not grid:
        grid += (now, *levels(air, now) * STEPS)
    elapsed = now - grid[0]
    if elapsed < 0:
        grid[0] = now
    elif elapsed >= STEP:
        heat, smoke, co = levels(air, now)
        last_heat, last_smoke, last_co = grid[-3:]
        due = int(elapsed // STEP)
        for point in range(max(due - STEPS, 0) + 1, due + 1):
            rest = 1 - point * STEP / elapsed
            grid += (
                heat + (last_heat - heat) * rest,
                smoke + (last_smoke - smoke) * rest,
                co + (last_co - co) * rest,
            )
        grid[:-SIZE] = (grid[0] + due * STEP,)


def snapshot(grid: list[float], air: Air, now: float) -> list[float]:
    """How far the present is past the newest point, in steps, then the grid's levels and the present ones."""
    return [(now - grid[0]) / STEP, *grid[1:], *levels(air, now)]


def windows(snapshots: Array) -> Array:
    """For each snapshot, (steps, signals) that end at its present."""
    past = snapshots[:, :1, None]
    points = snapshots[:, 1:].reshape(len(snapshots), STEPS + 1, len(SIGNALS))
    earlier = points[:, :-2] + (points[:, 1:-1] - points[:, :-2]) * past
    return np.concatenate([earlier, points[:, -1:]], axis=1)
