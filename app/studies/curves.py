"""Draws the training error of each run in the paper's experiment."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from app.studies.bp_study import Run
from ml.nn.optimisers import TARGET_ERROR


def draw_error_curves(runs: Mapping[str, Sequence[Run]], path: Path) -> None:
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    panels = figure.subplots(1, len(runs), sharex=True, sharey=True)
    for number, (panel, (method, each)) in enumerate(zip(panels, runs.items(), strict=True)):
        for run in each:
            panel.semilogy(run.errors, color=f"C{number}", alpha=0.5, linewidth=1)
        panel.axhline(TARGET_ERROR, color="0.3", linestyle="--", linewidth=1)
        panel.set(title=f"{method}, {len(each)} seeds", xlabel="Iteration", ylim=(TARGET_ERROR / 5, 10))
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Mean squared error")
    panels[0].annotate("target", (0, TARGET_ERROR * 1.4), color="0.3")
    figure.savefig(path, dpi=110)
