"""Draws the comparison of all detectors."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from app.studies.report import Report
from ml.datasets.recording import FIRES


def draw_comparison(report: Report, path: Path) -> None:
    figure = Figure(figsize=(11, 5), layout="constrained")
    smoke, false_alarms = figure.subplots(1, 2, sharey=True)
    _draw_smoke(smoke, report)
    _draw_false_alarms(false_alarms, report)
    smoke.set_yticks(range(len(report.room_tests)), report.room_tests)
    smoke.invert_yaxis()
    for panel in (smoke, false_alarms):
        panel.spines[["top", "right"]].set_visible(False)
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2, frameon=False)
    figure.savefig(path, dpi=110)


def _draw_smoke(panel: Axes, report: Report) -> None:
    for label, offset, colour in zip(FIRES, (-0.12, 0.12), ("C3", "C0"), strict=True):
        points = [
            (fire.smoke_at_alarm, row + offset)
            for row, outcomes in enumerate(report.outcomes.values())
            for fire in outcomes
            if fire.label == label and fire.smoke_at_alarm is not None
        ]
        panel.plot(*zip(*points, strict=True), "o", color=colour, alpha=0.55, label=label)
    panel.axvline(report.threshold, color="0.3", linestyle="--", linewidth=1, label="thickest cooking")
    panel.set(title="Each fire of the room tests", xlabel="Smoke at the alarm, %/m", xlim=(0, None))


def _draw_false_alarms(panel: Axes, report: Report) -> None:
    series = {"as measured": list(report.room_tests.values())}
    for name in report.room_tests:
        for change, score in report.kitchens[name].items():
            series.setdefault(f"{change} (altered)", []).append(score)
    for offset, (label, scores) in zip(np.linspace(-0.3, 0.3, len(series)), series.items(), strict=True):
        shares = 100 * np.array([len(score.false_alarms) / score.harmless for score in scores])
        ends = 100 * np.array([score.false_alarm_interval for score in scores]).T
        rows = np.arange(len(scores)) + offset
        panel.errorbar(shares, rows, xerr=abs(ends - shares), fmt="o", linewidth=1, label=label)
    panel.set(title="False alarms, with 95 % confidence intervals", xlabel="Share of cooking tests, %")
