"""`hearthwatch model`: learns from false alarms, and changes the running server's model."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.environment import read_settings, stop

if TYPE_CHECKING:
    from app.admin.client import Client

model = typer.Typer(
    help="Learn from a false alarm, use a retrained model, or roll it back.", no_args_is_help=True
)

Server = Annotated[str | None, typer.Option(metavar="URL", help="By default, the one on this data folder.")]
COMPARING_S = 300.0
_WHAT_ELSE = (
    "To stop what still sounds, try --seed {seed}, move the sensor, or set its node's sensitivity to "
    "kitchen. Smoke above {thickest:g} %/m is never taught as harmless."
)


@model.command()
def learn(
    incident: Annotated[str | None, typer.Argument(help="Its id. By default, the latest fire alarm.")] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="If it is unmarked, mark it as a false alarm without asking.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, help="Another seed trains another model.")] = 0,
    server: Server = None,
) -> None:
    """Learn from the false alarms, and use the new model if it stops one and still catches the fires.

    It exits with 1 if nothing changed, or if a model that it trained is not used.
    """
    from app.admin import learning
    from ml.datasets.samples import THICKEST_COOKING

    with _admin(server) as client:
        chosen = learning.find_incident(client, incident) or stop(
            "there has been no fire alarm to learn from"
        )
        question = f"{chosen['id']}, {chosen['opened_at']}: {chosen['reason']}\nWas that a false alarm?"
        if not chosen["marked"] and (yes or typer.confirm(question)):
            chosen = client.call("POST", f"/incidents/{chosen['id']}/mark", {"was": "false_alarm"})
            typer.echo(f"Marked {chosen['id']} as a false alarm.")
        rooms = learning.marked_rooms(client)
        if chosen["marked"] and all(room["incident_id"] != chosen["id"] for room in rooms):
            typer.echo(f"{chosen['id']}: nothing to learn, since none of its readings are stored.")

        sounding = {room["file"] for room in rooms if room["sounds_by"]}
        kinds = sorted({room["model"] for room in rooms if learning.can_be_learned(room)})
        adopted = []
        for kind in kinds:
            if (after := _learn_kind(client, kind, rooms, sounding, seed)) is not None:
                sounding = after
                adopted.append(kind)
    for room in rooms:
        typer.echo(learning.describe(room, room["file"] in sounding))
    if not adopted:
        typer.echo("Nothing was learned, and the model in use is unchanged.")
    if any(learning.can_be_learned(room) and room["file"] in sounding for room in rooms):
        typer.echo(_WHAT_ELSE.format(seed=seed + 1, thickest=THICKEST_COOKING))
    if not adopted or adopted != kinds:
        raise typer.Exit(1)


def _learn_kind(
    client: "Client", kind: str, rooms: list[dict[str, Any]], sounding: set[str], seed: int
) -> set[str] | None:
    """Retrain and adopt a model. Give the recordings that it sounds on, or None if it was not adopted."""
    from app.admin import learning
    from ml.datasets.tables import RecordingError
    from ml.models.protocol import ModelError

    try:
        content = learning.retrain(client, kind, rooms, seed, lambda step: typer.echo(step, err=True))
    except (ModelError, RecordingError) as error:
        stop(str(error))
    comparison = client.upload("/models/compare", content, COMPARING_S)
    after = set(comparison["still_sounding"])
    false_alarms = {room["file"] for room in rooms if room["marked"] == "false_alarm"}
    if comparison["missed"]:
        typer.echo(f"The new {kind} model is {_refusal(comparison)}.")
    elif len(after & false_alarms) >= len(sounding & false_alarms):
        typer.echo(f"The new {kind} model is not used, because it gives no fewer of your false alarms.")
    else:
        client.upload("/models", content, COMPARING_S)
        typer.echo(f"Retrained for these kits, and no others: {', '.join(comparison['changed_kits'])}.")
        # Said at once, since the next kind's training may fail or be interrupted.
        typer.echo(f"The new {kind} model is in use. To undo that: hearthwatch model roll-back {kind}")
        return after
    return None


def _refusal(comparison: dict[str, Any]) -> str:
    return f"refused, because it misses these fires or is late for them: {'; '.join(comparison['missed'])}"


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
            stop(_refusal(comparison))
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
