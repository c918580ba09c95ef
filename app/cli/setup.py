"""`hearthwatch setup`."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.environment import read_settings, stop

if TYPE_CHECKING:
    from app.admin.client import Client
    from app.admin.plan import Plan
    from app.settings import Settings

ServerUrl = Annotated[
    str | None,
    typer.Option("--server", metavar="URL", help="The server, if it does not use this data folder."),
]


def _option(panel: str, metavar: str, text: str) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel=panel)


def setup(
    home: Annotated[str | None, _option("Home", "NAME", "A new home, or an existing name or id.")] = None,
    address: Annotated[str | None, _option("Home", "TEXT", "For whoever calls the fire service.")] = None,
    time_zone: Annotated[str | None, _option("Home", "ZONE", "Such as Europe/Berlin.")] = None,
    node: Annotated[str | None, _option("Node", "NAME", "Alarms name it, so use the room's name.")] = None,
    smoke_unit: Annotated[str | None, _option("Node", "UNIT", "%/m, %/ft, dB/m, ug/m3 or raw.")] = None,
    mqtt_format: Annotated[
        str | None, _option("Node", "NAME", "json, esphome, tasmota, zigbee2mqtt.")
    ] = None,
    mqtt_topic: Annotated[str | None, _option("Node", "TOPIC", "Where it publishes.")] = None,
    contact: Annotated[str | None, _option("Contact", "NAME", "Someone to tell.")] = None,
    phone: Annotated[str | None, _option("Contact", "NUMBER", "With + and the country code.")] = None,
    apprise_url: Annotated[str | None, _option("Contact", "URL", "For ntfy, Telegram and the like.")] = None,
    language: Annotated[str | None, _option("Contact", "CODE", "Such as en, de, es, fr or zh.")] = None,
    siren: Annotated[str | None, _option("Siren", "NAME", "Something to sound.")] = None,
    siren_preset: Annotated[str | None, _option("Siren", "NAME", "Such as shelly_gen2 or tasmota.")] = None,
    siren_url: Annotated[str | None, _option("Siren", "URL", "The device's address.")] = None,
    others: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="FIELD=VALUE", help="Any other field of the API: siren.relay=1."),
    ] = None,
    test: Annotated[
        bool, typer.Option("--test", help="Then sound each siren and tell each contact.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the API's answers, for a script.")] = False,
    server_url: ServerUrl = None,
) -> None:
    """Add a home, nodes, contacts and sirens. With no flags, it looks for devices and asks."""
    from app.admin.client import AdminError
    from app.admin.connection import connect
    from app.admin.plan import store
    from app.admin.setup import plan_from_flags
    from app.admin.summary import summary

    flags = {
        "home.name": home,
        "home.address": address,
        "home.time_zone": time_zone,
        "node.name": node,
        "node.units.smoke": smoke_unit,
        "node.mqtt.format": mqtt_format,
        "node.mqtt.topic": mqtt_topic,
        "contact.name": contact,
        "contact.phone": phone,
        "contact.apprise_url": apprise_url,
        "contact.language": language,
        "siren.name": siren,
        "siren.preset": siren_preset,
        "siren.url": siren_url,
    } | dict(other.partition("=")[::2] for other in others or ())
    fields = {name: value for name, value in flags.items() if value is not None}
    settings = read_settings()
    try:
        with connect(settings, server_url) as (client, server):
            homes = client.items("/homes")
        if test and not server:
            stop("--test needs the server to be running. Nothing was stored.")
        plan = (
            plan_from_flags(fields, homes) if fields or test or as_json else _ask(settings, server_url, homes)
        )
        # Found afresh: the server may have been started while the questions were answered.
        with connect(settings, server_url) as (client, server):
            stored = store(plan, client)
            if as_json:
                whole = {"home": stored.home, "sign_in_code": stored.sign_in_code}
                typer.echo(json.dumps(dict(stored.existing + stored.added) | whole))
            elif stored.added or stored.filled_in or not test:
                typer.echo("\n".join(summary(stored, server, settings.lan_url)))
            if test:
                _test(client, stored.home["id"], quiet=as_json)
    except typer.Abort:
        stop("the questions were not finished, so nothing was stored. In a script, use flags: see --help.")
    except (AdminError, OSError) as error:
        stop(f"{error}.")


def _ask(settings: "Settings", server_url: str | None, homes: list[dict[str, Any]]) -> "Plan":
    """Offer the devices that can be found, then ask for the rest."""
    from app.admin.checklist import listing
    from app.admin.connection import connect
    from app.admin.offers import NOWHERE_TO_LOOK, look, make_offers, stored_parts
    from app.admin.questions import ask_for_plan
    from app.devices.discovery import has_somewhere_to_look

    typer.echo("Nothing is stored until the last question. Ctrl-C leaves.\n")
    if not has_somewhere_to_look(settings):
        typer.echo(f"{NOWHERE_TO_LOOK}. Or go on, and describe each device.\n")
        return ask_for_plan(homes, [])
    typer.echo("Looking for devices ...\n")
    devices, problems = look(settings)
    with connect(settings, server_url) as (client, _):
        offers = make_offers(devices, *stored_parts(client))
    if offers or not problems:
        typer.echo("\n".join(listing(offers)))
    for problem in problems:
        typer.secho(problem, fg="red")
    return ask_for_plan(homes, offers)


def _test(client: "Client", home_id: int, quiet: bool) -> None:
    deliveries = client.call("POST", f"/homes/{home_id}/test")["items"]
    for delivery in deliveries:
        typer.echo(f"{delivery['target_name']} ({delivery['channel']}): {delivery['detail']}", err=quiet)
    if not deliveries:
        stop("the home has no siren or contact to test.")
    if any(delivery["status"] not in ("sent", "delivered") for delivery in deliveries):
        stop("the test did not get through everywhere.")
