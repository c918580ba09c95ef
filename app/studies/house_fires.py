"""NIST's fires in a furnished home: an outside check, never trained or tuned on."""

from pathlib import Path

from msgspec import Struct

from app.detect.detector import Detector
from app.recordings.loading import load_log
from app.recordings.scores import first_alarm
from ml.datasets.cells import number
from ml.datasets.tables import RecordingError, read_table


class HouseFire(Struct):
    """Times are on the test's own clock."""

    test: str
    label: str
    photoelectric_at_s: float | None
    flames_at_s: float | None
    alarm_at_s: float | None = None

    def is_caught_by(self, deadline: float | None) -> bool:
        return self.alarm_at_s is not None and (deadline is None or self.alarm_at_s <= deadline)


class HouseScore(Struct):
    fires: list[HouseFire]
    caught: int
    oil: int
    oil_before_flames: int
    flaming: int
    flaming_by_photoelectric: int


def score_house_fires(detector: Detector, folder: Path) -> HouseScore:
    """A test is caught when the first of its ceiling stations alarms."""
    index = folder / "index.csv"
    tests: dict[str, HouseFire] = {}
    for entry in read_table(index, ["file", "test", "label", "first_photoelectric_s", "flames_at_s"]):
        photoelectric, flames = (
            _seconds(index, entry["first_photoelectric_s"]),
            _seconds(index, entry["flames_at_s"]),
        )
        fire = tests.setdefault(
            entry["test"], HouseFire(entry["test"], entry["label"], photoelectric, flames)
        )
        path = folder / entry["file"]
        alarm_at = first_alarm(detector, load_log(path, "room"), fire_only=True)
        if alarm_at is not None:
            # Rows count from the file's first, which need not be when the test's clock started.
            alarm_at += _seconds(path, read_table(path, ["time"])[0]["time"]) or 0.0
            if not fire.is_caught_by(alarm_at):
                fire.alarm_at_s = alarm_at

    fires = list(tests.values())
    oil, flaming = ([fire for fire in fires if fire.label == label] for label in ("oil", "flaming"))
    return HouseScore(
        fires=fires,
        caught=sum(fire.alarm_at_s is not None for fire in fires),
        oil=len(oil),
        oil_before_flames=sum(fire.is_caught_by(fire.flames_at_s) for fire in oil),
        flaming=len(flaming),
        flaming_by_photoelectric=sum(fire.is_caught_by(fire.photoelectric_at_s) for fire in flaming),
    )


def _seconds(path: Path, cell: str) -> float | None:
    try:
        return number(cell)
    except ValueError:
        raise RecordingError(path, f"{cell[:40]!r} is not a number of seconds") from None
