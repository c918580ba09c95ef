"""Runs a circuit's log through its detector, as it was recorded: nothing is cleaned away."""

from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from app.detect.circuit import load_circuit_detector
from app.detect.circuit_state import readings_of
from app.recordings.judging import Replay, Watcher, judge_readings
from ml.models.circuit.logs import circuit_of, read_log
from ml.models.circuit.signals import SIGNALS


def replay_circuit_log(
    path: Path,
    watcher: Watcher | None = None,
    *,
    model: str,
    rated_current: float | None,
    leakage_limit: float,
    cable_limit: float,
) -> Replay:
    """Raises `RecordingError` or `ModelError`."""
    log = read_log(path)
    circuit = replace(circuit_of(log, rated_current), leakage_limit=leakage_limit, cable_limit=cable_limit)
    replay = Replay(path, values=dict.fromkeys(SIGNALS, 0))
    readings = chain.from_iterable(readings_of(log.at, log.values))
    judge_readings(replay, readings, load_circuit_detector(circuit, model), watcher)
    if rated_current is None and replay.values["current"]:
        replay.assumed = (
            f"Judged as a {circuit.rated_current:g} A circuit, which carries this load. "
            "To find overloads, give the real rating with --rated-current."
        )
    return replay
