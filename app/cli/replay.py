"""`hearthwatch replay`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.circuits import CableLimit, LeakageLimit, RatedCurrent
from app.cli.layout import Calibrations, Columns, Units, layout_of
from app.cli.pictures import check_picture, drawing_to

if TYPE_CHECKING:
    from app.recordings.layout import Layout
    from app.recordings.replay import Replay


def replay(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            readable=False,
            help="CSV logs: time, and any of the sensors of a room or of a circuit.",
        ),
    ],
    model: Annotated[
        str | None, typer.Option(help="A shipped model's name, or a model file. By default bp, or circuit.")
    ] = None,
    kitchen: Annotated[
        bool, typer.Option("--kitchen", help="Judge as a node with the kitchen sensitivity would.")
    ] = False,
    columns: Columns = None,
    units: Units = None,
    calibration: Calibrations = None,
    rated_current: RatedCurrent = None,
    leakage_limit: LeakageLimit = 300,
    cable_limit: CableLimit = 70,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each file.")] = False,
    plot: Annotated[
        Path | None,
        typer.Option(help="Draw to this .png, .svg or .pdf file; numbered if there are several logs."),
    ] = None,
) -> None:
    """Judge recorded logs as the server would, and show when it would have warned and alarmed."""
    from rich.console import Console

    from app.recordings.timeline import summary, timeline
    from ml.datasets.tables import RecordingError
    from ml.models.protocol import ModelError

    check_picture(plot, "--plot")
    limits = {"leakage_limit": leakage_limit, "cable_limit": cable_limit}
    layout, failed = layout_of(columns, units, calibration), False
    for number, path in enumerate(files, 1):
        picture = plot.with_stem(f"{plot.stem}-{number}") if plot and len(files) > 1 else plot
        try:
            result = _replay(path, layout, model, kitchen, rated_current, limits, picture)
        except ModelError as error:
            raise typer.BadParameter(str(error), param_hint="--model") from None
        except RecordingError as error:
            failed = True
            typer.echo(error, err=True)
            if as_json:
                typer.echo(json.dumps({"file": str(path), "error": error.cause}))
            continue
        if as_json:
            typer.echo(json.dumps(summary(result)))
        else:
            Console().print(timeline(result))
    raise typer.Exit(int(failed))


def _replay(
    path: Path,
    layout: "Layout",
    model: str | None,
    kitchen: bool,
    rated_current: float | None,
    limits: dict[str, float],
    picture: Path | None,
) -> "Replay":
    from msgspec.structs import replace

    from app.detect.circuit import load_circuit_detector
    from app.detect.room import load_detector
    from app.ingest.calibration import unzeroed
    from app.recordings.loading import believed
    from app.recordings.logs import open_log
    from app.recordings.playback import play, play_log
    from app.recordings.replay import Replay
    from ml.models.circuit.cleaning import circuit_of

    with open_log(path, "circuit" if model == "circuit" else None, layout) as (node, readings):
        result = Replay(path, node.kind)
        if node.kind == "room":
            result.assumed = " ".join(
                f"Only the upper half of the range counts without --calibration {name}.zero=N."
                for name in unzeroed(node)
            )
            steps = play(node, readings, load_detector(model or "bp", kitchen))
        else:
            log = believed(node, readings)
            circuit = replace(circuit_of(log, rated_current), **limits)
            steps = play_log(log, load_circuit_detector(circuit, model or "circuit"))
            if rated_current is None and "current" in log:
                result.assumed = (
                    f"Judged as a {circuit.rated_current:g} A circuit, which carries this load. "
                    "To find overloads, give the real rating with --rated-current."
                )
        if picture is None:
            result.follow(steps)
            return result

        from app.recordings.plot import Trace, draw

        trace = Trace()
        result.follow(trace.follow(steps))
    with drawing_to(picture):
        draw(result, trace, picture)
    typer.echo(f"Drew {picture}", err=True)
    return result
