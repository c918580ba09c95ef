"""Judges a room: a model tells fire from cooking, and the fixed limits stand beside it."""

from collections.abc import Sequence
from functools import cache
from math import inf, isnan
from pathlib import Path

from msgspec.structs import replace

from app.detect.detector import RuleDetector, log_model_failure
from app.detect.limits import HEAT_LIMIT, CoLimit, HeatLimit, ParticleLimit, SmokeLimit
from app.detect.rules import PERSISTS_FOR, overdue_after
from app.detect.sensitivity import needed
from app.detect.snooze import withhold
from app.detect.state import AlarmLatch, DetectorState
from app.domain.reading import Reading
from app.domain.verdict import Verdict
from app.messages import message
from ml.features.air import FLAT, TRACE_OF_SMOKE, Air
from ml.features.kits import LEADS, Kit, kit_of, level
from ml.features.signals import MEDIUM
from ml.models.bp.model import BpModel
from ml.models.files import load_model
from ml.models.protocol import Model, Prediction

FIRE, NO_FIRE = 0.7, 0.3
UNDECIDED = Prediction(0.5)
LINGERS_FOR = 120.0
RISING = 1.5 / 60
"""In %/m per second, over the last 40 s or so. Sensor noise is far below it."""

ROOM_CLEAR = message("room-clear")
_ALL_CLEAR = Verdict("clear", ROOM_CLEAR)
_WATCHED, _HARMLESS = message("smoke-watched"), message("smoke-harmless")
_KINDS = {True: "flaming", False: "smouldering", None: "fire"}


class RoomDetector(RuleDetector):
    """Turns a model's probabilities into a warning or an alarm.

    >>> verdicts = load_detector("bp").judge(DetectorState(), [Reading(0, smoke=20), Reading(1, smoke=20)])
    >>> [verdict.state for verdict in verdicts]
    ['warning', 'alarm']
    """

    def __init__(
        self, model: Model, kitchen: bool = False, limits: bool = True, heat_limit: float = HEAT_LIMIT
    ) -> None:
        """`kitchen` waits for more smoke. `limits=False` is only for measuring a model on its own."""
        unlimited = [SmokeLimit(inf), ParticleLimit(limited=False)]
        super().__init__(
            "room",
            "fire",
            [SmokeLimit(), ParticleLimit(), HeatLimit(heat_limit), CoLimit()] if limits else unlimited,
        )
        self.model, self.name, self.kitchen = model, model.name, kitchen
        self._hot_room = heat_limit > HEAT_LIMIT
        """Heat is ordinary there, so the models are not shown it."""
        own = model.kits if isinstance(model, BpModel) else {}
        self.models: dict[Kit, Model] = {**_shipped_kits(), **own, "smoke": model}
        """A model without a network for some kit leaves that to the shipped `bp`."""

    def judge(self, state: DetectorState, readings: Sequence[Reading]) -> list[Verdict]:
        if state.snoozed:
            return [self._judge_snoozed(state, reading) for reading in readings]
        verdicts, latches, remembers = [], state.latches, self.model.memory_format
        for reading in readings:
            values = self.apply_rules(state, reading)
            if latches or remembers or state.smoke_since is not None:
                self._consult(state, reading.at, values)
            verdicts.append(self.verdict(state, _calm) if latches else _ALL_CLEAR)
        return verdicts

    def _judge_snoozed(self, state: DetectorState, reading: Reading) -> Verdict:
        sounding = {name for name, latch in state.latches.items() if latch.alarm}
        self._consult(state, reading.at, self.apply_rules(state, reading))
        counted = withhold(state, self.rules, self._air(state, reading.at), reading.at, sounding)
        verdict = self.verdict(replace(state, latches=counted), _calm)
        withheld = [latch for name, latch in state.latches.items() if name not in counted]
        if withheld and verdict.state == "clear":
            verdict = Verdict("unknown", message("smoke-snoozed"), state.probability)
        return (
            replace(verdict, unconfirmed=True)
            if any(latch.jumped for latch in withheld) and verdict.state == "unknown"
            else verdict
        )

    def _air(self, state: DetectorState, at: float) -> Air:
        """Give what the model is shown. A sensor that has died may speak for a fire, but not against one."""
        air = state.air.without_flat_co()
        for name, shows_fire in ("temperature", air.is_warming), ("co", air.has_co):
            signal = air.signal(name)
            is_late = signal.at is not None and at - signal.at > overdue_after(signal.interval)
            if (name in state.failed or (is_late and not state.on_change)) and not shows_fire(at):
                air = air.without(name)
        return air.without("temperature") if self._hot_room else air

    def _consult(self, state: DetectorState, at: float, values: dict[str, float]) -> None:
        """Have the model judge a new value of the leading sensor. Only clean air ends what it raises."""
        air = self._air(state, at)
        kit = kit_of(air, at)
        sensor, asked_from = LEADS[kit]
        if level(kit, air) < asked_from or not air.signal(sensor).is_live(at):
            state.probability, state.alert_since, state.doubted_since, state.smoke_since = (
                0.0,
                None,
                None,
                None,
            )
        elif state.smoke_since is None:
            state.smoke_since = at
        model = self.models.get(kit) if sensor in values and sensor in self.rules else None
        if model and (prediction := self._ask(model, state, air, at)):
            self._decide(prediction, state, kit, air, at)

    def _ask(self, model: Model, state: DetectorState, air: Air, at: float) -> Prediction | None:
        """Give None if there is no smoke. A model that fails is undecided, so lasting smoke still alarms."""
        if state.memory_format != model.memory_format:
            state.memory_format, state.memory = model.memory_format, []
        try:
            if state.memory_format:
                model.remember(state.memory, air, at)
            if state.smoke_since is None:
                return None
            prediction = model.assess(state.memory, air, at, at - state.smoke_since)
            heat = air.temperature
            if (
                heat.noise < FLAT
                and heat.raw == heat.previous
                and heat.at is not None
                and not state.on_change
            ):
                # A thermometer that does not move may be dead, so it must not speak against a fire.
                unheated = model.assess(state.memory, air.without("temperature"), at, at - state.smoke_since)
                prediction = max(prediction, unheated, key=lambda each: each.fire)
            if isnan(prediction.fire):
                raise ArithmeticError("its probability is not a number")
        except Exception as error:
            log_model_failure(model.name, error)
            state.memory = []
            return None if state.smoke_since is None else UNDECIDED
        return prediction

    def _decide(self, prediction: Prediction, state: DetectorState, kit: Kit, air: Air, at: float) -> None:
        state.probability = prediction.fire
        if prediction.fire <= NO_FIRE:
            state.alert_since = state.doubted_since = None
            return

        sensor, shown = LEADS[kit][0], level(kit, air)
        signs = "-".join(["heat"] * air.is_warming(at) + ["co"] * air.has_co(at))
        levels = needed(kit, air, at, bool(signs), self.kitchen)
        state.alert_since = _since(state.alert_since, at, shown >= levels.lingering)
        state.doubted_since = _since(state.doubted_since, at, shown >= levels.doubtful)
        lasted = 0.0 if state.alert_since is None else at - state.alert_since
        counts = shown >= levels.counting

        if prediction.fire >= FIRE and shown >= levels.convinced:
            finding = _KINDS[prediction.flaming]
        elif lasted >= (PERSISTS_FOR if counts else LINGERS_FOR):
            finding = "persisting"
        elif counts and (air.smoke.fast - air.smoke.medium) / MEDIUM >= RISING:
            finding = "thickening"
        elif shown >= levels.warning or (
            state.doubted_since is not None and at - state.doubted_since >= PERSISTS_FOR
        ):
            finding = "doubtful"
        else:
            return
        value = round(shown) if sensor == "pm25" else round(shown, 1)
        reason = message(f"smoke-{finding}", seen=message(f"{sensor}-seen", value=value, signs=signs))
        latch = state.latches.setdefault(sensor, AlarmLatch())
        if finding == "doubtful":
            latch.warning = latch.warning or reason
        elif not latch.over_limit:
            latch.sound(reason)


def _since(start: float | None, now: float, holds: bool) -> float | None:
    return (now if start is None else start) if holds else None


@cache
def _shipped_kits() -> dict[Kit, BpModel]:
    shipped = load_model("bp")
    return shipped.kits if isinstance(shipped, BpModel) else {}


def load_detector(model: str | Path, kitchen: bool = False, limits: bool = True) -> RoomDetector:
    """Load the detector for a shipped model's name or a model file's path. Raises `ModelError`."""
    return RoomDetector(load_model(model), kitchen, limits)


def _calm(state: DetectorState) -> Verdict:
    if not state.probability:
        return _ALL_CLEAR
    if not state.air.plume and state.air.smoke_level() < TRACE_OF_SMOKE:
        return Verdict("clear", _ALL_CLEAR.message, state.probability)
    return Verdict("clear", _WATCHED if state.probability > NO_FIRE else _HARMLESS, state.probability)
