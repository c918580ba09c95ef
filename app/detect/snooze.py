"""Withholds what smoke or dust alone would raise in a snoozed room.

The rules and the model judge as usual first, so their timers are up to date when the snooze ends.
"""

from collections.abc import Mapping, Set

from app.detect.detector import RANGE
from app.detect.rules import Limit, has_much_co
from app.detect.sensitivity import LEAST_HEATING, LEAST_SMOKE
from app.detect.state import AlarmLatch, DetectorState
from app.domain.sensors import DETECTORS, SENSORS
from app.messages import message
from ml.features.air import NEAR_TOP, Air
from ml.features.kits import level

SMOKE_SIGNS = ("smoke", "pm25", "smoke" + RANGE)
HEATED_WITH_SMOKE = 10.0
"""In °C since the smoke came, however slowly."""


def withhold(
    state: DetectorState, rules: Mapping[str, Limit], air: Air, at: float, sounding: Set[str]
) -> dict[str, AlarmLatch]:
    """Take back the new alarms that the snooze covers, and give the latches that still count.

    `sounding` names those that had an alarm before this reading, which a snooze never ends.
    """
    latches = state.latches
    if has_only_particles(state, at):
        return latches
    if has_much_co(state) or _has_heat(state, air, at):
        # A model that has watched an hour of dust cannot be relied on to see the fire behind it.
        thick = {"smoke": level("smoke", air) >= LEAST_SMOKE, "pm25": level("particles", air) >= NEAR_TOP}
        for name in thick.keys() & latches.keys():
            if thick[name] and air.signal(name).is_live(at) and not latches[name].alarm:
                latches[name].sound(message("smoke-despite-snooze"))
        return latches

    counted = dict(latches)
    for name in (latches.keys() & SMOKE_SIGNS) - sounding:
        latch, rule, signal = latches[name], rules[name], air.signal(name)
        if latch.over_limit and not name.endswith(RANGE) and rule.level(signal) >= rule.limit:
            continue
        latch.alarm, latch.over_limit = "", False
        if not rule.builds(signal):
            latch.lasted = 0.0
        if not latch.unconfirmed:
            del counted[name]
    return counted


def has_only_particles(state: DetectorState, at: float) -> bool:
    """Whether a snooze would leave nothing to show a fire, since few particle sensors reach their limit."""
    working = {
        name
        for name, signal in state.air.signals.items()
        if name in SENSORS and SENSORS[name].hazard in ("fire", "co")
        if name in DETECTORS or state.on_change or signal.is_live(at)
    }
    return "pm25" in state.air.signals and working <= {"pm25", *state.failed}


def _has_heat(state: DetectorState, air: Air, at: float) -> bool:
    """Whether the room is hotter than a barbecue outside or a power tool makes it."""
    latch, heat = state.latches.get("temperature"), air.temperature
    if latch and (latch.alarm or (latch.warning and not latch.unconfirmed)):
        return True
    before = air.plume.before.get("temperature") if air.plume else None
    heated = before is not None and min(heat.raw, heat.value) - before[0] >= HEATED_WITH_SMOKE
    return heat.is_live(at) and (heated or level("heat", air) >= LEAST_HEATING)
