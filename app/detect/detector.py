"""Maps a node's state and its readings to verdicts: the model first, and the fixed limits beside it."""

from collections.abc import Sequence
from pathlib import Path

from app.detect.decision import CLEAN_AIR, consult
from app.detect.limits import CO_ADVICE, CO_FLOOR, check_co, check_heat, check_smoke, check_together, severity
from app.detect.state import DetectorState, Watch
from app.domain.hazards import Hazard
from app.domain.verdict import Reading, Verdict
from ml.features.air import TRACE_OF_SMOKE
from ml.features.signals import Signal
from ml.models.files import load_model
from ml.models.protocol import Model

__all__ = ["Detector", "DetectorState", "load_detector"]


_ALL_CLEAR = Verdict("clear", "No sign of fire or carbon monoxide.", 0.0)
_HEAT_THEN_SILENCE = "The sensor reported extreme heat and then fell silent. It may have burned."
_SMOKE_THEN_SILENCE = "The sensor reported thick smoke and then fell silent. It may have burned."
_CO_THEN_SILENCE = f"The sensor reported dangerous carbon monoxide and then fell silent. {CO_ADVICE}"
SMOKE_STANDS_FOR, CO_STANDS_FOR = 300.0, 4 * 3600.0
"""Longer than it takes any steady level of each to raise its alarm."""


class Detector:
    """Holds no state of its own, so one serves every node.

    >>> detector = load_detector("bp")
    >>> verdicts = detector.judge(detector.start(), [Reading(0, smoke=20), Reading(1, smoke=20)])
    >>> [verdict.state for verdict in verdicts]
    ['warning', 'alarm']
    """

    def __init__(self, model: Model, kitchen: bool = False, limits: bool = True) -> None:
        """`kitchen` waits for more smoke. `limits=False` is only for measuring a model on its own."""
        self.model = model
        self.name = model.name
        self.kitchen = kitchen
        self.limits = limits

    def start(self) -> DetectorState:
        return DetectorState()

    def judge(self, state: DetectorState, readings: Sequence[Reading]) -> list[Verdict]:
        """A verdict for each reading. `state` advances in place."""
        verdicts, limits = [], self.limits
        for reading in readings:
            at = reading.at
            temperature, smoke, co = reading.temperature, reading.smoke, reading.co
            if temperature is None or smoke is None or co is None or state.standing:
                temperature, smoke, co = _with_standing_values(state, reading)
            temperature, smoke, co = state.air.observe(at, temperature, smoke, co)
            if temperature is not None and limits:
                check_heat(state, at, temperature)
            if smoke is not None:
                consult(self.model, state, at, self.kitchen)
                if limits:
                    check_smoke(state, smoke)
            if co is not None and limits:
                check_co(state, at, co)
            if state.heat.unconfirmed or state.smoke.unconfirmed or state.smoke.jumped:
                check_together(state)
            verdicts.append(_verdict(state))
        return verdicts

    def judge_silence(self, state: DetectorState, at: float, on_change: bool = False) -> Verdict:
        """Judge a node whose next report is overdue at `at`.

        A clean value ends an alarm only if the node reports `on_change`, and so would have spoken.
        """
        for watch, _, _ in _sensors(state):
            watch.stood_for = watch.stood_for or 1e-9
        state.standing, state.on_change = True, on_change
        return self.judge(state, [Reading(at)])[0]

    def awaits_time(self, state: DetectorState, on_change: bool = False) -> bool:
        """Whether silence could change the verdict."""
        if state.heat.unconfirmed or state.smoke.unconfirmed or state.co.unconfirmed:
            return True
        return any(_stands(state, watch, on_change) for watch in (state.heat, state.smoke, state.co))

    def alarming(self, state: DetectorState) -> list[str]:
        """The sensors whose alarm is latched."""
        watches = {"temperature": state.heat, "smoke": state.smoke, "co": state.co}
        return [name for name, watch in watches.items() if watch.alarm]

    def rearm(self, state: DetectorState) -> None:
        """Drop the latched alarms, so that only danger that is still there alarms again."""
        for watch, _, _ in _sensors(state):
            watch.rearm()
        state.fire_probability, state.alert_since, state.standing = 0.0, None, True


def load_detector(model: str | Path, kitchen: bool = False, limits: bool = True) -> Detector:
    """The detector for a shipped model's name or a model file's path. Raises `ModelError`."""
    return Detector(load_model(model), kitchen, limits)


def _sensors(state: DetectorState) -> tuple[tuple[Watch, Signal, str], ...]:
    return (
        (state.heat, state.air.temperature, _HEAT_THEN_SILENCE),
        (state.smoke, state.air.smoke, _SMOKE_THEN_SILENCE),
        (state.co, state.air.co, _CO_THEN_SILENCE),
    )


def _with_standing_values(state: DetectorState, reading: Reading) -> list[float | None]:
    """Fill in the last value of each sensor that is overdue, where that value matters.

    A sensor that showed danger and then dropped out of the readings may have burned.
    """
    at, values = reading.at, [reading.temperature, reading.smoke, reading.co]
    for index, (watch, signal, reason) in enumerate(_sensors(state)):
        if values[index] is not None:
            watch.stood_for = 0.0
        elif signal.at is not None and watch.is_overdue(at - signal.at, signal.interval):
            if watch.unconfirmed:
                watch.assume_the_worst(reason)
            elif _stands(state, watch, state.on_change):
                watch.stood_for += at - signal.at
                values[index] = signal.raw
            elif not signal.is_live(at):
                watch.warning, watch.jumped = "", False
                if watch is state.smoke:
                    state.fire_probability, state.alert_since, state.smoke_since = 0.0, None, None
    state.standing = bool(state.heat.stood_for or state.smoke.stood_for or state.co.stood_for)
    return values


def _stands(state: DetectorState, watch: Watch, on_change: bool) -> bool:
    """Whether holding a sensor's last value could still raise an alarm, or end one."""
    if watch.over_limit or watch.stood_for >= (CO_STANDS_FOR if watch is state.co else SMOKE_STANDS_FOR):
        return False
    if watch.alarm:
        return on_change
    if watch is state.co:
        return state.air.co.raw >= CO_FLOOR
    return watch is state.smoke and state.air.smoke.raw - state.air.smoke.zero >= TRACE_OF_SMOKE


def _verdict(state: DetectorState) -> Verdict:
    heat, smoke, co = state.heat, state.smoke, state.co
    if not (smoke.alarm or heat.alarm or co.alarm or smoke.warning or heat.warning or co.warning):
        if not state.fire_probability:
            return _ALL_CLEAR
        amount = "A trace of" if state.air.smoke_level() < CLEAN_AIR else "Some"
        return Verdict("clear", f"{amount} smoke, but it does not look like a fire.", state.fire_probability)
    unconfirmed = heat.unconfirmed or smoke.unconfirmed or co.unconfirmed or smoke.jumped or co.jumped
    rated = severity(state)
    if smoke.alarm or heat.alarm or co.alarm:
        # A passed limit is a fire whatever the model makes of it.
        probability = 1.0 if smoke.over_limit or heat.over_limit else state.fire_probability
        reason, hazards = _explain(smoke.alarm, heat.alarm, co.alarm)
        over_limit = heat.over_limit or smoke.over_limit or co.over_limit
        return Verdict("alarm", reason, probability, hazards, over_limit, unconfirmed, rated)
    reason, hazards = _explain(smoke.warning, heat.warning, co.warning)
    return Verdict("warning", reason, state.fire_probability, hazards, False, unconfirmed, rated)


def _explain(smoke: str, heat: str, co: str) -> tuple[str, tuple[Hazard, ...]]:
    hazards: tuple[Hazard, ...] = ("fire",) if smoke or heat else ()
    return " ".join(filter(None, (smoke, heat, co))), (*hazards, "co") if co else hazards
