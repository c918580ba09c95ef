"""Compares a retrained model with the one in use, and says whether it may take its place."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from math import inf

import numpy as np
from msgspec import Struct

from app.detect.limits import HEAT_LIMIT, SMOKE_LIMIT
from app.detect.room import RoomDetector
from app.domain.node import Node
from app.recordings.kits import KITS, simulate
from app.recordings.loading import load_recordings
from app.recordings.marked import Marked
from app.recordings.scores import Outcome, Score, first_alarm, judge, score
from ml.datasets.recording import ROOM_TESTS, Recording
from ml.features.kits import Kit
from ml.models.bp.model import BpModel
from ml.models.protocol import Model

DRAWS = 3
"""How often each fire is simulated for each kit."""
HEAT_FIRES_S = (180, 240, 300)
"""How long each of the fires that test a thermometer's network takes to reach the fixed limit."""

DetectorOf = Callable[[Node], RoomDetector]


class Pair(Struct):
    current: Score
    new: Score


class Comparison(Struct):
    shipped_recordings: Pair
    marked_incidents: Pair
    missed: list[str]
    """The fires that it misses or catches too late, for which it is refused."""
    changed_kits: list[Kit]
    still_sounding: list[str]
    """The marked recordings on which the new model sounds a fire alarm."""


def compare(kind: str, current: DetectorOf, new: DetectorOf, marked: Sequence[Marked]) -> Comparison:
    """Compare two models of a kind. Each marked incident is judged with its own node's settings."""
    shipped, was, now = load_recordings(ROOM_TESTS), current(Node(model=kind)), new(Node(model=kind))
    fires = [each for each in shipped if each.is_fire]
    before, after = ([judge(detector, each) for each in shipped] for detector in (was, now))
    own_before, own_after = ([each.outcome(of(each.node)) for each in marked] for of in (current, new))
    changed = [kit for kit, model in now.models.items() if not _is_same(model, was.models.get(kit))]

    # The fixed limits would catch every laboratory fire for any model at all, so there it stands alone.
    alone = RoomDetector(now.model, limits=False)
    missed = [each.name for each in fires if judge(alone, each).alarm_at_s is None]
    pairs = zip(before + own_before, after + own_after, strict=True)
    missed += [old.name for old, outcome in pairs if _is_worse(old, outcome)]
    missed += _missed_by_kits(was, now, changed, fires)
    missed += _missed_by_heat(now) if "heat" in changed else ()
    return Comparison(
        Pair(score(before), score(after)),
        Pair(score(own_before), score(own_after)),
        list(dict.fromkeys(missed)),
        changed,
        [each.stored.name for each in marked if each.cause(new(each.node))],
    )


def _missed_by_kits(
    current: RoomDetector, new: RoomDetector, changed: Sequence[Kit], fires: Sequence[Recording]
) -> Iterator[str]:
    for title, kit in KITS.items():
        random = np.random.default_rng(0)
        for fire in [*fires] * DRAWS if kit.network in changed else ():
            sensed = simulate(kit, fire.log, random)
            now = judge(new, fire, sensed, kit.node)
            # Most of these fires are too far away for a thermometer, whatever its model.
            unseen = now.alarm_at_s is None and kit.network != "heat"
            if unseen or (not _is_in_time(now) and _is_worse(judge(current, fire, sensed, kit.node), now)):
                yield f"{fire.name} (simulated kit: {title})"


def _missed_by_heat(new: RoomDetector) -> Iterator[str]:
    """Try fires that grow with the square of time, since no room test is near enough for a thermometer.

    Its network must sound before the fixed limits, which would catch them for any model at all.
    """
    limits_only = copy(new)
    limits_only.models = {}
    for seconds in HEAT_FIRES_S:
        at = np.arange(0, 60 + seconds, 5.0)
        log = {"time": at, "temperature": 20 + (HEAT_LIMIT - 20) * ((at - 60).clip(0) / seconds) ** 2}
        if (first_alarm(new, log) or inf) >= (first_alarm(limits_only, log) or inf):
            yield f"a simulated fire that reaches {HEAT_LIMIT:g} °C in {seconds} s"


def _is_in_time(outcome: Outcome) -> bool:
    return outcome.alarm_at_s is not None and (outcome.smoke_at_alarm or 0.0) <= SMOKE_LIMIT


def _is_worse(was: Outcome, now: Outcome) -> bool:
    """Say whether a fire that was caught is now missed, or one that was caught in time is now late."""
    lost = was.alarm_at_s is not None and now.alarm_at_s is None
    return was.is_fire and (lost or (_is_in_time(was) and not _is_in_time(now)))


def _is_same(one: Model, other: Model | None) -> bool:
    """Say whether two are the same network, whatever networks for other kits they hold."""
    if not (isinstance(one, BpModel) and isinstance(other, BpModel)):
        return one is other
    arrays = zip((*one.scaling, *one.network), (*other.scaling, *other.network), strict=True)
    return one.inputs == other.inputs and all(np.array_equal(*pair) for pair in arrays)
