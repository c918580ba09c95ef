"""Labelled recordings: a folder of sensor logs, and an `index.csv` that says what each one shows."""

from pathlib import Path
from typing import NamedTuple

from ml.datasets.logs import RecordingError, Row, read_rows, read_table

ROOM_TESTS = Path(__file__).parents[1] / "data" / "room-tests"
ROOM_TESTS_CREDIT = "T. G. Cleary, NIST Technical Note 1947 (2016), doi:10.6028/NIST.TN.1947"

FIRES = ("flaming", "smouldering")
LABELS = (*FIRES, "cooking", "normal")


class Recording(NamedTuple):
    name: str
    label: str
    rows: list[Row]
    group: str = ""
    """Recordings of one group are held out together."""

    @property
    def is_fire(self) -> bool:
        return self.label in FIRES

    @property
    def target(self) -> int:
        """Which of a model's outputs stands for it."""
        return FIRES.index(self.label) if self.is_fire else len(FIRES)


def load_recordings(folder: Path) -> list[Recording]:
    """Everything that the folder's index lists under `file` and `label`. Raises `RecordingError`."""
    index = folder / "index.csv"
    recordings = []
    for entry in read_table(index, ["file", "label"]):
        label = entry["label"].lower().replace("smoldering", "smouldering")
        if not entry["file"]:
            raise RecordingError(index, f"a row with the label {entry['label']!r} names no file")
        if label not in LABELS:
            raise RecordingError(
                index, f"{entry['file']} has the label {entry['label']!r}; use one of {', '.join(LABELS)}"
            )
        rows = list(read_rows(folder / entry["file"]))
        recordings.append(Recording(entry["file"], label, rows, entry.get("group", "")))
    if not recordings:
        raise RecordingError(index, "it lists no recordings")
    return recordings
