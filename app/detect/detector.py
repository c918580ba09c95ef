"""The one interface of every detector, and the judging by rules that rooms and circuits share."""

import logging
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from app.detect.rules import TOP, Limit, OffScale, YesOrNo, is_testing
from app.detect.state import AlarmLatch, DetectorState
from app.domain.hazards import HAZARDS, Hazard
from app.domain.reading import Reading
from app.domain.sensors import DETECTORS, NodeKind, sensors_of
from app.domain.verdict import State, Verdict
from app.messages import Text, message, sentences
from ml.features.air import PARTICLES_TOP

RANGE = "_range"
"""After a sensor's name, it names the signal and the latch for the share of its range."""
_LEAST = 1e-9
_failures: set[tuple[str, type[Exception]]] = set()


class Detector(Protocol):
    """Maps a node's state and its readings to verdicts. It holds no state, so one serves many nodes."""

    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> NodeKind: ...

    def judge(self, state: DetectorState, readings: Sequence[Reading]) -> list[Verdict]:
        """Give a verdict for each reading. `state` advances in place."""

    def awaits_time(self, state: DetectorState) -> bool:
        """Whether silence could change the verdict."""


class RuleDetector:
    """Judges by a rule for each sensor. Rooms and circuits each add a model."""

    def __init__(self, kind: NodeKind, hazard: Hazard, limits: Iterable[Limit]) -> None:
        """`hazard` is the one that the verdict's probability is about."""
        sensors = [sensor for sensor in sensors_of(kind).values() if sensor.hazard]
        self.kind, self._hazard = kind, hazard
        self.rules = {limit.sensor: limit for limit in limits}
        self.rules |= {each.name: YesOrNo(each.name) for each in sensors if not each.units}
        self.rules |= {
            each.name + RANGE: OffScale(each.name) for each in sensors if each.units and each.name != "pm25"
        }

    def awaits_time(self, state: DetectorState) -> bool:
        for name, latch in state.latches.items():
            if (rule := self.rules.get(name)) and (
                rule.fears_silence(latch, state.air.signal(name), state) or self._stands(state, name, latch)
            ):
                return True
        return False

    def apply_rules(self, state: DetectorState, reading: Reading) -> dict[str, float]:
        """Bring the signals and the latches up to date. Gives the values that were judged."""
        values, latches, signals = reading.values, state.latches, state.air.signals
        if not reading.overdue:
            state.failed = reading.failed
        if reading.status or state.test_since is not None:
            values = _outside_self_test(state, reading)
        if reading.shares:
            shares = {name + RANGE: share for name, share in reading.shares.items() if name in values}
            if shares.pop("pm25" + RANGE, 0.0) >= TOP:  # The model knows one top, for all particle sensors.
                shares["pm25"] = max(values["pm25"], PARTICLES_TOP)
            values = values | shares
        if latches:
            values = self._with_standing_values(state, reading, values)
        if state.on_change and ("smoke" in values or "pm25" in values):
            values = _unchanged(state, reading) | values
        values = state.air.observe(reading.at, values)

        for name in values:
            rule = self.rules.get(name)
            if rule and ((matters := rule.matters(signals[name])) or name in latches):
                latch = latches.get(name) or latches.setdefault(name, AlarmLatch())
                rule.check(latch, signals[name], state)
                if not matters and latch.is_idle:
                    del latches[name]
        if len(latches) > 1:
            # Sensors that jump together confirm each other, since a glitch is in one sensor.
            striking = [name for name in latches if self._is_striking(state, name)]
            for name in striking if len(striking) > 1 else ():
                self.rules[name].confirm(latches[name], signals[name])
        return values

    def verdict(self, state: DetectorState, calm: Callable[[DetectorState], Verdict]) -> Verdict:
        """Sum up the latches. `calm` gives the verdict when none has a warning or an alarm."""
        unconfirmed = False
        for name, latch in state.latches.items():
            if name in self.rules:
                if latch.alarm or latch.warning:
                    return self._danger(state)
                unconfirmed = unconfirmed or latch.unconfirmed or latch.jumped
        verdict = calm(state)
        return Verdict(verdict.state, verdict.message, unconfirmed=True) if unconfirmed else verdict

    def _danger(self, state: DetectorState) -> Verdict:
        latched = [
            (name, rule, state.latches[name]) for name, rule in self.rules.items() if name in state.latches
        ]
        unconfirmed = any(latch.unconfirmed or latch.jumped for _, _, latch in latched)
        alarms = [(rule, latch) for _, rule, latch in latched if latch.alarm]
        shown = alarms or [(rule, latch) for _, rule, latch in latched if latch.warning]
        named = {rule.hazard for rule, _ in shown}
        hazards = tuple(hazard for hazard in HAZARDS if hazard in named)
        reasons: list[Text] = [latch.alarm or latch.warning for _, latch in shown]
        reasons += [message(f"hazard-{hazard}-advice") for hazard in hazards if alarms and hazard != "fire"]
        certain = any(r.hazard == self._hazard and (r.is_certain or latch.over_limit) for r, latch in alarms)
        severity = {
            name: level for name, rule, latch in latched if (level := _severity(state, name, rule, latch))
        }
        outcome: State = "alarm" if alarms else "warning"
        over_limit = any(latch.over_limit for _, latch in alarms)
        probability = 1.0 if certain else state.probability
        return Verdict(outcome, sentences(*reasons), probability, hazards, over_limit, unconfirmed, severity)

    def _with_standing_values(
        self, state: DetectorState, reading: Reading, values: dict[str, float]
    ) -> dict[str, float]:
        """Fill in the last value of each sensor that is overdue, where that value matters."""
        for name, latch in state.latches.items():
            rule, signal = self.rules.get(name), state.air.signals.get(name)
            if name in values:
                latch.stood_for = 0.0
            elif rule and signal:
                missing_for = reading.at - (signal.at or 0.0)
                if not (reading.overdue or latch.stood_for or missing_for > rule.patience(signal)):
                    continue
                if rule.fears_silence(latch, signal, state):
                    rule.assume_the_worst(latch)
                elif self._stands(state, name, latch):
                    latch.stood_for += missing_for or _LEAST
                    values = values | {name: signal.raw}
                elif not signal.is_live(reading.at):
                    latch.warning, latch.jumped = "", False
        return values

    def _stands(self, state: DetectorState, name: str, latch: AlarmLatch) -> bool:
        """Whether holding a sensor's last value could still raise an alarm, or end one."""
        rule, signal = self.rules.get(name), state.air.signals.get(name)
        if (
            not (rule and signal)
            or name in DETECTORS
            or latch.over_limit
            or latch.stood_for >= rule.stands_for
        ):
            return False
        return state.on_change if latch.alarm else rule.builds(signal)

    def _is_striking(self, state: DetectorState, name: str) -> bool:
        latch = state.latches[name]
        doubted = (latch.unconfirmed or latch.jumped) and name in self.rules
        return doubted and self.rules[name].is_striking(latch, state.air.signals[name])


def log_model_failure(model_name: str, error: Exception) -> None:
    """Log a model's error, once for each kind, since it would otherwise come with every reading."""
    if (model_name, type(error)) not in _failures:
        _failures.add((model_name, type(error)))
        logging.getLogger("hearthwatch").error(
            "The %s model failed. The fixed limits still judge.", model_name, exc_info=error
        )


def _outside_self_test(state: DetectorState, reading: Reading) -> dict[str, float]:
    """Follow the self-test flag, and leave out the figures that a detector makes up while it tests itself."""
    said = {name: value for name, value in reading.values.items() if name in DETECTORS}
    if reading.status.get("test"):
        state.test_since = reading.at if state.test_since is None else state.test_since
    elif said or "test" in reading.status:
        state.test_since = None
    if is_testing(state, reading.at) and any(said.values()):
        return {name: value for name, value in reading.values.items() if name not in ("smoke", "co")}
    return reading.values


def _unchanged(state: DetectorState, reading: Reading) -> dict[str, float]:
    """Give the values that a model weighs beside smoke, which a node that reports on change leaves out.

    One that a rule is following is left to that rule while it is live, so that it confirms no glitch.
    """
    return {
        name: signal.raw
        for name in ("temperature", "co", "humidity")
        if (signal := state.air.signals.get(name))
        and name not in reading.faults
        and not (name in state.latches and signal.is_live(reading.at))
    }


def _severity(state: DetectorState, name: str, rule: Limit, latch: AlarmLatch) -> int:
    signal = state.air.signals.get(name)
    steps = bisect(rule.steps, min(signal.raw, signal.previous)) if signal else 0
    return bool(latch.alarm) + latch.over_limit + steps
