"""`hearthwatch doctor`."""

import typer

from app.cli.environment import read_settings
from app.cli.setup import ServerUrl

COLOURS = {"ok": "green", "warn": "yellow", "FAIL": "red"}


def doctor(server_url: ServerUrl = None) -> None:
    """Check the installation and say how to mend each fault. It changes nothing and sounds nothing."""
    from app.admin.doctor import examine

    failures = warnings = 0
    for finding in examine(read_settings(), server_url):
        level = typer.style(f"{finding.level:<4}", fg=COLOURS[finding.level], bold=True)
        typer.echo(f"{level}  {finding.subject}: {finding.text}")
        for line in finding.details:
            typer.echo(f"        {line}")
        failures += finding.level == "FAIL"
        warnings += finding.level == "warn"
    typer.echo(f"\nFailures: {failures}. Warnings: {warnings}.")
    raise typer.Exit(1 if failures else 0)
