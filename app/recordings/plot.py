"""Draws a replay: each sensor and the fire probability, over bands for warning and alarm."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from app.domain.sensors import SENSORS
from app.recordings.playback import Step
from app.recordings.replay import Replay
from app.recordings.timeline import heading, headline

MOST_POINTS = 4000
LEVELS = {"clear": 0, "unknown": 0, "warning": 1, "alarm": 2}
BANDS = {"warning": "#fde68a", "alarm": "#fca5a5"}


class Trace:
    """A log of any length as a bounded number of points, each the lowest and highest of a run of rows.

    Columns are time, each sensor, the probability and the state's level.
    """

    def __init__(self) -> None:
        self.low = self.high = np.empty((0, len(SENSORS) + 3))
        self._first_rows = np.empty(0, dtype=int)
        self._rows = 0
        self._waiting: list[tuple[float | None, ...]] = []

    def follow(self, steps: Iterable[Step]) -> Iterator[Step]:
        """Pass the steps on, and keep their trace."""
        for step in steps:
            values, verdict = map((step.values or {}).get, SENSORS), step.verdict
            self._waiting.append((step.at, *values, verdict.fire_probability, LEVELS[verdict.state]))
            if len(self._waiting) >= MOST_POINTS:
                self.fold()
            yield step

    def fold(self) -> None:
        """Bring `low` and `high` up to date."""
        rows = np.array(self._waiting, dtype=float).reshape(-1, self.low.shape[1])
        first_rows = np.append(self._first_rows, self._rows + np.arange(len(rows)))
        self._rows += len(rows)
        self._waiting.clear()
        rows_per_point = 2 ** ((self._rows - 1) // MOST_POINTS).bit_length()
        _, starts = np.unique(first_rows // rows_per_point, return_index=True)
        self._first_rows = first_rows[starts]
        self.low = np.fmin.reduceat(np.vstack([self.low, rows]), starts)
        self.high = np.fmax.reduceat(np.vstack([self.high, rows]), starts)


def draw(replay: Replay, trace: Trace, path: Path) -> None:
    """Save the picture in the format that the path's suffix names."""
    trace.fold()
    unit, seconds = ("Hours", 3600) if replay.last.at > 3 * 3600 else ("Minutes", 60)
    time = trace.low[:, 0] / seconds
    titles = [*map(heading, SENSORS.values()), "P(fault)" if replay.kind == "circuit" else "P(fire)"]
    columns = [column for column in range(1, len(titles) + 1) if not np.isnan(trace.low[:, column]).all()]
    figure = Figure(figsize=(9, 1 + 1.6 * len(columns)), layout="constrained")
    panels = figure.subplots(len(columns), sharex=True)
    for panel, column in zip(panels, columns, strict=True):
        known = ~np.isnan(trace.low[:, column])
        zigzag = np.column_stack([trace.low[known, column], trace.high[known, column]]).ravel()
        panel.plot(time[known].repeat(2), zigzag, color="#1e293b", linewidth=1.2)
        for state, colour in BANDS.items():
            height = trace.high[:, -1] == LEVELS[state]
            panel.fill_between(
                time, height, step="post", color=colour, lw=0, transform=panel.get_xaxis_transform()
            )
        panel.set_ylabel(titles[column - 1])
        panel.margins(x=0)
        panel.spines[["top", "right"]].set_visible(False)
    panels[-1].set(xlabel=f"{unit} after the first row", ylim=(-0.05, 1.05))
    figure.suptitle(f"{replay.path.name}: {headline(replay)}", parse_math=False, x=0.01, ha="left")
    legend = [Patch(color=colour, label=state) for state, colour in BANDS.items()]
    figure.legend(handles=legend, loc="upper right", ncols=2, frameon=False)
    figure.savefig(path, dpi=120)
