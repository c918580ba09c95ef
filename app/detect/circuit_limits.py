"""The fixed limits of a circuit: leakage, cable temperature and sustained overload."""

from app.detect.circuit_state import CircuitState, Gauge
from app.detect.state import Watch
from ml.features.signals import LONGEST_INTERVAL
from ml.models.circuit.signals import CABLE, CURRENT, LEAKAGE, OVERLOAD, Circuit, heated

ADVICE = "Switch the circuit off at its breaker."
LEAKAGE_ENDS_AT = 0.8
"""Of the limit."""
CABLE_ENDS_BELOW = 5.0
"""In °C under the limit."""
OVERLOAD_ENDS_AT = 1.1
MOST_HEAT = 1.1 * OVERLOAD**2
"""However bad an overload was, its alarm ends about four minutes after switching off."""
CURRENT_STANDS_FOR = 4 * 3600.0

_WAITING = "Waiting for a second reading."
_LEAK_THEN_SILENCE = f"The sensor reported dangerous leakage current and then fell silent. {ADVICE}"
_HEAT_THEN_SILENCE = f"The sensor reported an overheating cable and then fell silent. {ADVICE}"


def check_limits(state: CircuitState, circuit: Circuit, at: float, values: list[float | None]) -> None:
    """Judge a reading that the state has already observed."""
    leakage, _, current, cable = values
    if leakage is None:
        _check_missing(state.leakage, state.gauges[LEAKAGE], at, _LEAK_THEN_SILENCE)
    else:
        limit = circuit.leakage_limit
        if _passes(state.leakage, at, leakage >= limit, leakage < LEAKAGE_ENDS_AT * limit):
            finding = f"{leakage:.0f} mA is leaking to earth, and the limit is {limit:g} mA."
            _report(state.leakage, finding)
    if cable is None:
        _check_missing(state.cable, state.gauges[CABLE], at, _HEAT_THEN_SILENCE)
    else:
        limit = circuit.cable_limit
        if _passes(state.cable, at, cable >= limit, cable < limit - CABLE_ENDS_BELOW):
            _report(state.cable, f"The cable is at {cable:.0f} C, and the limit is {limit:g} C.")
    if state.leakage.unconfirmed and state.cable.unconfirmed:  # Each confirms the other.
        for watch in state.leakage, state.cable:
            watch.assume_the_worst(watch.warning.replace(_WAITING, ADVICE))
    gauge = state.gauges[CURRENT]
    if current is not None:
        state.overload.stood_for = 0.0
        _check_overload(state, circuit.rated_current, at, current)
    elif gauge.at is not None and state.overload.is_overdue(at - gauge.at, gauge.interval):
        _hold_current(state, circuit, at, False)


def settle_silence(state: CircuitState, circuit: Circuit, at: float, on_change: bool) -> None:
    """Danger that a silent node left unconfirmed is an alarm, and its last current goes on flowing."""
    for watch, reason in (state.leakage, _LEAK_THEN_SILENCE), (state.cable, _HEAT_THEN_SILENCE):
        if watch.unconfirmed:
            watch.assume_the_worst(reason)
        elif on_change and watch.clean_since is not None:
            watch.release(at, True)
    _hold_current(state, circuit, at, on_change)


def awaits_time(state: CircuitState, circuit: Circuit, on_change: bool) -> bool:
    return _current_stands(state, circuit, on_change) or any(
        watch.unconfirmed or (on_change and watch.clean_since is not None)
        for watch in (state.leakage, state.cable)
    )


def _current_stands(state: CircuitState, circuit: Circuit, on_change: bool) -> bool:
    watch = state.overload
    if watch.over_limit or watch.stood_for >= CURRENT_STANDS_FOR:
        return False
    return on_change if watch.alarm else state.gauges[CURRENT].value > OVERLOAD * circuit.rated_current


def _hold_current(state: CircuitState, circuit: Circuit, at: float, on_change: bool) -> None:
    gauge = state.gauges[CURRENT]
    if _current_stands(state, circuit, on_change):
        gauge.observe(at, gauge.value)
        state.overload.stood_for += gauge.interval
        _check_overload(state, circuit.rated_current, at, gauge.value)


def _passes(watch: Watch, at: float, past_limit: bool, safe: bool) -> bool:
    watch.compare(past_limit)
    watch.warning, watch.stood_for = "", 0.0
    if watch.alarm:
        watch.release(at, safe)
    return past_limit


def _report(watch: Watch, finding: str) -> None:
    if watch.over_limit:
        watch.sound(f"{finding} {ADVICE}")
    else:
        watch.warning = f"{finding} {_WAITING}"


def _check_overload(state: CircuitState, rating: float, at: float, current: float) -> None:
    watch, interval = state.overload, state.gauges[CURRENT].interval
    # A lone high reading is a motor start or a glitch, and counts for no more than the rating.
    load = min(current, max(*state.earlier_currents, rating)) / rating
    held = min(current, state.earlier_currents[1]) / rating
    state.earlier_currents = state.earlier_currents[1], current
    unseen = max(interval - LONGEST_INTERVAL, 0.0)
    before = heated(state.heat, held, unseen)
    state.heat = min(heated(before, load, interval - unseen), MOST_HEAT)
    watch.over_limit = state.heat >= OVERLOAD**2 and load > 1
    if watch.over_limit:
        watch.sound(f"The circuit is overloaded: {current:.1f} A on a rating of {rating:g} A. {ADVICE}")
    elif watch.alarm:
        watch.release(at, current <= rating and state.heat < OVERLOAD_ENDS_AT)


def _check_missing(watch: Watch, gauge: Gauge, now: float, reason: str) -> None:
    """A sensor that showed danger and then dropped out of the readings may have burned."""
    if gauge.at is None:
        return
    if watch.unconfirmed and watch.is_overdue(now - gauge.at, gauge.interval):
        watch.assume_the_worst(reason)
