"""Maps a circuit's state and readings to verdicts: the model warns, and the fixed limits alarm."""

from collections.abc import Sequence
from math import isnan
from pathlib import Path

from app.detect import mishaps
from app.detect.circuit_limits import ADVICE, awaits_time, check_limits, settle_silence
from app.detect.circuit_state import CircuitReading, CircuitState, unpack_windows
from app.domain.verdict import Verdict
from ml.models.circuit.model import CircuitModel
from ml.models.circuit.modelfile import load_circuit_model
from ml.models.circuit.signals import Circuit

__all__ = ["Circuit", "CircuitDetector", "CircuitReading", "CircuitState", "load_circuit_detector"]

WARN_AT, WARN_UNTIL = 0.85, 0.1
RISKY_FOR = 3
"""A warning starts when P(fault) reaches `WARN_AT` this many times running."""
WARNINGS = (
    "The circuit has been carrying more than its rating. Likely cause: an overload. Switch something off.",
    "The cable is hotter than its load explains. Likely cause: a loose joint. Have it checked.",
    "Leakage current is unusually high. Likely cause: ageing or damaged insulation. Have it checked.",
)
"""In the order of `CAUSES`."""

_ALL_CLEAR = Verdict("clear", "No sign of an electrical fault.", 0.0)


class CircuitDetector:
    """Holds no state of its own, so one serves every circuit with the same settings.

    >>> detector = load_circuit_detector(Circuit(rated_current=16))
    >>> readings = [CircuitReading(0, leakage=400), CircuitReading(1, leakage=400)]
    >>> [verdict.state for verdict in detector.judge(detector.start(), readings)]
    ['warning', 'alarm']
    """

    def __init__(self, circuit: Circuit, model: CircuitModel | None) -> None:
        """Without a model, only the fixed limits judge."""
        self.circuit = circuit
        self.model = model
        self.name = model.name if model else "fixed limits"
        self._bases = circuit.bases()

    def start(self) -> CircuitState:
        return CircuitState()

    def judge(self, state: CircuitState, readings: Sequence[CircuitReading]) -> list[Verdict]:
        """A verdict for each reading. `state` advances in place."""
        by_limits, windows = [], {}
        for index, reading in enumerate(readings):
            values = reading.usable()
            if state.observe(reading.at, values):
                windows[index] = state.window
            check_limits(state, self.circuit, reading.at, values)
            by_limits.append(_by_limits(state))
        # The network is asked about all the minutes together, which is far quicker for a backlog.
        risks = {}
        if windows and self.model:
            try:
                answers = self.model.risks(unpack_windows(list(windows.values())) / self._bases)
                if isnan(answers.sum()):
                    raise ArithmeticError("a probability is not a number")
                risks = dict(zip(windows, answers.tolist(), strict=True))
            except Exception as error:
                mishaps.report(self.name, error)
        verdicts = []
        for index, verdict in enumerate(by_limits):
            if index in risks:
                _weigh(state, risks[index])
            verdicts.append(verdict or _by_model(state))
        return verdicts

    def judge_silence(self, state: CircuitState, at: float, on_change: bool = False) -> Verdict:
        """Judge a node whose next report is overdue at `at`, as `Detector.judge_silence` does."""
        settle_silence(state, self.circuit, at, on_change)
        return _by_limits(state) or _by_model(state)

    def awaits_time(self, state: CircuitState, on_change: bool = False) -> bool:
        """Whether silence could change the verdict."""
        return awaits_time(state, self.circuit, on_change)

    def alarming(self, state: CircuitState) -> list[str]:
        """The sensors whose alarm is latched."""
        return list(_severity(state))

    def rearm(self, state: CircuitState) -> None:
        """Drop the latched alarms, so that only danger that is still there alarms again."""
        for watch in state.leakage, state.cable, state.overload:
            watch.rearm()
        state.risk, state.cause, state.risky_for = 0.0, None, 0

    def predicted(self, readings: Sequence[CircuitReading]) -> list[CircuitReading]:
        """The model's prediction of each minute after the first, from the up to 32 before it.

        Each has the `at` of the reading that completed its minute.
        """
        state, times, windows = CircuitState(), [], []
        for reading in readings:
            before = state.window
            if state.observe(reading.at, reading.usable()) and before:
                times.append(reading.at)
                windows.append(before)
        if not (windows and self.model):
            return []
        rows = self.model.forecast(unpack_windows(windows) / self._bases) * self._bases
        return [
            CircuitReading(at, *(None if isnan(value) else round(value, 2) for value in row))
            for at, row in zip(times, rows.tolist(), strict=True)
        ]


def load_circuit_detector(circuit: Circuit, model: str | Path = "circuit") -> CircuitDetector:
    """The detector with the shipped model or a model file, which is read once. Raises `ModelError`."""
    return CircuitDetector(circuit, load_circuit_model(model))


def _weigh(state: CircuitState, risks: list[float]) -> None:
    state.risk = max(risks)
    if state.cause is not None and risks[state.cause] < WARN_UNTIL:
        state.cause = None
    state.risky_for = min(state.risky_for + 1, RISKY_FOR) if state.risk >= WARN_AT else 0
    if state.risky_for == RISKY_FOR:
        state.cause = risks.index(state.risk)


def _by_limits(state: CircuitState) -> Verdict | None:
    leakage, cable, overload = state.leakage, state.cable, state.overload
    unconfirmed = leakage.unconfirmed or cable.unconfirmed
    if findings := [watch.alarm for watch in (cable, leakage, overload) if watch.alarm]:
        reason = " ".join(finding.removesuffix(f" {ADVICE}") for finding in findings) + f" {ADVICE}"
        over_limit = leakage.over_limit or cable.over_limit or overload.over_limit
        return Verdict("alarm", reason, 1.0, ("electrical",), over_limit, unconfirmed, _severity(state))
    if reason := cable.warning or leakage.warning:
        return Verdict("warning", reason, 0.5, ("electrical",), unconfirmed=unconfirmed)
    return None


def _severity(state: CircuitState) -> dict[str, int]:
    watches = {"leakage": state.leakage, "cable_temperature": state.cable, "current": state.overload}
    return {name: 1 + watch.over_limit for name, watch in watches.items() if watch.alarm}


def _by_model(state: CircuitState) -> Verdict:
    if state.cause is not None:
        return Verdict("warning", WARNINGS[state.cause], state.risk, ("electrical",))
    return Verdict("clear", _ALL_CLEAR.reason, state.risk) if state.risk else _ALL_CLEAR
