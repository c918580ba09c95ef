"""What `train`, `evaluate` and `replay` do with a circuit's log."""

from collections.abc import Iterable
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.console import RenderableType

    from app.recordings.layout import Layout


def _positive(value: float | None) -> float | None:
    if value is not None and not (isfinite(value) and value > 0):
        raise typer.BadParameter("it must be above zero")
    return value


RatedCurrent = Annotated[
    float | None,
    typer.Option(
        metavar="AMPS",
        callback=_positive,
        help="A circuit's rating. By default, the smallest usual breaker that carries the log's load.",
    ),
]
LeakageLimit = Annotated[float, typer.Option(metavar="MA", callback=_positive, help="For a circuit's log.")]
CableLimit = Annotated[
    float, typer.Option(metavar="CELSIUS", callback=_positive, help="For a circuit's log.")
]


def train_circuit(
    source: Path, layout: "Layout", rated_current: float | None, output: Path, seed: int
) -> None:
    """Raises `ModelError` or `RecordingError`."""
    import shlex

    from app.recordings.loading import load_log
    from ml.models.circuit.cleaning import circuit_of
    from ml.models.circuit.training import RECIPE
    from ml.models.files import save_model

    _announce("Reading the log")
    log = load_log(source, "circuit", layout)
    circuit = circuit_of(log, rated_current)
    save_model(RECIPE.train(log, circuit, seed, _announce), RECIPE.provenance(log, circuit, seed), output)
    rating = f"{circuit.rated_current:g} A, {circuit.nominal_voltage:g} V"
    typer.echo(
        f"Trained circuit on {len(log['time']):,} rows ({rating}) with simulated faults, and wrote {output}"
    )
    check = [
        "--circuit",
        str(source),
        "--rated-current",
        f"{circuit.rated_current:g}",
        "--model",
        str(output),
        *(f"--column={name}={text}" for name, text in layout.columns.items()),
        *(f"--unit={name}={unit}" for name, unit in layout.units.items()),
    ]
    typer.echo(f"Check it on the last fifth of the log: hearthwatch evaluate {shlex.join(check)}")


def evaluate_circuit(
    source: Path, layout: "Layout", rated_current: float | None, model: str, seed: int
) -> tuple[object, Iterable["RenderableType"]]:
    """Raises `ModelError` or `RecordingError`."""
    from app.recordings.loading import load_log
    from app.studies.circuit_tables import circuit_tables
    from app.studies.circuits import EFFORT, build_circuit_report
    from ml.models.circuit.cleaning import circuit_of
    from ml.models.files import load_circuit_model

    loaded, log = load_circuit_model(model), load_log(source, "circuit", layout)
    report = build_circuit_report(log, circuit_of(log, rated_current), loaded, EFFORT, seed, _announce)
    return report, circuit_tables(report)


def _announce(step: str) -> None:
    typer.echo(step, err=True)
