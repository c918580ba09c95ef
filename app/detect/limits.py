"""The fixed limits for smoke, heat and CO. They stand beside every model, and none can overrule them."""

from bisect import bisect
from itertools import pairwise
from math import log

from app.detect.sensitivity import COOKING_SMOKE
from app.detect.state import DetectorState
from ml.features.signals import LONGEST_INTERVAL

SMOKE_LIMIT = 12.5

HEAT_LIMIT = 57.0
RISE_LIMIT = 8.3 / 60
RISE_SUSTAINED_FOR = 30.0
LONGEST_LEAD = 2.0
"""In °C. It carries a climb across a coarse sensor's steps, yet one jump of any size lapses in 15 s."""
COOL_MARGIN = 3.0

CO_ALLOWED = ((30.0, 180 * 60.0), (50.0, 75 * 60.0), (100.0, 20 * 60.0), (300.0, 2 * 60.0))
"""Seconds to an alarm at each level in ppm, inside the windows of EN 50291."""
CO_FLOOR, CO_LIMIT = CO_ALLOWED[0][0], CO_ALLOWED[-1][0]
CO_RECOVERY = 60 * 60.0
"""Seconds of clean air that undo a full dose."""
CO_ADVICE = "Get everyone into fresh air and call the emergency services."


SMOKE_JUMP, LARGE_SMOKE_JUMP = 2.5, 6.0
NEAR_HEAT_LIMIT = 50.0
POWER_ON_C = 85.0
"""What a DS18B20 reads as it starts. A fire can read the same, so it is doubted and never dropped."""
STEPS = {"smoke": (12.5, 25, 50), "temperature": (40, 57, 100, 200), "co": (30, 100, 300, 1000)}
"""An alarm has turned worse each time that a sensor passes one of these."""


def check_smoke(state: DetectorState, smoke: float) -> None:
    """A zero that has drifted can bring the limit forward, but never put it off."""
    watch, signal = state.smoke, state.air.smoke
    watch.jumped = smoke - signal.value >= SMOKE_JUMP
    if signal.zero < 0:
        smoke -= signal.zero
    watch.compare(smoke >= SMOKE_LIMIT)
    if watch.over_limit:
        watch.sound(f"Thick smoke: {smoke:.1f} %/m, and the limit is {SMOKE_LIMIT}.")
    elif watch.unconfirmed or watch.jumped:
        watch.warning = f"One reading showed smoke at {smoke:.1f} %/m. Waiting for the next."


def check_heat(state: DetectorState, at: float, temperature: float) -> None:
    watch, signal = state.heat, state.air.temperature
    lead = state.heat_lead + temperature - signal.previous - RISE_LIMIT * signal.interval
    if lead > 0:
        # The step that starts a climb earns no time, so a lone jump is never a sustained rise.
        state.heating_for += signal.interval if state.heat_lead else 0.0
        state.heat_lead = min(lead, LONGEST_LEAD)
    else:
        state.heat_lead = state.heating_for = 0.0

    watch.compare(temperature >= HEAT_LIMIT)
    if NEAR_HEAT_LIMIT <= temperature < HEAT_LIMIT and temperature - signal.previous >= 10:
        watch.unconfirmed = True
    watch.warning = ""
    if watch.over_limit:
        watch.sound(f"Extreme heat: {temperature:.0f} C, and the limit is {HEAT_LIMIT:.0f}.")
    elif state.heating_for >= RISE_SUSTAINED_FOR and signal.value - signal.slow > COOL_MARGIN:
        watch.over_limit, watch.unconfirmed = True, False
        watch.sound(f"The room is heating up as fast as in a fire, and is now at {temperature:.0f} C.")
    elif watch.unconfirmed:
        watch.warning = f"One reading showed extreme heat ({temperature:.0f} C). Waiting for the next."
    if watch.alarm and not watch.over_limit:
        cool = temperature < min(HEAT_LIMIT, signal.slow + COOL_MARGIN)
        if watch.release(at, cool):
            signal.forget()


def check_co(state: DetectorState, at: float, co: float) -> None:
    watch, signal = state.co, state.air.co
    # An interval counts at the lower of its two ends, so a lone spike adds nothing to the dose.
    level = co if co < signal.previous else signal.previous
    if level >= CO_FLOOR:
        state.co_dose = min(state.co_dose + signal.interval / seconds_allowed(level), 1.0)
    elif state.co_dose:
        state.co_dose = max(state.co_dose - min(signal.interval, LONGEST_INTERVAL) / CO_RECOVERY, 0.0)

    watch.compare(co >= CO_LIMIT)
    watch.warning, watch.jumped = "", co >= CO_FLOOR > level
    if watch.over_limit or (state.co_dose >= 1 and level >= CO_FLOOR):
        watch.over_limit, watch.unconfirmed = True, False
        watch.sound(f"Dangerous carbon monoxide: {co:.0f} ppm. {CO_ADVICE}")
        return
    if watch.unconfirmed or watch.jumped:
        watch.warning = f"One reading showed carbon monoxide at {co:.0f} ppm. Waiting for the next."
    elif level >= CO_FLOOR:
        watch.warning = (
            f"Carbon monoxide is at {co:.0f} ppm. Open a window and turn off anything that burns fuel."
        )
    if watch.alarm and watch.release(at, co < CO_FLOOR):
        signal.forget()


def check_together(state: DetectorState) -> None:
    """Sensors that jump together confirm each other, since a glitch is in one sensor."""
    air, heat, smoke, co = state.air, state.heat, state.smoke, state.co
    large = air.smoke.raw - air.smoke.value >= LARGE_SMOKE_JUMP or air.smoke.raw >= COOKING_SMOKE
    hot = heat.unconfirmed and air.temperature.raw != POWER_ON_C
    smoky = smoke.unconfirmed or (smoke.jumped and large)
    if hot + smoky + (co.unconfirmed or (co.jumped and air.co.raw - air.co.previous >= CO_FLOOR)) < 2:
        return
    for watch, agrees, reason in (
        (heat, hot, f"The temperature has jumped to {air.temperature.raw:.0f} C."),
        (smoke, smoky, f"Smoke has jumped to {air.smoke.raw:.1f} %/m."),
        (co, co.unconfirmed, f"Dangerous carbon monoxide: {air.co.raw:.0f} ppm. {CO_ADVICE}"),
    ):
        if agrees:
            watch.over_limit, watch.unconfirmed, watch.jumped = watch.since_past_limit == 0, False, False
            watch.sound(reason)


def severity(state: DetectorState) -> dict[str, int]:
    """Rate each sensor by its alarm, its limit, and the steps that its last two values have passed."""
    rated = {}
    for name, watch in ("temperature", state.heat), ("smoke", state.smoke), ("co", state.co):
        signal = getattr(state.air, name)
        steps = bisect(STEPS[name], min(signal.raw, signal.previous))
        if level := bool(watch.alarm) + watch.over_limit + steps:
            rated[name] = level
    return rated


def seconds_allowed(co: float) -> float:
    """The time to an alarm at a steady level, on straight lines between the table's logarithms.

    >>> round(seconds_allowed(100) / 60)
    20
    """
    for (low, longest), (high, shortest) in pairwise(CO_ALLOWED):
        if co < high:
            return float(longest * (shortest / longest) ** (log(co / low) / log(high / low)))
    return CO_ALLOWED[-1][1]
