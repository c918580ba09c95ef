"""`hearthwatch train`"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.circuits import RatedCurrent, train_circuit
from app.cli.layout import Calibrations, Columns, Units, layout_of

if TYPE_CHECKING:
    from ml.datasets.recording import Recording
    from ml.models.protocol import Model
    from ml.models.recipes import Recipe


def train(
    recordings: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FOLDER",
            help="Learn from your own logs as well. The folder's index.csv gives each file and its label.",
        ),
    ] = None,
    model: Annotated[str, typer.Option(help="bp, enn, fusion, or the GA-LM-BP paper's 3-13-3.")] = "bp",
    circuit: Annotated[
        Path | None, typer.Option(metavar="LOG", help="Train the circuit model instead, on this log.")
    ] = None,
    columns: Columns = None,
    units: Units = None,
    calibration: Calibrations = None,
    rated_current: RatedCurrent = None,
    output: Annotated[
        Path | None,
        typer.Option(
            dir_okay=False, help="The file to write or replace. By default a new one in this folder."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed and recordings give the same model.")] = 0,
) -> None:
    """Train a model on NIST's room tests and any recordings of your own."""
    from app.detect.room import RoomDetector
    from app.recordings.loading import load_recordings
    from app.recordings.replay import lacks_smoke
    from app.recordings.scores import judge
    from ml.datasets.recording import ROOM_TESTS
    from ml.datasets.tables import RecordingError
    from ml.models.files import save_model
    from ml.models.protocol import ModelError
    from ml.models.recipes import RECIPES, load_recipe, provenance

    if circuit and (recordings or model not in ("bp", "circuit")):
        raise typer.BadParameter("--recordings and --model are for room models", param_hint="--circuit")
    if not circuit and (rated_current or model == "circuit"):
        raise typer.BadParameter("the circuit model needs a log: --circuit LOG")
    if not circuit and model not in RECIPES:
        raise typer.BadParameter(f"choose one of {', '.join(RECIPES)}", param_hint="--model")
    layout = layout_of(columns, units, calibration, has_logs=bool(recordings or circuit))
    path = (output or _unused_path("circuit" if circuit else model)).resolve()
    if not path.parent.is_dir():
        raise typer.BadParameter(f"there is no folder {path.parent}", param_hint="--output")
    try:
        if circuit:
            train_circuit(circuit, layout, rated_current, path, seed)
            return
        recipe = load_recipe(model)
        own = [each for folder in recordings or () for each in load_recordings(folder, layout)]
        tests = [*load_recordings(ROOM_TESTS), *own]
        trained = _train_with_progress(recipe, tests, seed)
        save_model(trained, provenance(recipe, tests, seed), path)
    except (ModelError, RecordingError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None

    typer.echo(f"Trained {model} on {len(tests)} recordings and wrote {path}")
    for recording in own:
        if lacks_smoke(recording.log):
            typer.echo(f"Warning: {recording.name} has no usable smoke. Say where it is with --column.")
    outcomes = [judge(RoomDetector(trained), each) for each in tests]
    for each in outcomes:
        if each.is_fire == (each.alarm_at_s is None):
            typer.echo(f"Warning: it {'misses' if each.is_fire else 'alarms on'} {each.name} ({each.label}).")
    quoted = shlex.quote(str(path))
    typer.echo(f"Check it on other recordings: hearthwatch evaluate --model {quoted} --recordings FOLDER")
    typer.echo(f"Take it into use: hearthwatch model use {quoted}")
    typer.echo("To learn from a false alarm on your server in one step: hearthwatch model learn")


def _unused_path(model: str) -> Path:
    """An earlier model may be in service, so it is replaced only on request."""
    path, number = Path(f"{model}-model.json"), 1
    while path.exists():
        number += 1
        path = Path(f"{model}-model-{number}.json")
    return path


def _train_with_progress(recipe: "Recipe", recordings: list["Recording"], seed: int) -> "Model":
    from rich.console import Console

    console, steps = Console(stderr=True, highlight=False), recipe.steps
    numbers = iter(range(1, steps + 1))
    with console.status("Training"):
        return recipe.train(recordings, seed, lambda step: console.print(f"{next(numbers)}/{steps} {step}"))
