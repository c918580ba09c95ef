"""`hearthwatch discover`."""

import json
from typing import Annotated

import typer

from app.cli.environment import read_settings, stop
from app.cli.setup import ServerUrl

FIRST_HOME = "Home"


def discover(
    home: Annotated[
        str | None, typer.Option(metavar="NAME", help="A new home, or an existing name or id.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Add all that are new, without asking.")] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the list for a script. It adds only with --yes.")
    ] = False,
    server_url: ServerUrl = None,
) -> None:
    """Find the alarms, sensors and sirens on the broker and in Home Assistant, and add those you tick."""
    from app.admin.checklist import ask_which, listing
    from app.admin.client import AdminError
    from app.admin.connection import connect
    from app.admin.offers import NOWHERE_TO_LOOK, add_to_plan, look, make_offers, stored_parts
    from app.admin.plan import store
    from app.admin.questions import ask_for_home
    from app.admin.setup import plan_from_flags
    from app.admin.summary import summary
    from app.devices.discovery import has_somewhere_to_look

    settings = read_settings()
    if not has_somewhere_to_look(settings):
        stop(f"{NOWHERE_TO_LOOK}.")
    devices, problems = look(settings)
    stored = None
    try:
        with connect(settings, server_url) as (client, _):
            homes, offers = client.items("/homes"), make_offers(devices, *stored_parts(client))
        if not as_json and (offers or not problems):
            typer.echo("\n".join(listing(offers)))
        for problem in problems:
            typer.secho(problem, fg="red", err=True)

        chosen = [o for o in offers if yes and o.can_be_added] if yes or as_json else ask_which(offers)
        if chosen:
            name = home or (FIRST_HOME if yes and not homes else None)
            if name or yes or len(homes) == 1:
                plan = plan_from_flags({"home.name": name} if name else {}, homes)
            else:
                plan = ask_for_home(homes)
            add_to_plan(plan, chosen)
            with connect(settings, server_url) as (client, server):
                stored = store(plan, client)
                offers = make_offers(devices, *stored_parts(client))
    except typer.Abort:
        stop("the questions were not finished, so nothing was stored. In a script, use --yes or --json.")
    except (AdminError, OSError) as error:
        stop(f"{error}.")

    if as_json:
        added = [{"kind": kind, "id": item["id"]} for kind, item in stored.added] if stored else []
        whole = {"devices": [offer.as_json() for offer in offers], "problems": problems, "added": added}
        typer.echo(json.dumps(whole | {"sign_in_code": stored and stored.sign_in_code}))
    elif stored:
        typer.echo("\n".join(["", *summary(stored, server, settings.lan_url)]))
    elif offers:
        typer.echo("\nNothing was added.")
    raise typer.Exit(1 if problems else 0)
