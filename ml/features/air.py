"""Turns a node's readings into a model's inputs, by the same code for training and for serving."""

from math import asinh

from msgspec import Struct

from ml.features.signals import SensorProfile, Signal

PROFILES = {
    "temperature": SensorProfile(step=0.25),
    "smoke": SensorProfile(step=0.6, first_offset=1.0, offset=4.0, drift=0.25 / 3600),
    "co": SensorProfile(step=1.5, first_offset=3.0, offset=15.0, drift=2.0 / 3600),
    "pm25": SensorProfile(step=300.0),
    "humidity": SensorProfile(step=3.0),
}
"""For the sensors whose glitches and drift must be kept from the models. Any other is followed as it is."""

TRACE_OF_SMOKE = 1.0
"""In %/m. With less there is nothing for a model to judge."""
PARTICLES_TOP = 1000.0
"""In µg/m³, which is under 1 %/m. Most particle sensors end here, so more means no more than this."""
PLUME_FROM, PLUME_UNTIL, NEAR_TOP = 300.0, 200.0, 900.0
SOME_WARMING, SOME_CO = 0.07, 0.7
FLAT = 0.002
"""A signal with less noise than this has not moved for many minutes."""
PLAIN_CO = 5.0
"""In ppm. What lies above is too much for noise, so the model gets it without waiting for an average."""
ROOM_TEMPERATURE = 22.0

FEATURES = (
    "temperature",
    "temperature_trend",
    "temperature_slow_trend",
    "smoke",
    "smoke_fast_trend",
    "smoke_trend",
    "smoke_slow_trend",
    "co",
    "co_excess",
    "co_sustained",
    "co_slow_trend",
    "temperature_noise",
    "co_noise",
    "co_before_smoke",
    "co_with_smoke",
    "humidity_rise",
)
"""Model files name their inputs, so a name keeps its meaning for good."""
LABORATORY_INPUTS = FEATURES[1:15]
"""Those of heat, smoke and CO. The temperature itself is left out, or a model would learn the weather."""


class Plume(Struct, array_like=True, gc=False):
    """Smoke or particles above the background, and how the other sensors stood as they came."""

    since: float
    before: dict[str, tuple[float, float]]
    """Each signal's medium and slow averages."""
    topped_at: float | None = None


class Air(Struct, array_like=True, omit_defaults=True, gc=False):
    """What a node has sensed of late. It is stored: add fields only at the end, with defaults."""

    signals: dict[str, Signal] = {}
    co_before_smoke: float = 0.0
    """A gas hob's CO is there before the pan smokes, whereas a fire's grows with its smoke."""
    plume: Plume | None = None

    def signal(self, name: str) -> Signal:
        return self.signals.get(name, _ABSENT)

    @property
    def temperature(self) -> Signal:
        return self.signals.get("temperature", _ABSENT)

    @property
    def smoke(self) -> Signal:
        return self.signals.get("smoke", _ABSENT)

    @property
    def co(self) -> Signal:
        return self.signals.get("co", _ABSENT)

    def observe(self, at: float, values: dict[str, float]) -> dict[str, float]:
        """Take in a reading, and return those of its values that count as measurements."""
        signals = self.signals
        if values.get("temperature") == 0.0 and self.temperature.raw > 10 and self.temperature.is_live(at):
            # No room drops to exactly 0 °C at a stroke. The node is filling in zeros for what it cannot read.
            values = {name: value for name, value in values.items() if value > 0 or name not in PROFILES}
        for name, value in values.items():
            signal = signals.get(name) or signals.setdefault(name, Signal())
            signal.follow(at, value, PROFILES.get(name, _PLAIN))
        smoke = signals.get("smoke", _ABSENT)
        haze = smoke.fast - smoke.zero
        if "co" in values and (haze < TRACE_OF_SMOKE or signals["co"].medium < self.co_before_smoke):
            self.co_before_smoke = signals["co"].medium
        if self.plume or haze >= TRACE_OF_SMOKE or values.get("pm25", 0.0) >= PLUME_FROM:
            self._follow_plume(at, haze)
        return values

    def _follow_plume(self, at: float, haze: float) -> None:
        particles = self.signal("pm25")
        if max(particles.raw, particles.value) < PLUME_UNTIL and haze < TRACE_OF_SMOKE / 2:
            self.plume = None
            return
        if self.plume is None:
            self.plume = Plume(at, {name: (each.medium, each.slow) for name, each in self.signals.items()})
        if self.plume.topped_at is None and particles.raw >= NEAR_TOP:
            self.plume.topped_at = at

    def without_flat_co(self) -> "Air":
        """Leave out a CO sensor that does not move. It may be dead, so it must not speak against a fire."""
        co = self.co
        flat = co.at is not None and co.noise < FLAT and co.raw == co.previous and co.raw - co.zero < SOME_CO
        return self.without("co") if flat else self

    def without(self, sensor: str) -> "Air":
        return Air(self.signals | {sensor: _ABSENT}, self.co_before_smoke, self.plume)

    def smoke_level(self) -> float:
        """The smoke that is surely there now: neither a lone spike nor what lingers in an average."""
        smoke = self.smoke
        return (smoke.raw if smoke.raw < smoke.value else smoke.value) - smoke.zero

    def is_warming(self, now: float) -> bool:
        """Whether the room is above its average of the last minutes by more than the sensor's noise."""
        heat = self.temperature
        return heat.is_live(now) and heat.fast - heat.slow >= SOME_WARMING + 2 * heat.noise

    def has_co(self, now: float) -> bool:
        """Whether CO is above the sensor's zero by more than its noise."""
        co = self.co
        return co.is_live(now) and co.fast - co.zero >= SOME_CO + 1.5 * co.noise

    def co_level(self, now: float) -> float:
        co = self.co
        return co.fast - co.zero if co.is_live(now) else 0.0

    def earlier_co(self, now: float) -> float:
        """How much of the CO was there before the smoke."""
        co = self.co
        return max(self.co_before_smoke - co.zero, 0.0) if co.is_live(now) else 0.0

    def features(self, now: float) -> list[float]:
        """The values of `FEATURES`. A sensor that is missing reads as a quiet one.

        Heat and CO span orders of magnitude between a fire's first minute and its fifth, so their
        rises are compressed with asinh, which is linear near zero and logarithmic beyond.
        """
        heat, co, smoke, humidity = self.temperature, self.co, self.smoke, self.signal("humidity")
        heat, co = heat if heat.is_live(now) else _STEADY_ROOM, co if co.is_live(now) else NO_CO
        earlier_co = self.earlier_co(now)
        return [
            heat.fast,
            asinh((heat.fast - heat.medium) / 0.2),
            asinh((heat.fast - heat.slow) / 0.5),
            smoke.fast - smoke.zero,
            smoke.value - smoke.fast,
            smoke.fast - smoke.medium,
            smoke.fast - smoke.slow,
            asinh((co.fast - co.zero) / 3),
            asinh(max(co.value - co.zero - PLAIN_CO, 0) / 3),
            asinh((co.medium - co.zero) / 3),
            asinh((co.medium - co.slow) / 2),
            heat.noise,
            co.noise,
            asinh(earlier_co / 3),
            asinh((co.fast - co.zero - earlier_co) / 2),
            asinh(humidity.fast - humidity.slow) if humidity.is_live(now) else 0.0,
        ]


_STEADY_ROOM = Signal(fast=ROOM_TEMPERATURE, medium=ROOM_TEMPERATURE, slow=ROOM_TEMPERATURE, noise=0.25)
_ABSENT, _PLAIN = Signal(), SensorProfile()
NO_CO = Signal(noise=2.5)
