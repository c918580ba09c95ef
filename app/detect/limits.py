"""The fixed limits of a room: smoke, heat and CO."""

from itertools import pairwise
from math import inf, log

from app.detect.rules import Limit, has_much_co
from app.detect.sensitivity import COOKING_SMOKE
from app.detect.state import AlarmLatch, DetectorState
from app.messages import message
from ml.features.air import NEAR_TOP, PLUME_FROM, TRACE_OF_SMOKE
from ml.features.kits import LEADS
from ml.features.signals import LONGEST_INTERVAL, Signal

SMOKE_LIMIT = 12.5
SMOKE_JUMP, LARGE_SMOKE_JUMP = 2.5, 6.0
CLEAN_AIR = 1.5
"""In %/m above the sensor's zero."""

PARTICLES_LIMIT = 15_000.0
"""In µg/m³, for a sensor that reads so far. It is 12.5 %/m of soot."""
LONGEST_AT_TOP = 1800.0
"""Whatever the model makes of them, particles that stay off the scale for this long are an alarm."""
PARTICLES_CLEAN = 500.0

HEAT_LIMIT = 57.0
RISE_LIMIT = 8.3 / 60
HIGHEST_HEAT_LIMIT = 125.0
"""The most that a DS18B20 reads. It is inside class E of EN 54-5, which is for rooms of up to 110 °C."""
HOT_ROOM_RISE_LIMIT = 20 / 60
"""A sauna that reaches 90 °C in half an hour starts at up to half of this."""
RISE_SUSTAINED_FOR = 30.0
LONGEST_LEAD = 2.0
"""In °C. It carries a climb across a coarse sensor's steps, yet one jump of any size lapses in 15 s."""
COOL_MARGIN = 3.0
HEAT_JUMP, NEAR_LIMIT = 10.0, 7.0
POWER_ON_C = 85.0
"""What a DS18B20 reads as it starts. A fire can read the same, so it is doubted and never dropped."""
DHT11_TOP_C = 50.0
"""A DHT11 reads no higher, so it can never reach the limit."""
FINE_TOPS_C = (80.0, 85.0)
"""The same for a DHT22 and a BME280 in a hot room. They send fractions of a degree on the way there."""
CLIMBED, RESTED = 2.0, 0.02
"""In °C: still this far above the slow average, and level with a faster one."""
_WARMING = LEADS["heat"][1]

CO_ALLOWED = ((30.0, 180 * 60.0), (50.0, 75 * 60.0), (100.0, 20 * 60.0), (300.0, 2 * 60.0))
"""Seconds to an alarm at each level in ppm, inside the windows of EN 50291."""
CO_FLOOR, CO_LIMIT = CO_ALLOWED[0][0], CO_ALLOWED[-1][0]
CO_RECOVERY = 60 * 60.0
"""Seconds of clean air that undo a full dose."""


class SmokeLimit(Limit):
    """Its latch also holds what the model makes of the smoke."""

    digits, is_certain = 1, False

    def __init__(self, limit: float = SMOKE_LIMIT) -> None:
        super().__init__("smoke", limit, steps=(12.5, 25, 50))

    def matters(self, signal: Signal) -> bool:
        return signal.raw >= TRACE_OF_SMOKE or signal.raw - signal.zero >= TRACE_OF_SMOKE

    def builds(self, signal: Signal) -> bool:
        return signal.raw - signal.zero >= TRACE_OF_SMOKE

    def check_over_time(self, latch: AlarmLatch, signal: Signal) -> None:
        latch.jumped = signal.raw - signal.value >= SMOKE_JUMP

    def level(self, signal: Signal) -> float:
        """Give the smoke. A zero that has drifted can bring the limit forward, but never put it off."""
        return signal.raw - min(signal.zero, 0)

    def is_clean(self, signal: Signal) -> bool:
        return signal.raw - signal.zero < CLEAN_AIR

    def forget(self, signal: Signal, state: DetectorState) -> None:
        heat = state.latches.get("temperature")
        for each in signal, state.air.co, *(() if heat and heat.alarm else [state.air.temperature]):
            each.forget()
        state.memory.clear()

    def is_striking(self, latch: AlarmLatch, signal: Signal) -> bool:
        large = signal.raw - signal.value >= LARGE_SMOKE_JUMP or signal.raw >= COOKING_SMOKE
        return latch.unconfirmed or (latch.jumped and large)


class ParticleLimit(Limit):
    """Its latch also holds what the model makes of the particles."""

    stands_for, is_certain = 2 * LONGEST_AT_TOP, False

    def __init__(self, limited: bool = True) -> None:
        super().__init__("pm25", PARTICLES_LIMIT if limited else inf, clean_below=PARTICLES_CLEAN)
        self._longest = LONGEST_AT_TOP if limited else inf

    def matters(self, signal: Signal) -> bool:
        return signal.raw >= PLUME_FROM

    def builds(self, signal: Signal) -> bool:
        return signal.raw >= NEAR_TOP

    def check(self, latch: AlarmLatch, signal: Signal, state: DetectorState) -> None:
        super().check(latch, signal, state)
        latch.over_limit |= bool(latch.alarm) and self.builds(signal) and has_much_co(state)

    def check_over_time(self, latch: AlarmLatch, signal: Signal) -> None:
        latch.jumped = signal.raw >= NEAR_TOP and signal.value < PARTICLES_CLEAN
        if min(signal.raw, signal.previous) >= NEAR_TOP:
            latch.lasted += signal.interval
        elif self.is_clean(signal):
            latch.lasted = 0.0
        if latch.lasted >= self._longest and not latch.alarm:
            latch.sound(self.say("lasting", signal.raw))

    def is_striking(self, latch: AlarmLatch, signal: Signal) -> bool:
        return True

    def fears_silence(self, latch: AlarmLatch, signal: Signal, state: DetectorState) -> bool:
        at_top = self.builds(signal) and not (state.on_change or latch.alarm or latch.stood_for)
        return latch.unconfirmed or at_top


class HeatLimit(Limit):
    """Also alarms on a sustained rise. Its `buildup` is how far it is ahead of the limiting rate, in °C."""

    is_certain = False

    def __init__(self, limit: float = HEAT_LIMIT) -> None:
        steps = tuple(step + limit - HEAT_LIMIT for step in (40, 57, 100, 200))
        super().__init__("temperature", limit, steps=steps)
        self._hot_room = limit > HEAT_LIMIT
        self._rise_limit = HOT_ROOM_RISE_LIMIT if self._hot_room else RISE_LIMIT

    def matters(self, signal: Signal) -> bool:
        raw = signal.raw
        return (
            raw >= 40.0
            or raw - signal.slow >= _WARMING
            or raw - signal.previous > RISE_LIMIT * signal.interval
        )

    def check_over_time(self, latch: AlarmLatch, signal: Signal) -> None:
        rise = signal.raw - signal.previous
        latch.earlier = signal.raw if signal.raw % 1 else latch.earlier
        lead = latch.buildup + rise - self._rise_limit * signal.interval
        # The step that starts a climb earns no time, so a lone jump is never a sustained rise.
        latch.lasted = latch.lasted + signal.interval if lead > 0 and latch.buildup else 0.0
        latch.buildup = min(max(lead, 0.0), LONGEST_LEAD)
        if latch.lasted >= RISE_SUSTAINED_FOR and signal.value - signal.slow > COOL_MARGIN:
            latch.sound(self.say("rise", signal.raw), over_limit=True)
        elif self._is_pinned(latch, signal):
            latch.sound(message("off-scale-lasting", sensor=self.sensor))
        elif 0 < self.limit - signal.raw <= NEAR_LIMIT:
            latch.warning, latch.unconfirmed = self.say("near", signal.raw), rise >= HEAT_JUMP and lead > 0

    def is_clean(self, signal: Signal) -> bool:
        at_top = signal.raw == DHT11_TOP_C or signal.raw in FINE_TOPS_C
        return signal.raw < min(self.limit, signal.slow + COOL_MARGIN) and not at_top

    def _is_pinned(self, latch: AlarmLatch, signal: Signal) -> bool:
        """Whether a climb has stopped dead at the top of a thermometer's range.

        That takes about half a minute. A hot room may well pause for so long, and has about three.
        """
        raw = signal.raw
        is_top = raw == DHT11_TOP_C or (raw in FINE_TOPS_C and 0 < raw - latch.earlier < HEAT_JUMP)
        at_top = is_top and raw == signal.previous and raw < self.limit
        recent = signal.medium if self._hot_room else signal.fast
        return at_top and raw - recent < RESTED and raw - signal.slow >= CLIMBED

    def is_striking(self, latch: AlarmLatch, signal: Signal) -> bool:
        return latch.unconfirmed and signal.raw != POWER_ON_C


class CoLimit(Limit):
    """Also alarms on a dose. Its `buildup` is the share of the allowed exposure that is used up."""

    stands_for = 4 * 3600.0

    def __init__(self) -> None:
        super().__init__("co", CO_LIMIT, clean_below=CO_FLOOR, steps=(30, 100, 300, 1000))

    def matters(self, signal: Signal) -> bool:
        return signal.raw >= CO_FLOOR

    builds = matters

    def check_over_time(self, latch: AlarmLatch, signal: Signal) -> None:
        # An interval counts at the lower of its two ends, so a lone spike adds nothing to the dose.
        level = min(signal.raw, signal.previous)
        latch.jumped = signal.raw >= CO_FLOOR > level
        if level < CO_FLOOR:
            latch.buildup = max(latch.buildup - min(signal.interval, LONGEST_INTERVAL) / CO_RECOVERY, 0.0)
            return
        latch.buildup = min(latch.buildup + signal.interval / seconds_allowed(level), 1.0)
        latch.warning = self.say("building", signal.raw)
        if latch.buildup >= 1:
            latch.sound(self.say("limit", signal.raw), over_limit=True)

    def is_striking(self, latch: AlarmLatch, signal: Signal) -> bool:
        return latch.unconfirmed or (latch.jumped and signal.raw - signal.previous >= CO_FLOOR)

    def confirm(self, latch: AlarmLatch, signal: Signal) -> None:
        if latch.unconfirmed:
            super().confirm(latch, signal)


def seconds_allowed(co: float) -> float:
    """Give the time to an alarm at a steady level, on straight lines between the table's logarithms.

    >>> round(seconds_allowed(100) / 60)
    20
    """
    for (low, longest), (high, shortest) in pairwise(CO_ALLOWED):
        if co < high:
            return float(longest * (shortest / longest) ** (log(co / low) / log(high / low)))
    return CO_ALLOWED[-1][1]
