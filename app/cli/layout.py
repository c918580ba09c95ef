"""The options with which `replay`, `train` and `evaluate` are told how to read a log."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from app.recordings.layout import Layout

Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="SENSOR=HEADING", help="Which column is which, such as smoke=field2."),
]
Units = Annotated[
    list[str] | None,
    typer.Option("--unit", metavar="SENSOR=UNIT", help="A column's unit, such as temperature=F or co=raw."),
]
Calibrations = Annotated[
    list[str] | None,
    typer.Option(
        "--calibration", metavar="SENSOR.FIELD=N", help="A node's zero, scale or top, such as co.top=4095."
    ),
]


def layout_of(*options: list[str] | None, has_logs: bool = True) -> "Layout":
    """Read `--column`, `--unit` and `--calibration`, in that order."""
    from app.recordings.layout import Layout

    if any(options) and not has_logs:
        raise typer.BadParameter("--column, --unit and --calibration need --recordings or --circuit")
    try:
        return Layout().amended(*(each or () for each in options))
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
