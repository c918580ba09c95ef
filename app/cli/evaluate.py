"""`hearthwatch evaluate`"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.circuits import RatedCurrent, evaluate_circuit
from app.cli.layout import Calibrations, Columns, Units, layout_of
from app.cli.pictures import check_picture

if TYPE_CHECKING:
    from rich.console import RenderableType

    from app.recordings.layout import Layout

Result = tuple[object, Iterable["RenderableType"]]
"""The same figures for JSON and for the terminal."""

EXPERIMENT_SEEDS = 30
ENN_SEEDS = 10


def evaluate(
    house_fires: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Also judge NIST's house fires in this folder.")
    ] = None,
    kits: Annotated[
        bool, typer.Option("--kits", help="Only measure bp on the kits that people can buy.")
    ] = False,
    data: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="With --kits: also judge the public recordings in it."),
    ] = None,
    report: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Write the comparison and its plots here.")
    ] = Path("hearthwatch-report"),
    recordings: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Only judge the labelled recordings in this folder.")
    ] = None,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            help="With --recordings, --ranges or --circuit: a shipped model's name, or a model file. "
            "Repeat it to compare several on --recordings.",
        ),
    ] = None,
    paper: Annotated[
        Path | None,
        typer.Option(
            metavar="PICTURE", help="Only compare gradient descent, LM and GA + LM, and draw it here."
        ),
    ] = None,
    enn: Annotated[bool, typer.Option("--enn", help="Only compare the ENN with a 3-8-3 BP network.")] = False,
    fusion: Annotated[
        bool, typer.Option("--fusion", help="Only measure what each stage of fusion adds.")
    ] = False,
    ranges: Annotated[bool, typer.Option("--ranges", help="Only print an ENN's 18 weights.")] = False,
    circuit: Annotated[
        Path | None, typer.Option(metavar="LOG", help="Only measure the circuit detector, on this log.")
    ] = None,
    columns: Columns = None,
    units: Units = None,
    calibration: Calibrations = None,
    rated_current: RatedCurrent = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same figures.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Measure how early each detector alarms, and how often falsely, on tests it was not trained on."""
    import msgspec
    from rich.console import Console

    from ml.datasets.tables import RecordingError
    from ml.models.protocol import ModelError

    if sum(map(bool, (house_fires, kits, recordings, paper, enn, fusion, ranges, circuit))) > 1:
        raise typer.BadParameter(
            "give only one of --house-fires, --kits, --recordings, --paper, --enn, --fusion, --ranges "
            "and --circuit"
        )
    if data and not (kits and data.is_dir()):
        raise typer.BadParameter("it needs --kits, and must be a folder", param_hint="--data")
    if rated_current and not circuit:
        raise typer.BadParameter("it needs --circuit", param_hint="--rated-current")
    model, *others = models or [""]
    if others and not recordings:
        raise typer.BadParameter("only --recordings compares several", param_hint="--model")
    layout = layout_of(columns, units, calibration, has_logs=bool(recordings or circuit))
    if model and not (recordings or ranges or circuit):
        raise typer.BadParameter(
            "it needs --recordings; the room tests train their own models", param_hint="--model"
        )
    check_picture(paper, "--paper")
    try:
        if paper:
            figures, tables = _experiment(paper, seed)
        elif circuit:
            figures, tables = evaluate_circuit(circuit, layout, rated_current, model or "circuit", seed)
        elif kits:
            from app.studies.kit_report import build_kit_report, kit_tables

            figures = kit_report = build_kit_report(data, seed, lambda step: typer.echo(step, err=True))
            tables = kit_tables(kit_report)
        elif enn:
            figures, tables = _enn_experiment(seed)
        elif fusion:
            figures, tables = _fusion_studies(seed)
        elif ranges:
            figures, tables = _ranges(model or "enn")
        elif recordings:
            figures, tables = _own_recordings(recordings, layout, models or ["bp"])
        else:
            figures, tables = _report(house_fires, report, seed)
    except (ModelError, RecordingError, OSError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
    if as_json:
        typer.echo(msgspec.json.encode(figures).decode())
    else:
        Console().print(*tables)


def _report(house_fires: Path | None, folder: Path, seed: int) -> Result:
    from rich.console import Console
    from rich.text import Text

    from app.studies.comparison import comparison_tables, write_report
    from app.studies.report import build_report

    report = build_report(house_fires, seed, lambda step: Console(stderr=True).print(Text(step, "dim")))
    try:
        written = f"Wrote {write_report(report, folder)}"
    except OSError as error:
        # The figures took minutes, so they are still printed.
        written = f"Cannot write the report to {folder}: {error.strerror}. Choose another with --report."
    typer.echo(written, err=True)
    return report, [*comparison_tables(report), *(Text(f"{line}\n") for line in report.left_out)]


def _enn_experiment(seed: int) -> Result:
    from app.recordings.loading import load_recordings
    from app.studies.enn_study import compare_with_bp, trial_table
    from ml.datasets.recording import ROOM_TESTS

    trials = compare_with_bp(load_recordings(ROOM_TESTS), range(seed, seed + ENN_SEEDS))
    return trials, [trial_table(trials)]


def _fusion_studies(seed: int) -> Result:
    from app.recordings.loading import load_recordings
    from app.studies.fusion_studies import study_fusion
    from app.studies.fusion_tables import study_tables
    from ml.datasets.recording import ROOM_TESTS

    studies = study_fusion(load_recordings(ROOM_TESTS), seed, lambda step: typer.echo(step, err=True))
    return studies, study_tables(studies)


def _ranges(name: str) -> Result:
    from app.studies.enn_study import range_table, readable_ranges
    from ml.models.enn.model import EnnModel
    from ml.models.files import load_model
    from ml.models.protocol import ModelError

    model = load_model(name)
    if not isinstance(model, EnnModel):
        raise ModelError(f"Only an enn model has ranges, and {name} is a {model.kind} model.")
    ranges = readable_ranges(model)
    return ranges, [range_table(ranges)]


def _own_recordings(folder: Path, layout: "Layout", models: list[str]) -> Result:
    from app.detect.room import load_detector
    from app.recordings.loading import load_recordings
    from app.studies.own_recordings import compare, own_tables

    detectors = {model: load_detector(model) for model in models}
    comparison = compare(detectors, load_recordings(folder, layout))
    return comparison, own_tables(comparison)


def _experiment(picture: Path, seed: int) -> Result:
    from app.recordings.loading import load_recordings
    from app.studies.bp_study import compare_optimisers, summarise
    from app.studies.curves import draw_error_curves
    from app.studies.tables import experiment_table
    from ml.datasets.recording import ROOM_TESTS

    runs = compare_optimisers(load_recordings(ROOM_TESTS), range(seed, seed + EXPERIMENT_SEEDS))
    draw_error_curves(runs, picture)
    summaries = {method: summarise(each) for method, each in runs.items()}
    return summaries, [experiment_table(summaries)]
