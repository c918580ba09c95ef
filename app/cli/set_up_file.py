"""`hearthwatch export` and `hearthwatch apply`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from app.cli.environment import read_settings, stop
from app.cli.setup import ServerUrl


def export(server_url: ServerUrl = None) -> None:
    """Print the whole set-up as YAML, with a reference in place of each secret."""
    from app.admin.client import AdminError
    from app.admin.connection import connect
    from app.admin.set_up_file import write

    try:
        with connect(read_settings(), server_url) as (client, _):
            typer.echo(write(client.call("GET", "/set-up")).encode(), nl=False)
    except (AdminError, OSError) as error:
        stop(f"{error}.")


def apply(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="As `export` writes it.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Also remove what the file lacks, with its history.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with the new secrets.")] = False,
    server_url: ServerUrl = None,
) -> None:
    """Bring the set-up to a file, wholly or not at all, and say what changed."""
    from app.admin.applying import apply_file, report
    from app.admin.client import AdminError
    from app.admin.connection import connect

    try:
        with connect(read_settings(), server_url) as (client, _):
            outcome = apply_file(file, client, dry_run, remove)
            lines = [json.dumps(outcome)] if as_json else report(outcome, dry_run)
            typer.echo("\n".join(lines).encode())  # As bytes: no name may stop the tokens being printed.
    except (AdminError, OSError) as error:
        stop(str(error))
