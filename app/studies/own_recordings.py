"""Compares models, and the plain threshold, on the user's recordings."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from app.detect.detector import Detector
from app.recordings.loading import load_recordings
from app.recordings.replay import lacks_smoke
from app.recordings.scores import Outcome, Score, judge, score
from app.studies.sheets import Sheet, figure
from app.studies.tables import score_table
from app.studies.threshold import best_threshold
from ml.datasets.recording import ROOM_TESTS, Recording


class Comparison(Struct):
    score: Score
    recordings: list[Outcome]
    """These two are the first model's."""
    scores: dict[str, Score]
    outcomes: dict[str, list[Outcome]]
    threshold: float
    without_smoke: list[str]


def compare(models: Mapping[str, Detector], recordings: Sequence[Recording]) -> Comparison:
    threshold = best_threshold(load_recordings(ROOM_TESTS))
    detectors = {**models, threshold.name: threshold}
    outcomes = {
        name: [judge(each, recording) for recording in recordings] for name, each in detectors.items()
    }
    scores, first = {name: score(each) for name, each in outcomes.items()}, next(iter(outcomes))
    without_smoke = [each.name for each in recordings if lacks_smoke(each.log)]
    return Comparison(scores[first], outcomes[first], scores, outcomes, threshold.smoke, without_smoke)


def own_tables(comparison: Comparison) -> list[Sheet]:
    def cell(outcome: Outcome) -> str:
        if outcome.alarm_at_s is None:
            return "no usable smoke" if outcome.name in comparison.without_smoke else "no alarm"
        return f"{figure(outcome.alarm_at_s, 0)}, {figure(outcome.smoke_at_alarm)}"

    rows = [
        (each[0].name, each[0].label, *map(cell, each))
        for each in zip(*comparison.outcomes.values(), strict=True)
    ]
    total = score_table(
        "In all (a fair test only of a model that was not trained on these)", comparison.scores
    )
    note = f"{total.note} The threshold alarms over {comparison.threshold:.2f} %/m."
    if comparison.without_smoke:
        note += (
            f" No usable smoke in {len(comparison.without_smoke)} of these; say where it is with --column."
        )
    return [
        Sheet(
            "Recordings",
            ("File", "Label", *comparison.outcomes),
            rows,
            "Seconds and smoke (%/m) at the alarm.",
        ),
        total._replace(note=note),
    ]
