"""Compares a retrained model with the one in use, and says whether it may take its place."""

from collections.abc import Sequence

from msgspec import Struct

from app.detect.detector import Detector
from app.recordings.scores import Score, judge, score
from ml.datasets.recording import ROOM_TESTS, Recording, load_recordings


class Pair(Struct):
    current: Score
    new: Score


class Comparison(Struct):
    shipped_recordings: Pair
    marked_incidents: Pair
    missed: list[str]
    """The fires for which it is refused."""


def compare(current: Detector, new: Detector, marked: Sequence[Recording]) -> Comparison:
    """The fixed limits would catch every shipped fire for any model at all, so there it stands alone."""
    shipped = load_recordings(ROOM_TESTS)
    alone = Detector(new.model, limits=False)
    missed = [each.name for each in shipped if each.is_fire and judge(alone, each).alarm_at_s is None]

    marked = [_from_zero(each) for each in marked]
    before, after = ([judge(detector, each) for each in (*shipped, *marked)] for detector in (current, new))
    split = len(shipped)
    missed += [
        was.name
        for was, now in zip(before[split:], after[split:], strict=True)
        if was.is_fire and was.alarm_at_s is not None and now.alarm_at_s is None
    ]
    return Comparison(
        Pair(score(before[:split]), score(after[:split])),
        Pair(score(before[split:]), score(after[split:])),
        missed,
    )


def _from_zero(recording: Recording) -> Recording:
    """A score counts seconds from the start of a recording, and stored readings have Unix times."""
    start = recording.rows[0][0]
    return recording._replace(rows=[(row[0] - start, *row[1:]) for row in recording.rows])
