"""Lays out scores, single recordings, and the GA-LM-BP paper's experiment."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from app.recordings.scores import Outcome, Score
from app.studies.sheets import Sheet, figure

if TYPE_CHECKING:
    from app.studies.bp_study import Summary


def score_table(title: str, scores: Mapping[str, Score]) -> Sheet:
    rows = [
        (
            name,
            f"{score.caught}/{score.fires}",
            f"{len(score.false_alarms)}/{score.harmless}",
            "{:.0f}-{:.0f} %".format(*(100 * end for end in score.false_alarm_interval)),
            str(score.warnings),
            f"{figure(score.median_smoke_flaming)}, {figure(score.median_smoke_smouldering)}",
            figure(score.most_smoke),
            f"{figure(score.median_seconds_flaming, 0)}, {figure(score.median_seconds_smouldering, 0)}",
        )
        for name, score in scores.items()
    ]
    return Sheet(
        title,
        (
            "Detector",
            "Fires caught",
            "False alarms",
            "95 % CI",
            "Warned",
            "Smoke",
            "Worst smoke",
            "Seconds",
        ),
        rows,
        "Smoke (%/m) and seconds at the alarm are medians: first flaming, then smouldering.",
    )


def outcome_table(outcomes: Sequence[Outcome]) -> Sheet:
    rows = [
        (each.name, each.label, figure(each.alarm_at_s, 0), figure(each.smoke_at_alarm)) for each in outcomes
    ]
    return Sheet("Recordings", ("File", "Label", "Alarm at, s", "Smoke, %/m"), rows)


def experiment_table(summaries: Mapping[str, "Summary"]) -> Sheet:
    rows = [
        (
            method,
            f"{summary.first_error:.2f}",
            f"{summary.last_error:.1e}",
            f"{summary.reached_target}/{summary.runs}",
            figure(summary.iterations_to_target, 0),
            f"{summary.test_accuracy:.0%}",
            f"{summary.largest_test_error:.2f}",
        )
        for method, summary in summaries.items()
    ]
    headings = (
        "First error",
        "Last error",
        "Reached 1e-6",
        "Steps to it",
        "Test correct",
        "Worst test error",
    )
    return Sheet("The paper's experiment: 3-13-3, 36 training and 10 test samples", ("", *headings), rows)
