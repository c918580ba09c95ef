"""NIST's fires in a furnished home: an outside check, never trained or tuned on."""

from pathlib import Path

import numpy as np
from msgspec import Struct

from app.detect.detector import Detector
from app.recordings.loading import load_log
from app.recordings.scores import first_alarm
from app.studies.sheets import Sheet
from ml.datasets.cells import number
from ml.datasets.tables import RecordingError, read_table
from ml.nn.network import Array

BROKEN_AT_STATION_A = {f"SDC{number}" for number in range(33, 42)}
"""The tests in which that station's smoke meter was broken."""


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


def score_house_fires(
    detector: Detector, folder: Path, retail: Path | None = None, ppm: float = 0.0
) -> HouseScore:
    """Judge each test by the first of its stations to alarm. A count of the `retail` CO is worth `ppm`."""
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
        log = load_log(path, "room")
        if path.stem.endswith("-a") and entry["test"] in BROKEN_AT_STATION_A:
            log.pop("smoke", None)
        if retail and (retail / path.name).exists():
            log["co"] = ppm * _retail_co(retail, path.name, log["time"])
        alarm_at = first_alarm(detector, log, fire_only=True)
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


def house_table(heading: str, scores: dict[str, HouseScore]) -> Sheet:
    return Sheet(
        "House fires, never trained on",
        (heading, "Caught", "Oil, before it ignites", "Flaming, by the first photoelectric alarm"),
        [
            (
                name,
                f"{each.caught}/{len(each.fires)}",
                f"{each.oil_before_flames}/{each.oil}",
                f"{each.flaming_by_photoelectric}/{each.flaming}",
            )
            for name, each in scores.items()
        ],
    )


def _retail_co(folder: Path, name: str, times: Array) -> Array:
    """Give a retail CO alarm's counts above its baseline, at these seconds from the start of its log."""
    entry = next(each for each in read_table(folder / "index.csv", ["file"]) if each["file"] == name)
    rows = np.array(
        [[number(row["time"]), number(row.get("co_raw", ""))] for row in read_table(folder / name, ["time"])],
        float,
    )
    counts: Array = np.interp(times, rows[:, 0] - rows[0, 0], rows[:, 1]) - float(
        entry["co_raw_baseline"] or "nan"
    )
    return counts


def _seconds(path: Path, cell: str) -> float | None:
    try:
        return number(cell)
    except ValueError:
        raise RecordingError(path, f"{cell[:40]!r} is not a number of seconds") from None
