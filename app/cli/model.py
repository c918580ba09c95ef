"""`hearthwatch model`: takes a retrained model into use on the running server, and out again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.environment import read_settings, stop

if TYPE_CHECKING:
    from app.admin.client import Client

model = typer.Typer(help="Take a retrained model into use, or roll it back.", no_args_is_help=True)

Server = Annotated[str | None, typer.Option(metavar="URL", help="By default, the one on this data folder.")]
COMPARING_S = 300.0


@model.command()
def use(
    file: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="What `hearthwatch train` wrote.")
    ],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    server: Server = None,
) -> None:
    """Compare it with the model in use and, unless it misses a fire, put it in its place."""
    content = file.read_bytes()
    with _admin(server) as client:
        comparison = client.upload("/models/compare", content, COMPARING_S)
        _show(comparison)
        if comparison["missed"]:
            stop(f"refused, because it misses these fires: {', '.join(comparison['missed'])}")
        if not yes:
            typer.confirm(f"Use it for every {comparison['kind']} node?", abort=True)
        client.upload("/models", content, COMPARING_S)
    typer.echo(f"It is in use. To undo that: hearthwatch model roll-back {comparison['kind']}")


@model.command()
def roll_back(
    kind: Annotated[str, typer.Argument(help="bp, enn or fusion.")] = "bp", server: Server = None
) -> None:
    """Go back to the retrained model before this one, or else to the shipped one."""
    with _admin(server) as client:
        client.call("POST", "/models/roll-back", kind=kind)
        now = next(
            (each for each in client.items("/models") if each["in_use"] and each["kind"] == kind), None
        )
    typer.echo(
        f"The {kind} model of {now['adopted_at']} is in use."
        if now
        else f"The shipped {kind} model is in use."
    )


@contextmanager
def _admin(server: str | None) -> Iterator["Client"]:
    from app.admin.client import AdminError, Client, admin_token, find_server

    settings = read_settings()
    try:
        found = find_server(settings, server) or stop(
            "the server is not running; start it with `hearthwatch serve`"
        )
        yield Client(found.url, admin_token(settings))
    except AdminError as error:
        stop(str(error))


def _show(comparison: dict[str, Any]) -> None:
    import msgspec
    from rich.console import Console

    from app.recordings.scores import Score
    from app.studies.tables import score_table

    titles = {"shipped_recordings": "NIST's room tests", "marked_incidents": "Your marked incidents"}
    for part, title in titles.items():
        scores = msgspec.convert(comparison[part], dict[str, Score])
        if scores["new"].fires or scores["new"].harmless:
            Console().print(score_table(f"{title} (which it may have been trained on)", scores))
