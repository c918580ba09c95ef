"""`hearthwatch status`."""

import json
import math
from typing import Annotated

import typer

from app.cli.environment import read_settings, stop
from app.cli.setup import ServerUrl

COLOURS = {"alarm": "red", "warning": "yellow", "unsure": "yellow", "clear": "green"}
NEEDS_ATTENTION, IN_ALARM = 3, 4


def status(
    as_json: Annotated[bool, typer.Option("--json", help="Print the API's answer, for a script.")] = False,
    server_url: ServerUrl = None,
) -> None:
    """Show every home, worst first. Exits with 4 in an alarm, and with 3 if a home needs attention."""
    from app.admin.client import AdminError, Client, admin_token, find_server

    settings = read_settings()
    try:
        if not (server := find_server(settings, server_url)):
            stop(
                "the server is not running, so nothing is watched. Start it: hearthwatch serve --host 0.0.0.0"
            )
        homes = Client(server.url, admin_token(settings)).call("GET", "/status")
    except (AdminError, OSError) as error:
        stop(f"{error}.")
    if as_json:
        typer.echo(json.dumps({"homes": homes}))
    elif not homes:
        typer.echo("There is no home yet. Run `hearthwatch setup`.")
    for home in () if as_json else homes:
        state = typer.style(f"{home['state']:<7}", fg=COLOURS[home["state"]], bold=True)
        typer.echo(f"{state}  {home['name']}: {home['headline']}")
        for note in (
            *(
                f"{room['name']} is snoozed for {math.ceil(room['remaining_s'] / 60)} min."
                for room in home["snoozed"]
            ),
            *(f"{name} waits for a reset." for name in home["awaiting_reset"]),
            *home["problems"],
        ):
            typer.echo(f"           {note}")
    if any(home["state"] == "alarm" for home in homes):
        raise typer.Exit(IN_ALARM)
    if not homes or any(home["state"] != "clear" or home["awaiting_reset"] for home in homes):
        raise typer.Exit(NEEDS_ATTENTION)
