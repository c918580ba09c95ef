"""Judges a circuit: the model warns, and the fixed limits for leakage, cable heat and overload alarm."""

from collections.abc import Iterator, Sequence
from math import isnan, nan
from pathlib import Path
from struct import Struct as Layout

import numpy as np

from app.detect.detector import RuleDetector, log_model_failure
from app.detect.rules import Limit
from app.detect.state import AlarmLatch, DetectorState, Minutes
from app.domain.reading import Reading
from app.domain.verdict import Verdict
from app.messages import message
from ml.features.signals import LONGEST_INTERVAL, STALE_AFTER, Signal
from ml.models.circuit.model import CircuitModel
from ml.models.circuit.signals import CAUSES, OVERLOAD, SIGNALS, WINDOW, Circuit, Values, heated
from ml.models.files import load_circuit_model

WARN_AT, WARN_UNTIL = 0.85, 0.1
RISKY_FOR = 3
"""A warning starts when P(fault) reaches `WARN_AT` this many times running."""
WARNINGS = [message(f"circuit-{cause.replace(' ', '-')}") for cause in CAUSES]

LEAKAGE_ENDS_AT = 0.8
"""Of the limit."""
CABLE_ENDS_BELOW = 5.0
"""In °C under the limit."""
OVERLOAD_ENDS_AT = 1.1
MOST_HEAT = 1.1 * OVERLOAD**2
"""However bad an overload was, its alarm ends about four minutes after switching off."""

_ALL_CLEAR = Verdict("clear", message("circuit-clear"))
_MINUTE = Layout("<4e")
_BLANK = _MINUTE.pack(nan, nan, nan, nan)
_LARGEST = 60_000.0
"""About the most that a 16-bit float holds."""


class OverloadLimit(Limit):
    """Follows a breaker's curve. Its `buildup` is the running mean of the squared load."""

    stands_for, digits = 4 * 3600.0, 1

    def matters(self, signal: Signal) -> bool:
        return True

    def builds(self, signal: Signal) -> bool:
        return signal.raw > OVERLOAD * self.limit

    def check(self, latch: AlarmLatch, signal: Signal, state: DetectorState) -> None:
        rating, current = self.limit, signal.raw
        previous = signal.previous if signal.interval else latch.earlier
        # A lone high reading is a motor start or a glitch, and counts for no more than the rating.
        load, latch.earlier = min(current, max(latch.earlier, previous, rating)) / rating, previous
        unseen = max(signal.interval - LONGEST_INTERVAL, 0.0)
        before = heated(latch.buildup, min(current, previous) / rating, unseen)
        latch.buildup = min(heated(before, load, signal.interval - unseen), MOST_HEAT)
        latch.over_limit = latch.buildup >= OVERLOAD**2 and load > 1
        if latch.over_limit:
            latch.sound(self.say("limit", current))
        elif latch.alarm:
            latch.release(signal.at or 0.0, current <= rating and latch.buildup < OVERLOAD_ENDS_AT)


class CircuitDetector(RuleDetector):
    """Serves every circuit with the same settings. Without a model, only the fixed limits judge.

    >>> detector = load_circuit_detector(Circuit(rated_current=16))
    >>> verdicts = detector.judge(DetectorState(), [Reading(0, leakage=400), Reading(1, leakage=400)])
    >>> [verdict.state for verdict in verdicts]
    ['warning', 'alarm']
    """

    def __init__(self, circuit: Circuit, model: CircuitModel | None) -> None:
        cable = Limit("cable_temperature", circuit.cable_limit, circuit.cable_limit - CABLE_ENDS_BELOW)
        leakage = Limit("leakage", circuit.leakage_limit, LEAKAGE_ENDS_AT * circuit.leakage_limit)
        super().__init__(
            "circuit", "electrical", [cable, leakage, OverloadLimit("current", circuit.rated_current)]
        )
        self.circuit, self.model, self.name = circuit, model, model.name if model else "fixed limits"
        self._bases = circuit.bases()

    def judge(self, state: DetectorState, readings: Sequence[Reading]) -> list[Verdict]:
        minutes = state.minutes = state.minutes or Minutes()
        verdicts, windows = [], {}
        for index, reading in enumerate(readings):
            self.apply_rules(state, reading)
            if not reading.overdue and _completes_a_minute(state, minutes, reading):
                windows[index] = minutes.window
            verdicts.append(self.verdict(state, lambda state: _ALL_CLEAR))
        # The network is asked about all the minutes together, which is far quicker for a buffer.
        risks = dict(zip(windows, self._risks(list(windows.values())), strict=False))
        for index, verdict in enumerate(verdicts):
            if index in risks:
                _weigh(state, minutes, risks[index])
            if verdict is _ALL_CLEAR and minutes.cause is not None:
                verdicts[index] = Verdict(
                    "warning", WARNINGS[minutes.cause], state.probability, ("electrical",)
                )
            elif verdict is _ALL_CLEAR:
                verdicts[index] = Verdict("clear", verdict.message, state.probability)
        return verdicts

    def predicted(self, readings: Sequence[Reading]) -> Iterator[Reading]:
        """Predict each minute after the first from the up to 32 before it, as of the reading that ends it."""
        state, minutes, windows = DetectorState(), Minutes(), {}
        for reading in readings:
            before = minutes.window
            state.air.observe(reading.at, reading.values)
            if _completes_a_minute(state, minutes, reading) and before:
                windows[reading.at] = before
        if windows and self.model:
            rows = self.model.forecast(self._scaled(list(windows.values()))) * self._bases
            for at, row in zip(windows, rows.round(2).tolist(), strict=True):
                yield Reading(
                    at, **{n: round(v, 2) for n, v in zip(SIGNALS, row, strict=True) if not isnan(v)}
                )

    def _risks(self, windows: list[bytes]) -> list[list[float]]:
        try:
            risks = self.model.risks(self._scaled(windows)) if windows and self.model else np.empty(0)
            if isnan(risks.sum()):
                raise ArithmeticError("a probability is not a number")
        except Exception as error:
            log_model_failure(self.name, error)
            return []
        return [[float(risk) for risk in row] for row in risks.reshape(-1, len(CAUSES))]

    def _scaled(self, windows: list[bytes]) -> Values:
        minutes = np.frombuffer(b"".join(windows), "<f2").reshape(-1, WINDOW, len(SIGNALS))
        return minutes.astype(np.float32) / self._bases


def load_circuit_detector(circuit: Circuit, model: str | Path = "circuit") -> CircuitDetector:
    """Load the detector with the shipped model or a model file. Raises `ModelError`."""
    return CircuitDetector(circuit, load_circuit_model(model))


def _completes_a_minute(state: DetectorState, minutes: Minutes, reading: Reading) -> bool:
    """Add a reading to the window. A slow node's stands for each minute since its last, bar an outage."""
    minute = int(reading.at // 60)
    passed = 1 if minutes.minute is None else min(minute - minutes.minute, WINDOW)
    outage, minutes.minute = passed * 60 > STALE_AFTER, minute
    totals, counts = (
        ([0.0] * len(SIGNALS), [0] * len(SIGNALS)) if outage else (minutes.totals, minutes.counts)
    )
    means = []
    for index, name in enumerate(SIGNALS):
        if name in reading.values:
            totals[index] += reading.values[name]
            counts[index] += 1
        if passed > 0:
            signal = state.air.signal(name)
            mean = totals[index] / counts[index] if counts[index] else signal.raw
            means.append(min(mean, _LARGEST) if signal.is_live(reading.at) else nan)
            minutes.totals[index], minutes.counts[index] = 0.0, 0
    if means:
        added = (_BLANK if outage else _MINUTE.pack(*means)) * (passed - 1) + _MINUTE.pack(*means)
        minutes.window = (minutes.window or _BLANK * WINDOW)[len(added) :] + added
    return bool(means)


def _weigh(state: DetectorState, minutes: Minutes, risks: list[float]) -> None:
    state.probability = max(risks)
    if minutes.cause is not None and risks[minutes.cause] < WARN_UNTIL:
        minutes.cause = None
    minutes.risky_for = min(minutes.risky_for + 1, RISKY_FOR) if state.probability >= WARN_AT else 0
    if minutes.risky_for == RISKY_FOR:
        minutes.cause = risks.index(state.probability)
