"""Simulates cable heating, leakage, harmless look-alikes and faults on top of a real voltage and load.

Times are in minutes and temperatures in °C. The other signals are shares of the circuit's rating,
nominal voltage and leakage limit.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ml.models.circuit.signals import (
    CABLE,
    CAUSES,
    CURRENT,
    HEATING_TIME,
    LEAKAGE,
    OVERLOAD,
    USUAL_CABLE_LIMIT,
    VOLTAGE,
    Values,
)

Series = NDArray[np.float64]
Spans = tuple[tuple[float, float], ...]

JOINT_COUNTS_FROM = 15.0
"""A joint is a fault while it adds this many °C."""
LEAK_COUNTS_FROM = 0.25
"""Insulation is a fault while it lets this share of the limit through."""
COOLING = 45
"""An episode with a fault goes on for this long after the circuit is switched off."""


class Faults(NamedTuple):
    """The ranges that a fault's parameters are drawn from."""

    overload: Spans
    """The load."""
    joint_start: Spans
    """The °C that the joint would add at the rated current, at first."""
    joint_doubling: Spans
    """How long its resistance takes to double."""
    leak_doubling: Spans


TRAINED_ON = Faults(((1.17, 1.6),), ((5, 60),), ((20, 120),), ((15, 120),))
UNSEEN = Faults(((1.14, 1.17), (1.6, 2.2)), ((2, 5), (60, 120)), ((8, 20), (120, 240)), ((5, 15), (120, 240)))


class Episode(NamedTuple):
    values: Values
    """What the sensors read each minute, divided by `Circuit.bases`."""
    faults: NDArray[np.bool_]
    """Which of `CAUSES` is there each minute."""
    onset: int
    limit_at: int | None
    """The minute in which the fault first passes a fixed limit."""


def stretch(minutes: Values, length: int, random: Generator) -> Values:
    """A run of up to `length` real minutes that starts where the current is known."""
    while True:
        start = int(random.integers(len(minutes)))
        if not np.isnan(minutes[start, CURRENT]):
            start = max(min(start, len(minutes) - length), 0)
            return minutes[start : start + length]


def simulate(
    real: Values, random: Generator, cause: str | None = None, faults: Faults = TRAINED_ON
) -> Episode:
    """A circuit with its own cable, room and appliances. A fault runs until soon after it passes a limit."""
    count, uniform = len(real), random.uniform
    real_load = np.nan_to_num(real[:, CURRENT])
    load = _household(real_load, random)
    onset = int(random.integers(40, 120))
    age = np.arange(count) - onset
    begun, joint, leak = age >= 0, np.zeros(count), np.zeros(count)
    if cause == "overload":
        load[begun] = (_draw(faults.overload, random) + 0.3 * (real_load - real_load.mean()))[begun].clip(
            1.14
        )
    elif cause == "loose joint":
        load[begun] = load[begun].clip(uniform(0.4, 0.95))
        joint = _draw(faults.joint_start, random) * _growth(age, _draw(faults.joint_doubling, random), random)
    elif cause == "ageing insulation":
        leak = 0.03 * _growth(age, _draw(faults.leak_doubling, random), random)

    # Joule heating: the rise follows the square of the current, with the cable's own lag.
    room = uniform(5, 40)
    rise, cable_lag, joint_lag = uniform(8, min(35, (62 - room) / 1.2)), uniform(5, 25), uniform(3, 12)
    ambient = room + uniform(0, 3) * np.sin(2 * np.pi * (np.arange(count) / 1440 + uniform()))
    leakage = _healthy_leakage(load, random) + leak

    def heating() -> tuple[Series, Series]:
        extra = _lag(joint * load**2, joint_lag)
        return ambient + rise * _lag(load**2, cable_lag) + extra, extra

    on, end = np.ones(count, bool), count
    overloaded = _lag(load**2, HEATING_TIME / 60) >= OVERLOAD**2
    passed = begun & (overloaded | (leakage >= 1) | (heating()[0] >= USUAL_CABLE_LIMIT))
    limit_at = int(passed.argmax()) if cause and passed.any() else None
    if limit_at is not None:
        off_at = limit_at + int(random.integers(5, 30))
        on[off_at:], end = False, off_at + COOLING
    load *= on
    cable, extra = heating()

    supply = np.nan_to_num(real[:, VOLTAGE], nan=1.0) + uniform(-0.08, 0.02)
    voltage = supply - uniform(0.01, 0.04) * (load - real_load)
    values = np.column_stack([leakage * voltage * on, voltage, load, cable / USUAL_CABLE_LIMIT])
    present = begun & on & (cause == CAUSES[0]), extra >= JOINT_COUNTS_FROM, on & (leak >= LEAK_COUNTS_FROM)
    return Episode(_measured(values, random)[:end], np.column_stack(present)[:end], onset, limit_at)


def _draw(spans: Spans, random: Generator) -> float:
    return random.uniform(*spans[random.integers(len(spans))])


def _lag(drive: Series, time_constant: float) -> Series:
    """A first-order lag that starts settled."""
    kernel = np.exp(-np.arange(int(8 * time_constant)) / time_constant)
    return np.convolve(np.pad(drive, (len(kernel) - 1, 0), "edge"), kernel / kernel.sum(), "valid")


def _growth(age: NDArray[np.int64], doubling: float, random: Generator) -> Series:
    """Heat speeds up the damage that makes it, so a fault grows exponentially, and unsteadily."""
    flicker = np.exp(random.uniform(0, 0.3) * _lag(random.normal(size=len(age)), 3))
    return np.where(age >= 0, 2 ** (age / doubling).clip(0, 12) * flicker, 0.0)


def _now_and_then(count: int, every: int, shortest: int, longest: int, random: Generator) -> Iterator[slice]:
    """Spells that never touch: one in about half of all periods of `every` minutes."""
    for start in range(-int(random.integers(every)), count, every):
        length = int(random.integers(shortest, longest + 1))
        first = start + int(random.integers(every - length - every // 4))
        if random.random() < 0.5 and 0 <= first < count:
            yield slice(first, first + length)


def _household(real_load: Values, random: Generator) -> Series:
    """The real load, scaled, with heaters or chargers up to the full rating, idle spells and kettles."""
    count, uniform = len(real_load), random.uniform
    load: Series = real_load.astype(float) * uniform(0.3, 2.5)
    for spell in _now_and_then(count, 400, 20, 280, random):
        load[spell] += uniform(0.3, 1.0)
    load = load.clip(max=uniform(0.85, 1.04))
    for spell in _now_and_then(count, 600, 20, 200, random):
        load[spell] = 0.0
    for spell in _now_and_then(count, 80, 2, 5, random):
        load[spell] = np.minimum(load[spell] + uniform(0.3, 1.2), 1.5 - 0.2 * load[spell].max())
    return load


def _healthy_leakage(load: Series, random: Generator) -> Series:
    """The cable's capacitance, appliances' filters, and damp that comes over minutes or hours."""
    damp = np.zeros(len(load))
    for spell in _now_and_then(len(load), 900, 30, 600, random):
        damp[spell] = random.uniform(0.03, 0.18)
    dry: Series = random.uniform(0.003, 0.12) + random.uniform(0, 0.03) * load
    return dry + _lag(damp, random.uniform(5, 90))


def _measured(values: Series, random: Generator) -> Values:
    """Adds noise, a thermometer's steps, readings that catch a motor's start, and glitches."""
    count, uniform = len(values), random.uniform
    values += random.normal(size=values.shape) * uniform(0, [0.006, 0, 0.004, 0.004])
    step = random.choice([0.0625, 0.1, 0.5, 1.0]) / USUAL_CABLE_LIMIT
    values[:, CABLE] = np.round(values[:, CABLE] / step) * step
    for spell in _now_and_then(count, 120, 1, 1, random):
        values[spell, CURRENT] += uniform(0.5, 6)
        values[spell, LEAKAGE] += uniform(0, 0.15)
        values[spell, VOLTAGE] -= uniform(0, 0.05)
    for spell in _now_and_then(count, 600, 1, 1, random):
        values[spell, random.choice([LEAKAGE, CABLE])] = uniform(0, 0.98)
    values[:, :CABLE] = values[:, :CABLE].clip(0)
    return values.astype(np.float32)
