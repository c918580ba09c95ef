"""The questions that `setup` asks. Each answer is checked as it is given."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

import typer

from app.admin.checklist import ask_which
from app.admin.client import AdminError
from app.admin.connection import find_home
from app.admin.offers import Offer, add_to_plan
from app.admin.plan import Kind, Part, Plan
from app.channels.presets import SETTINGS
from app.devices.source import Format

TOPICS = {
    "esphome": "Its topic_prefix, such as kitchen",
    "tasmota": "Its topic, such as tele/kitchen/SENSOR",
    "zigbee2mqtt": "Its topic, such as zigbee2mqtt/Hall alarm",
    "json": "The topic on which it publishes Hearthwatch's JSON",
}
SIREN_SETTINGS = {
    "url": "Its address, such as http://192.168.1.50",
    "relay": "Which relay, if it has several",
    "entity": "The switch's name, or its entity id in Home Assistant",
    "user": "User",
    "password": "Password",
    "token": "Long-lived access token",
    "topic": "Its command topic",
    "on_payload": "What turns it on, if not ON",
    "off_payload": "What turns it off, if not OFF",
}


def ask_for_plan(homes: list[dict[str, Any]], found: list[Offer]) -> Plan:
    chosen = ask_which(found)
    plan = ask_for_home(homes)
    add_to_plan(plan, chosen)
    _several(plan, "node", "A sensor node's name, such as its room", _node)
    _several(plan, "contact", "Someone to tell, by name", _contact)
    _several(plan, "siren", "A siren's name", _siren)
    if not any(home["id"] == plan.home_id and home["address"] for home in homes):
        _address(plan)
    return plan


def _address(plan: Plan) -> None:
    typer.echo()
    try:
        if _ask(plan.home, "address", "The address, for whoever calls the fire service", "") and plan.home_id:
            plan.lacking["address"] = plan.home.body["address"]
    except typer.Abort as error:
        if not isinstance(error.__context__, EOFError):  # The end of the answers skips it, as Enter does.
            raise
        plan.home.body.pop("address", None)


def ask_for_home(homes: list[dict[str, Any]]) -> Plan:
    if homes:
        typer.echo(f"Name one of these to add to it: {', '.join(home['name'] for home in homes[:20])}")
    home = Part("home")
    while True:
        _ask(home, "name", "The home's name", homes[0]["name"] if len(homes) == 1 else None)
        try:
            return Plan(home, find_home(homes, home.body["name"]))
        except AdminError as error:
            _object(str(error))


def _several(plan: Plan, kind: Kind, question: str, ask_the_rest: Callable[[Part], None]) -> None:
    typer.echo()
    if any(part.kind == kind for part in plan.parts):
        question = f"Another {kind}"
    while _ask(part := Part(kind), "name", question, ""):
        ask_the_rest(part)
        plan.parts.append(part)
        question = f"Another {kind}"


def _node(node: Part) -> None:
    source = _choose("  It reports by", ("http", *(each for each in get_args(Format) if each != "entities")))
    if source != "http":
        node.put("mqtt.format", source)
        _ask(node, "mqtt.topic", f"  {TOPICS.get(source, 'Its topic')}")
    if source == "zigbee2mqtt":
        return
    if source != "tasmota":  # Tasmota names its unit in each message.
        _ask(node, "units.temperature", "  Temperature in C or F", "C")
    _ask(
        node, "units.smoke", "  Smoke in %/m, %/ft, dB/m, ug/m3 (particles) or raw (an MQ-2's counts)", "%/m"
    )
    _ask(node, "units.co", "  CO in ppm or raw (an MQ-7's counts)", "ppm")
    for sensor in ("smoke", "co"):
        if node.body["units"][sensor].lower() == "raw":
            _ask(node, f"calibration.{sensor}.top", f"  The highest count for {sensor}", "4095")
    _ask(node, "warmup_s", "  Seconds that its CO sensor needs to warm up", "0")


def _contact(contact: Part) -> None:
    while True:
        phone = _ask(contact, "phone", "  Phone for texts and calls, such as +1 202 555 0142", "")
        if _ask(contact, "apprise_url", "  Apprise URL, such as ntfys://ntfy.sh/your-topic", "") or phone:
            return
        _object("give a phone, an Apprise URL or both")


def _siren(siren: Part) -> None:
    name = siren.body["name"]
    presets = [preset for preset, takes in SETTINGS.items() if set(takes.needed) <= SIREN_SETTINGS.keys()]
    while True:
        preset: Any = _choose("  Its kind", presets)
        siren.body = {"name": name, "preset": preset}
        needed, optional = SETTINGS[preset]
        for setting in needed + optional:
            _ask(siren, setting, f"  {SIREN_SETTINGS[setting]}", None if setting in needed else "")
        if not (faults := siren.faults()):
            return
        _object("; ".join(faults.values()))


def _ask(part: Part, path: str, question: str, default: str | None = None) -> bool:
    """Ask for one field, and return whether it was answered. A default of "" makes it optional."""
    secret = path in ("password", "token")
    while True:
        answer = typer.prompt(
            question + (" (Enter for none)" if default == "" else ""),
            default=default,
            show_default=bool(default),
            hide_input=secret,
        )
        if default == "" and not answer.strip():
            part.body.pop(path, None)
            return False
        part.put(path, answer if secret else answer.strip())
        if not (fault := part.faults().get(path)):
            return True
        _object(fault)


def _choose(question: str, choices: Sequence[str]) -> str:
    while True:
        answer: str = typer.prompt(f"{question} ({', '.join(choices)})", default=choices[0]).strip().lower()
        if answer in choices:
            return answer
        _object("choose one of those")


def _object(fault: str) -> None:
    typer.secho(f"  Not usable: {fault.rstrip('.')}.", fg="red")
