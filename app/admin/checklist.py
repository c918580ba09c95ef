"""Shows the devices that were found, by room, and asks which to add."""

from collections.abc import Iterator
from itertools import groupby

import typer

from app.admin.offers import Offer

NOTHING_FOUND = (
    "No device was found. Check that Zigbee2MQTT or Home Assistant lists yours, and wake any that sleep."
)
SENSES = {"smoke_detected": "smoke", "carbon_monoxide": "CO", "co": "CO", "pm25": "particles"}


def printable(text: str) -> str:
    """Keep what a device sent from steering the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)


def senses(offer: Offer) -> str:
    return ", ".join(dict.fromkeys(SENSES.get(name, name.replace("_", " ")) for name in offer.device.senses))


def listing(offers: list[Offer]) -> Iterator[str]:
    """Give the lines to print. Those that can be added are numbered from 1."""
    if not offers:
        yield NOTHING_FOUND
    number = 0
    for room, in_room in groupby(offers, lambda offer: (offer.device.room or "No room known").capitalize()):
        yield printable(room)
        for offer in in_room:
            device = offer.device
            number += offer.can_be_added
            tick = f"{number:>3} [x]" if offer.can_be_added else " " * 7
            maker = ", ".join(filter(None, (device.model, f"by {device.origin}")))
            yield printable(f"{tick} {device.name} ({maker})")
            yield printable(f"        {' '.join(_facts(offer))}")


def _facts(offer: Offer) -> Iterator[str]:
    if sensed := senses(offer):
        yield f"Senses {sensed}."
    if offer.stored_node:
        yield f"Already watched, as {offer.stored_node['name']}."
    if offer.device.siren:
        yield f"Already a siren, as {offer.stored_siren['name']}." if offer.stored_siren else "Can sound."
    if offer.obstacle:
        yield f"Add it with `hearthwatch setup` or in /docs: {offer.obstacle.rstrip('.')}."


def ask_which(offers: list[Offer]) -> list[Offer]:
    numbered = {str(n): offer for n, offer in enumerate((o for o in offers if o.can_be_added), start=1)}
    while numbered:
        answer = typer.prompt("\nAdd which? (all, none, or numbers such as 1 3)", default="all")
        match answer.lower().replace(",", " ").split():
            case ["all" | "y" | "yes"]:
                return list(numbered.values())
            case ["none" | "n" | "no"]:
                break
            case [*ticked] if ticked and numbered.keys() >= set(ticked):
                return [offer for number, offer in numbered.items() if number in ticked]
        typer.secho(f"  Not usable: say all, none, or numbers from 1 to {len(numbered)}.", fg="red")
    return []
