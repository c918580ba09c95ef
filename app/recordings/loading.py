"""Loads logs for training and scoring, with just the values that the server would have believed."""

from array import array
from collections.abc import Iterable, Sequence
from math import nan
from pathlib import Path

import numpy as np

from app.detect.state import DetectorState
from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import NodeKind
from app.domain.verdict import Verdict
from app.recordings.layout import AS_WRITTEN, Layout
from app.recordings.logs import open_log
from app.recordings.playback import play
from ml.datasets.recording import LABELS, Log, Recording
from ml.datasets.tables import RecordingError, read_table

_NO_VERDICT = Verdict("clear", "")


class _Recorder:
    """A detector that only writes down what the pipeline gives it."""

    name = "recorder"

    def __init__(self, kind: NodeKind) -> None:
        self.kind, self.columns = kind, {"time": array("d")}

    def judge(self, state: DetectorState, readings: Sequence[Reading]) -> list[Verdict]:
        times = self.columns["time"]
        for reading in readings:
            for name in reading.values.keys() - self.columns.keys():
                self.columns[name] = array("d", [nan]) * len(times)
            for name, values in self.columns.items():
                values.append(reading.stamp or 0.0 if values is times else reading.values.get(name, nan))
        return [_NO_VERDICT] * len(readings)

    def awaits_time(self, state: DetectorState) -> bool:
        return False


def believed(node: Node, readings: Iterable[Reading]) -> Log:
    recorder = _Recorder(node.kind)
    for _ in play(node, readings, recorder):
        pass
    return {
        name: np.frombuffer(recorder.columns[name])
        for name in ("time", *node.sensors)
        if name in recorder.columns
    }


def load_log(path: Path, kind: NodeKind | None = None, layout: Layout = AS_WRITTEN) -> Log:
    """Load a file, or the one file in a folder. Raises `RecordingError`."""
    if path.is_dir():
        files = [each for each in path.iterdir() if each.suffix.lower() in (".csv", ".txt", ".tsv")]
        if len(files) != 1:
            raise RecordingError(path, f"this folder holds {len(files)} logs; name one file")
        path = files[0]
    with open_log(path, kind, layout) as (node, readings):
        return believed(node, readings)


def load_recordings(folder: Path, layout: Layout = AS_WRITTEN) -> list[Recording]:
    """Load everything that the folder's index lists under `file` and `label`. Raises `RecordingError`.

    A row's `column`, `unit` and `calibration` amend the layout for that file.
    """
    index = folder / "index.csv"
    recordings = []
    for entry in read_table(index, ["file", "label"]):
        name, label = entry["file"], entry["label"].lower().replace("smoldering", "smouldering")
        if not name:
            raise RecordingError(index, f"a row with the label {entry['label']!r} names no file")
        if label not in LABELS:
            raise RecordingError(
                index, f"{name} has the label {entry['label']!r}; use one of {', '.join(LABELS)}"
            )
        try:
            own = layout.amended(
                *(entry.get(key, "").split(";") for key in ("column", "unit", "calibration"))
            )
        except ValueError as error:
            raise RecordingError(index, f"{name}: {error}") from None
        log = load_log(folder / name, "room", own)
        if "smoke" in log and np.nanmin(log["smoke"]) >= 100:
            raise RecordingError(
                folder / name,
                "its smoke never falls below 100 %/m; is it in another unit? Say so with --unit",
            )
        recordings.append(Recording(name, label, log, entry.get("group", "")))
    if not recordings:
        raise RecordingError(index, "it lists no recordings")
    return recordings
