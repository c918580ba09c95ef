"""Turns a model's probabilities into a warning or an alarm."""

from math import isnan

from app.detect import mishaps
from app.detect.sensitivity import smoke_needed
from app.detect.state import DetectorState
from ml.features.air import TRACE_OF_SMOKE, Air
from ml.features.signals import MEDIUM
from ml.models.protocol import Model, Prediction

FIRE, NO_FIRE = 0.7, 0.3
UNDECIDED = Prediction(0.5)
PERSISTS_FOR, LINGERS_FOR = 30.0, 120.0
CLEAN_AIR = 1.5
"""In %/m above the sensor's zero."""
RISING = 1.5 / 60
"""In %/m per second, over the last 40 s or so. Sensor noise is far below it."""

_KINDS = {True: "flaming fire", False: "smouldering fire", None: "fire"}


def consult(model: Model, state: DetectorState, at: float, kitchen: bool) -> None:
    """Judge the smoke that was just read. This can raise an alarm, but only clean air ends one."""
    air, watch = state.air, state.smoke
    smoke = air.smoke_level()
    watch.warning = ""
    if smoke < TRACE_OF_SMOKE:
        state.fire_probability, state.alert_since, state.smoke_since = 0.0, None, None
    elif state.smoke_since is None:
        state.smoke_since = at
    believed = air if state.smoke_since is None and not model.memory_format else air.without_flat_co()
    if prediction := _ask(model, state, believed, at):
        _decide(prediction, state, believed, at, kitchen)
    if watch.alarm and watch.release(at, air.smoke.raw - air.smoke.zero < CLEAN_AIR):
        # The fire's peak would linger in the averages and make a second fire look like a decline.
        air.smoke.forget()
        air.co.forget()
        state.memory.clear()
        if not state.heat.alarm:
            air.temperature.forget()


def _ask(model: Model, state: DetectorState, air: Air, at: float) -> Prediction | None:
    """None if there is no smoke. A model that fails is undecided, so smoke that lasts still alarms."""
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
        mishaps.report(model.name, error)
        state.memory = []
        return None if state.smoke_since is None else UNDECIDED
    return prediction


def _decide(prediction: Prediction, state: DetectorState, air: Air, at: float, kitchen: bool) -> None:
    watch = state.smoke
    state.fire_probability = prediction.fire
    if prediction.fire <= NO_FIRE:
        state.alert_since = None
        return

    smoke, signs = air.smoke_level(), _other_signs(air, at)
    needed = smoke_needed(air, at, bool(signs), kitchen)
    if smoke < needed.lingering:
        state.alert_since = None
    elif state.alert_since is None:
        state.alert_since = at
    lasted = 0.0 if state.alert_since is None else at - state.alert_since
    counts = smoke >= needed.counting

    seen = f"Smoke at {smoke:.1f} %/m" + (f", with {' and '.join(signs)}," if signs else "")
    if prediction.fire >= FIRE and smoke >= needed.convinced:
        watch.sound(f"{seen} looks like a {_KINDS[prediction.flaming]}.")
    elif lasted >= (PERSISTS_FOR if counts else LINGERS_FOR):
        watch.sound(f"{seen} may be a fire and is not clearing.")
    elif counts and (air.smoke.fast - air.smoke.medium) / MEDIUM >= RISING:
        watch.sound(f"{seen} may be a fire and is thickening fast.")
    else:
        watch.warning = f"{seen} could be cooking or the start of a fire."


def _other_signs(air: Air, at: float) -> list[str]:
    signs = {"rising heat": air.is_warming(at), "carbon monoxide": air.has_co(at)}
    return [sign for sign, present in signs.items() if present]
