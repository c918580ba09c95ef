"""The kits that have a network of their own, and the inputs that only particle sensors need.

A node's kit follows from the sensors that it is reporting, so one that fails changes its kit.
"""

from math import asinh, log1p
from typing import Literal

from ml.features.air import FEATURES, LABORATORY_INPUTS, PARTICLES_TOP, PLUME_FROM, TRACE_OF_SMOKE, Air, Plume
from ml.features.signals import Signal

Kit = Literal["smoke", "particles-co", "particles", "heat"]

LEADS: dict[Kit, tuple[str, float]] = {
    "smoke": ("smoke", TRACE_OF_SMOKE),
    "particles-co": ("pm25", 500.0),
    "particles": ("pm25", 500.0),
    "heat": ("temperature", 2.0),
}
"""The sensor whose readings each kit's network judges, and the level from which it is asked."""

PLUME_FEATURES = (
    "particles",
    "plume_age",
    "plume_rise_time",
    "particles_topped_for",
    "particles_just_before",
    "particles_long_before",
    "temperature_with_plume",
    "temperature_trend_before",
    "humidity_trend",
    "humidity_with_plume",
    "humidity_trend_before",
    "dampness",
    "has_humidity",
    "co_trend",
    "co_with_plume",
    "co_trend_before",
    "co_before_plume",
)
ALL_FEATURES = (*FEATURES, *PLUME_FEATURES, "temperature_fast_trend")

_HEAT = ("temperature_fast_trend", "temperature_trend", "temperature_slow_trend")
_PARTICLES = (*PLUME_FEATURES[:13], "humidity_rise", *_HEAT[1:], "temperature_noise")
INPUTS: dict[Kit, tuple[str, ...]] = {
    "smoke": (*LABORATORY_INPUTS, "co_trend", "co_trend_before", "temperature_trend_before"),
    "particles-co": (*_PARTICLES, *PLUME_FEATURES[13:], "co", "co_excess", "co_slow_trend", "co_noise"),
    "particles": _PARTICLES,
    "heat": _HEAT,
}


def kit_of(air: Air, now: float) -> Kit:
    if air.smoke.is_live(now):
        return "smoke"
    if air.signal("pm25").is_live(now):
        return "particles-co" if air.co.is_live(now) else "particles"
    return "heat"


def level(kit: Kit, air: Air) -> float:
    """Give what the kit's leading sensor surely shows: %/m, µg/m³, or °C above the last minutes."""
    signal = air.signal(LEADS[kit][0])
    return (signal.value if signal.value < signal.raw else signal.raw) - (
        signal.slow if kit == "heat" else signal.zero if kit == "smoke" else 0
    )


def all_features(air: Air, now: float) -> list[float]:
    """Give the values of `ALL_FEATURES`. A sensor that is missing reads as a quiet one."""
    plume = air.plume or Plume(now, {})
    topped_at = now if plume.topped_at is None else plume.topped_at

    humidity, co, heat = air.signal("humidity"), air.co, air.temperature
    has_humidity = humidity.is_live(now)
    co_before = plume.before.get("co", (co.medium,))[0] - co.zero if co.is_live(now) else 0.0
    particles_before, particles_long_before = plume.before.get("pm25", (0.0, 0.0))
    return [
        *air.features(now),
        min(air.signal("pm25").value / PARTICLES_TOP, 1.0),
        log1p((now - plume.since) / 20),
        log1p((topped_at - plume.since) / 10),
        log1p((now - topped_at) / 20),
        min(particles_before / PLUME_FROM, 1.0),
        min(particles_long_before / PLUME_FROM, 1.0),
        *_changes(heat, plume.before.get("temperature"), 0.3, now)[1:],
        *_changes(humidity, plume.before.get("humidity"), 1.0, now),
        max(humidity.fast - 70, 0.0) / 30 if has_humidity else 0.0,
        float(has_humidity),
        *_changes(co, plume.before.get("co"), 2.0, now),
        asinh(max(co_before, 0.0) / 3),
        asinh(heat.value - heat.fast) if heat.is_live(now) else 0.0,
    ]


def _changes(
    signal: Signal, before: tuple[float, float] | None, scale: float, now: float
) -> tuple[float, float, float]:
    """Give a signal's present trend, its change since the plume came, and its trend before that."""
    if not signal.is_live(now):
        return 0.0, 0.0, 0.0
    medium, slow = before or (signal.medium, signal.slow)
    trend, change = signal.fast - signal.medium, signal.fast - medium
    return asinh(2 * trend / scale), asinh(change / scale), asinh((medium - slow) / scale)
