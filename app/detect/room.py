"""Judges a room: a model tells fire from cooking, and the fixed limits stand beside it."""

from collections.abc import Sequence
from math import inf, isnan
from pathlib import Path

from app.detect.detector import RuleDetector, log_model_failure
from app.detect.limits import CLEAN_AIR, CoLimit, HeatLimit, SmokeLimit
from app.detect.rules import PERSISTS_FOR
from app.detect.sensitivity import smoke_needed
from app.detect.state import AlarmLatch, DetectorState
from app.domain.reading import Reading
from app.domain.verdict import Verdict
from app.messages import message
from ml.features.air import TRACE_OF_SMOKE, Air
from ml.features.signals import MEDIUM
from ml.models.files import load_model
from ml.models.protocol import Model, Prediction

FIRE, NO_FIRE = 0.7, 0.3
UNDECIDED = Prediction(0.5)
LINGERS_FOR = 120.0
RISING = 1.5 / 60
"""In %/m per second, over the last 40 s or so. Sensor noise is far below it."""

_ALL_CLEAR = Verdict("clear", message("room-clear"))
_KINDS = {True: "flaming", False: "smouldering", None: "fire"}


class RoomDetector(RuleDetector):
    """Turns a model's probabilities into a warning or an alarm.

    >>> verdicts = load_detector("bp").judge(DetectorState(), [Reading(0, smoke=20), Reading(1, smoke=20)])
    >>> [verdict.state for verdict in verdicts]
    ['warning', 'alarm']
    """

    def __init__(self, model: Model, kitchen: bool = False, limits: bool = True) -> None:
        """`kitchen` waits for more smoke. `limits=False` is only for measuring a model on its own."""
        super().__init__(
            "room", "fire", [SmokeLimit(), HeatLimit(), CoLimit()] if limits else [SmokeLimit(inf)]
        )
        self.model, self.name, self.kitchen = model, model.name, kitchen

    def judge(self, state: DetectorState, readings: Sequence[Reading]) -> list[Verdict]:
        verdicts, latches, remembers = [], state.latches, self.model.memory_format
        for reading in readings:
            values = self.apply_rules(state, reading)
            if latches or remembers or state.smoke_since is not None:
                self._consult(state, reading.at, "smoke" in values)
            verdicts.append(self.verdict(state, _calm) if latches else _ALL_CLEAR)
        return verdicts

    def _consult(self, state: DetectorState, at: float, is_new: bool) -> None:
        """Judge the smoke, if it `is_new`. This can raise an alarm, but only clean air ends one."""
        air = state.air
        if not air.smoke.is_live(at) or air.smoke_level() < TRACE_OF_SMOKE:
            state.probability, state.alert_since, state.smoke_since = 0.0, None, None
        elif state.smoke_since is None:
            state.smoke_since = at
        if is_new and (prediction := self._ask(state, air := air.without_flat_co(), at)):
            self._decide(prediction, state, state.latches.setdefault("smoke", AlarmLatch()), air, at)

    def _ask(self, state: DetectorState, air: Air, at: float) -> Prediction | None:
        """Give None if there is no smoke. A model that fails is undecided, so lasting smoke still alarms."""
        model = self.model
        if state.memory_format != model.memory_format:
            state.memory_format, state.memory = model.memory_format, []
        try:
            if state.memory_format:
                model.remember(state.memory, air, at)
            if state.smoke_since is None:
                return None
            prediction = model.assess(state.memory, air, at, at - state.smoke_since)
            if isnan(prediction.fire):
                raise ArithmeticError("its probability is not a number")
        except Exception as error:
            log_model_failure(model.name, error)
            state.memory = []
            return None if state.smoke_since is None else UNDECIDED
        return prediction

    def _decide(
        self, prediction: Prediction, state: DetectorState, latch: AlarmLatch, air: Air, at: float
    ) -> None:
        state.probability = prediction.fire
        if prediction.fire <= NO_FIRE:
            state.alert_since = None
            return

        smoke = air.smoke_level()
        signs = "-".join(["heat"] * air.is_warming(at) + ["co"] * air.has_co(at))
        needed = smoke_needed(air, at, bool(signs), self.kitchen)
        if smoke < needed.lingering:
            state.alert_since = None
        elif state.alert_since is None:
            state.alert_since = at
        lasted = 0.0 if state.alert_since is None else at - state.alert_since
        counts = smoke >= needed.counting

        if prediction.fire >= FIRE and smoke >= needed.convinced:
            finding = _KINDS[prediction.flaming]
        elif lasted >= (PERSISTS_FOR if counts else LINGERS_FOR):
            finding = "persisting"
        elif counts and (air.smoke.fast - air.smoke.medium) / MEDIUM >= RISING:
            finding = "thickening"
        else:
            finding = "doubtful"
        reason = message(f"smoke-{finding}", seen=message("smoke-seen", value=round(smoke, 1), signs=signs))
        if finding == "doubtful":
            latch.warning = latch.warning or reason
        elif not latch.over_limit:
            latch.sound(reason)


def load_detector(model: str | Path, kitchen: bool = False, limits: bool = True) -> RoomDetector:
    """Load the detector for a shipped model's name or a model file's path. Raises `ModelError`."""
    return RoomDetector(load_model(model), kitchen, limits)


def _calm(state: DetectorState) -> Verdict:
    if not state.probability:
        return _ALL_CLEAR
    code = "smoke-trace" if state.air.smoke_level() < CLEAN_AIR else "smoke-harmless"
    return Verdict("clear", message(code), state.probability)
