"""Gathers the commands."""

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
from app.cli.setup import setup
from app.cli.train import train

cli = typer.Typer(
    help="Hearthwatch, a self-hosted fire alarm service. It adds to certified smoke alarms.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
cli.command()(serve)
cli.command()(setup)
cli.command()(discover)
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
