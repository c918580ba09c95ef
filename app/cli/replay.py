"""`hearthwatch replay`"""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.circuits import CableLimit, LeakageLimit, RatedCurrent
from app.cli.pictures import check_picture, drawing_to

if TYPE_CHECKING:
    from app.recordings.judging import Replay


def replay(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            readable=False,
            help="CSV logs: time, and any of temperature, smoke and co, "
            "or of leakage, voltage, current and cable_temperature.",
        ),
    ],
    model: Annotated[
        str | None, typer.Option(help="A shipped model's name, or a model file. By default bp, or circuit.")
    ] = None,
    kitchen: Annotated[
        bool, typer.Option("--kitchen", help="Judge as a node with the kitchen sensitivity would.")
    ] = False,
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

    from app.detect.detector import load_detector
    from app.recordings.circuits import replay_circuit_log
    from app.recordings.judging import replay_log
    from app.recordings.timeline import summary, timeline
    from ml.datasets.logs import RecordingError
    from ml.models.circuit.logs import is_circuit_log
    from ml.models.files import ModelError

    check_picture(plot, "--plot")
    room_detector = cache(partial(load_detector, model or "bp", kitchen))
    judge_circuit = partial(
        replay_circuit_log,
        model=model or "circuit",
        rated_current=rated_current,
        leakage_limit=leakage_limit,
        cable_limit=cable_limit,
    )

    failed = False
    for number, path in enumerate(files, 1):
        picture = plot.with_stem(f"{plot.stem}-{number}") if plot and len(files) > 1 else plot
        try:
            circuit = model == "circuit" or is_circuit_log(path) or bool(rated_current and not path.is_file())
            judge = partial(judge_circuit, path) if circuit else partial(replay_log, path, room_detector())
            result = _judge(judge, circuit, picture)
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


def _judge(judge: Callable[..., "Replay"], circuit: bool, picture: Path | None) -> "Replay":
    if picture is None:
        return judge()

    from app.recordings.plot import CIRCUIT_PANELS, ROOM_PANELS, Trace, draw

    trace = Trace(CIRCUIT_PANELS if circuit else ROOM_PANELS)
    result = judge(trace.add)
    with drawing_to(picture):
        draw(result, trace, picture)
    typer.echo(f"Drew {picture}", err=True)
    return result
