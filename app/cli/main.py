"""Gathers the commands."""

import gc
from typing import Annotated

import typer

from app.cli.backup import backup, restore
from app.cli.demo import demo
from app.cli.discover import discover
from app.cli.doctor import doctor
from app.cli.evaluate import evaluate
from app.cli.forecast import forecast
from app.cli.model import model
from app.cli.replay import replay
from app.cli.report import report
from app.cli.serve import serve
from app.cli.set_up_file import apply, export
from app.cli.setup import setup
from app.cli.status import status
from app.cli.train import train

cli = typer.Typer(
    help="Hearthwatch, a self-hosted fire alarm service. It adds to certified smoke alarms.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"hearthwatch {version('hearthwatch')}")
        raise typer.Exit


@cli.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    gc.set_threshold(7000, 5, 10)  # At the default of 700, each batch of requests or of rows sets it off.


cli.command()(serve)
cli.command()(setup)
cli.command()(discover)
cli.command()(export)
cli.command()(apply)
cli.command()(status)
cli.command()(doctor)
cli.command()(report)
cli.command()(demo)
cli.command()(replay)
cli.command()(train)
cli.command()(evaluate)
cli.command()(forecast)
cli.add_typer(model, name="model")
cli.command()(backup)
cli.command()(restore)
