"""Measures `bp` on each kit that people can buy, and lays out the tables."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from app.detect.limits import SMOKE_LIMIT
from app.detect.room import load_detector
from app.recordings.loading import load_recordings
from app.recordings.scores import Outcome, Score, score
from app.studies.house_fires import HouseScore, house_table, score_house_fires
from app.studies.kits import KITS, dampened, judge_kit, judge_showers
from app.studies.outside_checks import FurnitureScore, HomeAir, judge_furniture, judge_homes
from app.studies.room_tests import judge_held_out, train_without_each_group
from app.studies.sheets import Sheet, figure
from ml.datasets.recording import ROOM_TESTS
from ml.models.bp.training import BP

DRAWS = 5
"""Each kit is simulated this often, with other noise and another ratio of mass to obscuration."""
LABORATORY = "Laboratory smoke, CO, temperature"
RETAIL_CO_PPM = (0.05, 0.12, 0.36)
"""No calibration of the retail CO alarms is published. A count is worth about the middle one."""


class KitScore(Struct):
    pooled: Score
    """Of all draws together."""
    in_time: list[int]
    """For each draw, the fires that alarmed before the true smoke reached the fixed limit."""
    false_alarms: list[int]


class KitReport(Struct):
    kits: dict[str, KitScore] = {}
    showers: dict[str, KitScore] = {}
    homes: dict[str, HomeAir] = {}
    furniture: FurnitureScore | None = None
    house_fires: dict[str, HouseScore] = {}


def build_kit_report(data: Path | None, seed: int, starting: Callable[[str], None]) -> KitReport:
    """`data` is a folder with any of `homes`, `furniture-fires`, `house-fires` and `house-fires-retail`."""
    recordings, report = load_recordings(ROOM_TESTS), KitReport()
    detectors = train_without_each_group(BP, recordings, seed, starting)
    seeds = range(DRAWS * seed, DRAWS * (seed + 1))
    for name, kit in KITS.items():
        starting(f"Judging: {name}")
        report.kits[name] = _score([judge_kit(kit, detectors, recordings, each) for each in seeds])
        if {"pm25", "humidity"} <= kit.instruments.keys():
            report.showers[name] = _score([judge_showers(kit, detectors, recordings, each) for each in seeds])
            damp = [judge_kit(kit, detectors, dampened(recordings), each) for each in seeds]
            report.showers[f"{name}, after it"] = _score(damp)
    report.kits[LABORATORY] = _score([judge_held_out(detectors, recordings)])
    if data:
        starting("Judging the outside data")
        add_outside_checks(report, data, seed)
    return report


def add_outside_checks(report: KitReport, data: Path, seed: int) -> None:
    shipped, found = load_detector("bp"), {each.name for each in data.iterdir()}
    if "homes" in found:
        report.homes = judge_homes(shipped, data / "homes")
    if "furniture-fires" in found:
        report.furniture = judge_furniture(shipped, data / "furniture-fires", seed)
    if "house-fires" in found:
        report.house_fires["No CO"] = score_house_fires(shipped, data / "house-fires")
        for ppm in RETAIL_CO_PPM if "house-fires-retail" in found else ():
            with_co = score_house_fires(shipped, data / "house-fires", data / "house-fires-retail", ppm)
            report.house_fires[f"Retail CO, {ppm} ppm a count"] = with_co


def kit_tables(report: KitReport) -> Iterator[Sheet]:
    yield _kit_table("Kits, simulated from the room tests but for the last", "Cooking alarms", report.kits)
    yield _kit_table("In a simulated shower", "Steam alarms", report.showers)
    if fires := report.furniture:
        row = (
            f"{fires.caught}/{fires.fires}",
            figure(fires.median_seconds_gained, 0),
            figure(fires.least_seconds_gained, 0),
        )
        yield Sheet(
            "Furniture fires, by temperature alone", ("Caught", "Median s gained on 57 C", "Least"), [row]
        )
    if report.homes:
        rows = [
            (name, figure(air.hours, 0), str(air.alarms), str(air.warnings), figure(air.warnings_a_month))
            for name, air in report.homes.items()
        ]
        yield Sheet("Real homes, with no fire", ("Home", "Node-hours", "Alarms", "Warnings", "A month"), rows)
    if report.house_fires:
        yield house_table("With", report.house_fires)


def _score(draws: list[list[Outcome]]) -> KitScore:
    def in_time(outcome: Outcome) -> bool:
        return (
            outcome.is_fire and outcome.alarm_at_s is not None and (outcome.smoke_at_alarm or 0) < SMOKE_LIMIT
        )

    pooled = score([outcome for draw in draws for outcome in draw])
    return KitScore(
        pooled, [sum(map(in_time, draw)) for draw in draws], [len(score(draw).false_alarms) for draw in draws]
    )


def _kit_table(title: str, harmless: str, kits: dict[str, KitScore]) -> Sheet:
    def spread(counts: list[int], total: int) -> str:
        return f"{'-'.join(map(str, sorted({min(counts), max(counts)})))}/{total // len(counts)}"

    rows = [
        (
            name,
            spread(each.in_time, each.pooled.fires),
            spread(each.false_alarms, each.pooled.harmless),
            figure(each.pooled.warnings / len(each.in_time), 0),
            f"{figure(each.pooled.median_smoke_flaming)}, {figure(each.pooled.median_smoke_smouldering)}",
            figure(each.pooled.most_smoke),
        )
        for name, each in kits.items()
    ]
    note = f"Counts give the range over {DRAWS} simulations. Smoke is the true median: flaming, smouldering."
    return Sheet(
        title, ("Kit", "Fires before 12.5 %/m", harmless, "Warned", "Smoke", "Worst smoke"), rows, note
    )
