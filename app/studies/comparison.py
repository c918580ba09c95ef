"""Lays out the comparison of all detectors."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from app.recordings.scores import Score
from app.studies.house_fires import house_table
from app.studies.plots import draw_comparison
from app.studies.report import THRESHOLD, Report
from app.studies.sheets import Sheet, figure
from app.studies.tables import score_table

PICTURE = "comparison.png"


def comparison_tables(report: Report) -> Iterator[Sheet]:
    scores = {}
    for name, score in report.room_tests.items():
        scores[name] = score
        for suffix, others in (("no limits", report.without_limits), ("kitchen", report.kitchen_sensitivity)):
            if name in others:
                scores[f"{name}, {suffix}"] = others[name]
    table = score_table("Room tests, each judged by a model trained without its group", scores)
    yield table._replace(note=f"{table.note} The {THRESHOLD} alarms over {report.threshold:.2f} %/m.")
    yield _cheap_sensor_table(report.cheap_sensors)
    yield _kitchen_table(report.kitchens)
    if report.house_fires:
        yield house_table("Detector", report.house_fires)
    yield _air_table(report)
    yield Sheet(
        "Cost of judging a reading, in microseconds",
        ("Detector", "Clean air", "Smoke"),
        [
            (name, figure(cost.quiet_microseconds), figure(cost.smoky_microseconds))
            for name, cost in report.costs.items()
        ],
    )


def write_report(report: Report, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    draw_comparison(report, folder / PICTURE)
    parts = [
        "# Hearthwatch's detectors compared",
        f"Written by `hearthwatch evaluate --seed {report.seed}`.",
        *report.left_out,
        f"![Smoke at the alarm, and false alarms]({PICTURE})",
        *(table.markdown() for table in comparison_tables(report)),
    ]
    path = folder / "report.md"
    path.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    return path


def _cheap_sensor_table(scores: Mapping[str, Mapping[str, Score]]) -> Sheet:
    def cell(score: Score) -> str:
        return f"{score.fires - score.caught}, {len(score.false_alarms)}, {figure(score.median_smoke)}"

    return Sheet(
        "Cheap sensors (the room tests, altered by simulation)",
        ("Change", *scores),
        [(change, *(cell(each[change]) for each in scores.values())) for change in scores[THRESHOLD]],
        "Each cell gives the fires missed, the false alarms, and the median smoke at the alarm in %/m.",
    )


def _kitchen_table(scores: Mapping[str, Mapping[str, Score]]) -> Sheet:
    def cells(by_change: Mapping[str, Score]) -> Iterator[str]:
        all_changes = by_change.values()
        yield from (f"{len(each.false_alarms)}/{each.harmless}" for each in all_changes)
        yield f"{sum(each.caught for each in all_changes)}/{sum(each.fires for each in all_changes)}"

    return Sheet(
        "Harder kitchens (the room tests, altered by simulation)",
        ("Detector", *scores[THRESHOLD], "Fires caught"),
        [(name, *cells(each)) for name, each in scores.items()],
        "False alarms under each change. The fires are altered in the same ways, and counted together.",
    )


def _air_table(report: Report) -> Sheet:
    days = report.ordinary_air[THRESHOLD].days
    return Sheet(
        f"{days} simulated days of heating, sun and drift, then an hour-long fire",
        ("Detector", "Warnings", "Alarms", "Slow fire", "Slow fire without CO"),
        [
            (
                name,
                str(air.warnings),
                str(air.alarms),
                figure(air.slow_fire_smoke),
                figure(air.slow_fire_smoke_without_co),
            )
            for name, air in report.ordinary_air.items()
        ],
        "The last two columns are the fire's own smoke at the alarm, in %/m.",
    )
