"""The rules that stand beside every model, one for each sensor. No model can overrule them."""

from math import inf

from app.detect.state import AlarmLatch, DetectorState
from app.domain.hazards import HAZARDS, Hazard
from app.domain.sensors import SENSORS
from app.messages import Message, message
from ml.features.signals import LONGEST_INTERVAL, Signal

SHORTEST_WAIT, FIRST_WAIT, ON_CHANGE_WAIT = 30.0, 75.0, 150.0
SLOWEST_PERIOD = 1.1 * LONGEST_INTERVAL
"""What reports less often than this is taken to report on change, so its next report is not waited for."""
PERSISTS_FOR = 30.0
LONGEST_SELF_TEST = 120.0
"""Some bridges repeat `test: true` for ever, which must not hide a later fire."""
TOP = 0.98
"""Of a sensor's range. Many stop just short of the round figure, as the SDS011 does at 999.9."""

Steps = tuple[float, ...]


def overdue_after(period: float) -> float:
    """Give the seconds until the next report of a node or sensor is overdue. `period` is 0 until known.

    >>> [overdue_after(period) for period in (0, 5, 60, 300, 3600)]
    [75.0, 30.0, 120, 360, 150.0]
    """
    if period > SLOWEST_PERIOD:
        return ON_CHANGE_WAIT
    return max(SHORTEST_WAIT, period + min(period, 60)) if period else FIRST_WAIT


class Limit:
    """Alarms when two values out of three are past a limit, until the sensor has read clean for a while.

    Its sentences are `<sensor>-limit`, `-once` and `-silence` in the catalogue.
    """

    stands_for = 300.0
    """For how long a last value is judged again. Any steady value has raised its alarm by then."""
    is_certain = True
    """Its alarm shows a probability of 1, whatever the model makes of it."""
    digits: int | None = None

    def __init__(
        self, sensor: str, limit: float = inf, clean_below: float = inf, steps: Steps | None = None
    ) -> None:
        self.sensor, self.limit, self.clean_below = sensor, limit, clean_below
        self.steps = (2 * limit, 4 * limit, 16 * limit) if steps is None else steps
        """An alarm has turned worse each time that the sensor passes one of these."""
        self.hazard: Hazard = SENSORS[sensor].hazard or "fire"

    def matters(self, signal: Signal) -> bool:
        """Whether the last value needs a latch. Nearly every value is spared `check` by this."""
        return signal.raw >= self.limit

    def builds(self, signal: Signal) -> bool:
        """Whether the last value could raise an alarm just by standing."""
        return False

    def check(self, latch: AlarmLatch, signal: Signal, state: DetectorState) -> None:
        """Judge the value that the signal has just taken in."""
        value = self.level(signal)
        latch.compare(value >= self.limit)
        latch.warning = ""
        self.check_over_time(latch, signal)
        if latch.over_limit and value >= self.limit:
            latch.sound(self.say("limit", value))
        elif latch.unconfirmed or latch.jumped:
            latch.warning = self.say("once", value)
        if latch.alarm and not latch.over_limit and latch.release(signal.at or 0.0, self.is_clean(signal)):
            self.forget(signal, state)

    def check_over_time(self, latch: AlarmLatch, signal: Signal) -> None:
        """Judge what one value cannot show: a jump, a climb or a dose."""

    def level(self, signal: Signal) -> float:
        return signal.raw

    def is_clean(self, signal: Signal) -> bool:
        return signal.raw < self.clean_below

    def forget(self, signal: Signal, state: DetectorState) -> None:
        """Clear away an alarm's peak, which would make a second fire look like a decline."""
        signal.forget()

    def is_striking(self, latch: AlarmLatch, signal: Signal) -> bool:
        """Whether its unconfirmed value backs up another sensor's."""
        return latch.unconfirmed

    def confirm(self, latch: AlarmLatch, signal: Signal) -> None:
        """Believe a striking value, since another sensor has one too."""
        value = self.level(signal)
        latch.sound(self.say("limit" if value >= self.limit else "jump", value), value >= self.limit)
        latch.unconfirmed = latch.jumped = False

    def patience(self, signal: Signal) -> float:
        """Give the seconds after which its next value is overdue."""
        return overdue_after(signal.interval)

    def fears_silence(self, latch: AlarmLatch, signal: Signal, state: DetectorState) -> bool:
        """Whether its last value is an alarm if the next stays away."""
        return latch.unconfirmed

    def assume_the_worst(self, latch: AlarmLatch) -> None:
        """Alarm on unconfirmed danger, since a sensor that falls silent may have burned."""
        latch.sound(latch.alarm or message(f"{self.sensor}-silence"), over_limit=True)

    def say(self, what: str, value: float) -> Message:
        limit = f"{self.limit:g}"
        return message(f"{self.sensor}-{what}", value=f"{value:.{self.digits or 0}f}", limit=limit)


class YesOrNo(Limit):
    """Alarms from a detector's yes until its no. A yes in a self-test counts only if no "no" follows."""

    def __init__(self, sensor: str) -> None:
        super().__init__(sensor, limit=1)

    def check(self, latch: AlarmLatch, signal: Signal, state: DetectorState) -> None:
        testing = is_testing(state, signal.at or 0.0)
        latch.unconfirmed = testing and bool(signal.raw) and not latch.alarm
        if testing:
            return  # Pressing the button ends no real alarm.
        if signal.raw:
            self.assume_the_worst(latch)
        else:
            latch.alarm, latch.over_limit = "", False

    def is_striking(self, latch: AlarmLatch, signal: Signal) -> bool:
        return False

    def patience(self, signal: Signal) -> float:
        return LONGEST_SELF_TEST

    def assume_the_worst(self, latch: AlarmLatch) -> None:
        name = message("sensor-name", sensor=self.sensor)
        latch.sound(message("detector-sounding", name=name), over_limit=not HAZARDS[self.hazard].can_hush)
        latch.unconfirmed = False


class OffScale(Limit):
    """Alarms when a sensor stays at the top of its range. Its signal is the share of that range."""

    is_certain = False

    def __init__(self, sensor: str) -> None:
        super().__init__(sensor, TOP, clean_below=0.9 if sensor == "temperature" else 0.5, steps=())

    def builds(self, signal: Signal) -> bool:
        return signal.raw >= TOP

    def check(self, latch: AlarmLatch, signal: Signal, state: DetectorState) -> None:
        topped = signal.raw >= TOP
        latch.lasted = latch.lasted + signal.interval if topped and latch.warning else 0.0
        latch.warning = message("off-scale", sensor=self.sensor) if topped else ""
        latch.jumped = topped and not latch.alarm
        if latch.lasted >= PERSISTS_FOR:
            latch.alarm, latch.jumped = message("off-scale-lasting", sensor=self.sensor), False
        elif self.is_clean(signal):
            latch.alarm = ""
        latch.over_limit = bool(latch.alarm) and self.sensor == "smoke" and has_much_co(state)

    def is_striking(self, latch: AlarmLatch, signal: Signal) -> bool:
        return False


def is_testing(state: DetectorState, at: float) -> bool:
    return state.test_since is not None and at - state.test_since <= LONGEST_SELF_TEST


def has_much_co(state: DetectorState) -> bool:
    """Whether CO has a warning. No toast comes with that, so smoke that is off the scale cannot be hushed."""
    co = state.latches.get("co")
    return bool(co and (co.warning or co.alarm) and not co.jumped)
