"""Sums up what a detector made of one log, in memory that does not grow with the log."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from app.domain.sensors import NodeKind, sensors_of
from app.domain.verdict import State
from app.recordings.playback import Step

MOST_CHANGES = 100
SMOKE_SENSORS = {
    name for name, each in sensors_of("room").items() if each.hazard == "fire" and each.unit != "C"
}


def lacks_smoke(sensors: Collection[str]) -> bool:
    """Whether none of these sensors sees smoke, so that their quiet says little about a fire."""
    return SMOKE_SENSORS.isdisjoint(sensors)


@dataclass
class Replay:
    path: Path
    kind: NodeKind
    assumed: str = ""
    """What had to be guessed about the node."""
    last: Step = field(init=False)
    rows: int = 0
    values: Counter[str] = field(default_factory=Counter)
    """How many rows had a usable value from each sensor."""
    first: dict[State, Step] = field(default_factory=dict)
    changes: list[Step] = field(default_factory=list)
    """Each change of state or hazard. Past `MOST_CHANGES`, only the first warning and alarm are added."""
    changes_left_out: int = 0

    def first_at(self, state: State) -> float | None:
        return self.first[state].at if state in self.first else None

    @property
    def without_smoke(self) -> bool:
        return self.kind == "room" and lacks_smoke(self.values)

    def told(self, step: Step) -> tuple[State, str]:
        """Give a step's state and reason. A room's log is never clear without smoke."""
        if step.verdict.state == "clear" and self.without_smoke:
            return "unknown", "No usable smoke; the other sensors show no danger."
        return step.verdict.state, step.verdict.reason

    @property
    def outcome(self) -> Step:
        """The first alarm, or else the first warning, or else the last row."""
        return self.first.get("alarm") or self.first.get("warning") or self.last

    def follow(self, steps: Iterable[Step]) -> None:
        before, shapes = None, defaultdict[tuple[str, ...], int](int)
        for step in steps:
            verdict = step.verdict
            if before is None or verdict.state != before.state or verdict.hazards != before.hazards:
                if self.first.setdefault(verdict.state, step) is step or len(self.changes) < MOST_CHANGES:
                    self.changes.append(step)
                else:
                    self.changes_left_out += 1
            if step.values is not None:
                shapes[tuple(step.values)] += 1
            before, self.last = verdict, step
        self.rows = sum(shapes.values())
        for names, count in shapes.items():
            self.values.update(dict.fromkeys(names, count))
