"""`hearthwatch doctor`."""

import json
from typing import Annotated

import typer

from app.admin.finding import Finding
from app.cli.environment import read_settings
from app.cli.setup import ServerUrl

COLOURS = {"ok": "green", "warn": "yellow", "FAIL": "red"}
FEW_HOMES = 3


def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Print every finding, for a script.")] = False,
    server_url: ServerUrl = None,
) -> None:
    """Check the installation and say how to mend each fault. It changes nothing and sounds nothing."""
    from app.admin.doctor import examine

    findings = list(examine(read_settings(), server_url))
    failures, warnings = (sum(each.level == level for each in findings) for level in ("FAIL", "warn"))
    if as_json:
        listed = [finding._asdict() for finding in findings]
        typer.echo(json.dumps({"failures": failures, "warnings": warnings, "findings": listed}))
        raise typer.Exit(1 if failures else 0)
    homes = {finding.home_id for finding in findings if finding.home_id}
    if len(homes) > FEW_HOMES:
        findings = [finding for finding in findings if finding.level != "ok" or not finding.home_id]
        if sound := homes - {finding.home_id for finding in findings}:
            findings.append(Finding("ok", "Homes", f"No fault found in {len(sound)} of {len(homes)}."))
    for finding in findings:
        level = typer.style(f"{finding.level:<4}", fg=COLOURS[finding.level], bold=True)
        typer.echo(f"{level}  {finding.subject}: {finding.text}")
        for line in finding.details:
            typer.echo(f"        {line}")
    typer.echo(f"\nFailures: {failures}. Warnings: {warnings}.")
    raise typer.Exit(1 if failures else 0)
