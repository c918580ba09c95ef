"""Which Home Assistant service switches each kind of entity, and which states confirm it."""

from typing import NamedTuple


class Services(NamedTuple):
    on: str
    off: str
    on_states: tuple[str, ...]
    off_state: str


SWITCH = Services("homeassistant.turn_on", "homeassistant.turn_off", ("on",), "off")
NOT_SWITCHES = {
    "valve": Services("valve.open_valve", "valve.close_valve", ("open",), "closed"),
    "cover": Services("cover.open_cover", "cover.close_cover", ("open",), "closed"),
    "lock": Services("lock.unlock", "lock.lock", ("unlocked", "open"), "locked"),
}
MOVING_STATES = ("opening", "closing", "locking", "unlocking")


def domain(entity: str | None) -> str:
    return (entity or "").partition(".")[0].lower()
