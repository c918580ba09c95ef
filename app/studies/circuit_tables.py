"""The circuit report, for the terminal."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import astuple

from app.domain.sensors import SENSORS
from app.studies.circuits import CircuitReport, Disturbances
from app.studies.sheets import Sheet


def circuit_tables(report: CircuitReport) -> Iterator[Sheet]:
    for ranges, study in report.simulated_faults.items():
        yield _table(
            f"Simulated faults, {ranges}: minutes classified",
            ["", "Accuracy", "Precision", "Recall", "F1"],
            ([name, *(f"{figure:.3f}" for figure in astuple(each))] for name, each in study.scores.items()),
        )
        yield _table(
            f"Simulated faults, {ranges}: warning before a limit",
            ["Cause", "Passed a limit", "Warned first", "Right cause", "Median lead, min"],
            ([cause, *astuple(lead)] for cause, lead in study.leads.items()),
        )
    counts = ["Circuit-months", "Warnings", "A month", "Alarms"]
    yield _table(
        "Simulated healthy circuits, with look-alikes",
        ["Node", *counts],
        ([node, *_counts(each)] for node, each in report.simulated_healthy.items()),
    )
    circuit = f"{report.circuit.rated_current:g} A, {report.circuit.nominal_voltage:g} V"
    yield _table("The untouched log", ["Judged as", *counts], [[circuit, *_counts(report.untouched_log)]])
    yield _table(
        "The next minute, on the log's own signals",
        ["", "RMSE", "RMSE of last value", "MAE", "MAE of last value"],
        (
            [f"{signal}, {SENSORS[signal].unit}", *(f"{figure:.3f}" for figure in astuple(error))]
            for signal, error in report.forecast_errors.items()
        ),
    )


def _counts(each: Disturbances) -> list[object]:
    months = each.circuit_months
    return [f"{months:.1f}", each.warnings, f"{each.warnings / months:.2f}", each.alarms]


def _table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Sheet:
    return Sheet(title, headings, [["-" if cell is None else str(cell) for cell in row] for row in rows])
