"""Hearthwatch's detectors, for your own programs. They judge exactly as the server does.

>>> from hearthwatch import Reading, replay
>>> smoulder = [Reading(5 * i, temperature=21, smoke=0.2 * i, co=0.5 * i) for i in range(40)]
>>> alarm = next(step for step in replay(smoulder) if step.verdict.state == "alarm")
>>> alarm.verdict.hazards, alarm.values["smoke"] < 8
(('fire',), True)
"""

from collections.abc import Iterable, Iterator, Sized
from os import PathLike
from pathlib import Path

from app.detect import circuit, room
from app.detect.detector import Detector
from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.verdict import Verdict
from app.recordings.logs import open_log
from app.recordings.playback import CHUNK_ROWS, Step, play, stamped
from ml.datasets.tables import RecordingError
from ml.models.circuit.signals import Circuit
from ml.models.protocol import ModelError

__all__ = [
    "Detector",
    "ModelError",
    "Reading",
    "RecordingError",
    "Step",
    "Verdict",
    "load_detector",
    "replay",
]


def load_detector(
    model: str | PathLike[str] | None = None,
    *,
    kitchen: bool = False,
    rated_current: float | None = None,
    nominal_voltage: float = 230,
) -> Detector:
    """Load a shipped model by its name, or a model file. Raises `ModelError`.

    It judges a room, with `bp` unless told otherwise. Given a `rated_current` in A, it judges a circuit.
    """
    name = model if model is None or isinstance(model, str) else Path(model)
    if rated_current is not None:
        return circuit.load_circuit_detector(Circuit(rated_current, nominal_voltage), name or "circuit")
    if name == "circuit":
        raise ModelError("The circuit model needs the circuit's rated_current.")
    return room.load_detector(name or "bp", kitchen)


def replay(
    source: Iterable[Reading] | str | PathLike[str], detector: Detector | None = None
) -> Iterator[Step]:
    """Judge one node's readings, oldest first, or a CSV log of them.

    A generator's readings are judged as they come, so it can follow a live sensor. Raises `RecordingError`
    for a file that cannot be read, and `ValueError` for an unknown sensor or a time that runs backwards.
    """
    if isinstance(source, str | PathLike):
        with open_log(Path(source), detector.kind if detector else None) as (node, readings):
            yield from play(
                node, readings, detector or load_detector(None if node.kind == "room" else "circuit")
            )
    else:
        detector = detector or load_detector()
        node = Node(kind=detector.kind)
        yield from play(
            node, _checked(node, source), detector, CHUNK_ROWS if isinstance(source, Sized) else 1
        )


def _checked(node: Node, readings: Iterable[Reading]) -> Iterator[Reading]:
    latest = -float("inf")
    for reading in readings:
        if unknown := reading.values.keys() - node.sensors.keys():
            raise ValueError(
                f"A {node.kind} has no sensor {min(unknown)!r}. It has {', '.join(node.sensors)}."
            )
        if not reading.at >= latest:
            raise ValueError(f"{reading} is earlier than the reading before it.")
        latest = reading.at
        yield stamped(node, float(reading.at), reading.values)
