"""Compares a retrained model with the one in use, and says whether it may take its place."""

from collections.abc import Sequence

from msgspec import Struct

from app.detect.room import RoomDetector
from app.recordings.loading import load_recordings
from app.recordings.scores import Score, judge, score
from ml.datasets.recording import ROOM_TESTS, Recording


class Pair(Struct):
    current: Score
    new: Score


class Comparison(Struct):
    shipped_recordings: Pair
    marked_incidents: Pair
    missed: list[str]
    """The fires for which it is refused."""


def compare(current: RoomDetector, new: RoomDetector, marked: Sequence[Recording]) -> Comparison:
    """The fixed limits would catch every shipped fire for any model at all, so there it stands alone."""
    shipped = load_recordings(ROOM_TESTS)
    alone = RoomDetector(new.model, limits=False)
    missed = [each.name for each in shipped if each.is_fire and judge(alone, each).alarm_at_s is None]

    marked = [
        each._replace(log=each.log | {"time": each.log["time"] - each.log["time"][0]}) for each in marked
    ]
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
