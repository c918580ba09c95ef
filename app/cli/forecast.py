"""`hearthwatch forecast`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from app.cli.pictures import check_picture, drawing_to


def forecast(
    file: Annotated[
        Path, typer.Argument(readable=False, help="A CSV table: year, any figures, and perhaps region.")
    ],
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The column to forecast.")] = "fires",
    region: Annotated[str | None, typer.Option(help="Answer for this region, not for the total.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
    plot: Annotated[
        Path | None, typer.Option(help="Draw history, fit and forecast to this .png, .svg or .pdf file.")
    ] = None,
) -> None:
    """Forecast next year's fires or losses from a yearly table, and show how well that has worked before."""
    from rich.console import Console

    from ml.datasets.tables import RecordingError
    from ml.forecast import LARGEST_TABLE
    from ml.forecast.outlook import outlook
    from ml.forecast.wording import report

    check_picture(plot, "--plot")
    try:
        with file.open("rb") as table:
            result = outlook(str(file), table.read(LARGEST_TABLE + 1), target, region)
    except (OSError, RecordingError) as error:
        cause = error.cause if isinstance(error, RecordingError) else str(error.strerror).lower()
        typer.echo(f"{file}: {cause}", err=True)
        if as_json:
            typer.echo(json.dumps({"file": str(file), "error": cause}))
        raise typer.Exit(1) from None

    if as_json:
        typer.echo(json.dumps(asdict(result)))
    else:
        Console().print(report(result))
    if plot:
        from ml.forecast.plot import draw

        with drawing_to(plot):
            draw(result, file.name, plot)
        typer.echo(f"Drew {plot}", err=True)
