"""`hearthwatch report`."""

import json
from typing import Annotated, Any

import typer

from app.cli.environment import read_settings, stop
from app.cli.setup import ServerUrl


def report(
    since: Annotated[str, typer.Option(metavar="WHEN", help="A date, or a span such as 30d or 1y.")] = "30d",
    until: Annotated[str, typer.Option(metavar="WHEN", help="The same. A date includes that day.")] = "",
    home: Annotated[str | None, typer.Option(metavar="NAME", help="One home, by name or id.")] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for a script.")] = False,
    server_url: ServerUrl = None,
) -> None:
    """Print the logbook: each home's tests, troubles and incidents, in its own time zone."""
    from app.admin.client import AdminError
    from app.admin.connection import connect, find_home
    from app.runtime import logbook_csv

    if as_csv and as_json:
        stop("give --csv or --json, not both.")
    try:
        with connect(read_settings(), server_url) as (client, _):
            homes = client.items("/homes")
            ids = [each["id"] for each in homes] if home is None else [find_home(homes, home)]
            if None in ids:
                stop(f"there is no home called {home!r}.")
            books = [client.call("GET", f"/homes/{i}/logbook", since=since, until=until) for i in ids]
    except (AdminError, OSError) as error:
        stop(f"{error}.")
    if as_csv:
        rows = ({"home": book["home"], **entry} for book in books for entry in book["entries"])
        typer.echo(logbook_csv.as_csv(rows).encode("utf-8-sig"), nl=False)
    elif as_json:
        typer.echo(json.dumps(books))
    else:
        texts = [_in_words(book) for book in books if book["entries"] or len(books) == 1]
        if quiet := len(books) - len(texts):
            texts.append(f"No test, trouble or incident in {quiet} of {len(books)} homes.")
        typer.echo("\n\n".join(texts) or "There is no home yet.")


def _in_words(book: dict[str, Any]) -> str:
    def minute(time: str) -> str:
        return time[:16].replace("T", " ")

    place = ", ".join(filter(None, (book["home"], book["address"])))
    lines = [
        f"{minute(entry['at'])}  {entry['kind']:<8}  {entry['what']}  {entry['result']}".rstrip()
        + (f" ({minute(entry['ended_at'])})" if entry["ended_at"] else "")
        for entry in book["entries"]
    ]
    heading = f"{place}: {minute(book['since'])} to {minute(book['until'])}"
    return "\n".join([heading, *(lines or ["No test, trouble or incident."])])
