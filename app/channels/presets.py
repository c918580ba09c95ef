"""The kinds of siren, and the settings that each one takes."""

from typing import Any, Literal, NamedTuple

Preset = Literal[
    "webhook", "shelly_gen1", "shelly_gen2", "tasmota", "esphome", "home_assistant", "mqtt", "http"
]


class Takes(NamedTuple):
    needed: tuple[str, ...]
    optional: tuple[str, ...] = ()


SETTINGS: dict[Preset, Takes] = {
    "webhook": Takes(("url",)),
    "shelly_gen1": Takes(("url",), ("relay", "user", "password")),
    "shelly_gen2": Takes(("url",), ("relay", "password")),
    "tasmota": Takes(("url",), ("relay", "user", "password")),
    "esphome": Takes(("url", "entity"), ("user", "password")),
    "home_assistant": Takes(("url",), ("entity", "token")),
    "mqtt": Takes(("topic",), ("on_payload", "off_payload")),
    "http": Takes(("url", "on", "off"), ("user", "password")),
}
FOR_ANY_PRESET = ("node_id", "repeat_s")


def check_settings(preset: Preset, given: dict[str, Any]) -> None:
    """Raises ValueError, naming the setting, for a siren that could never be switched."""
    needed, optional = SETTINGS[preset]
    for name in needed:
        if name not in given:
            raise ValueError(f"the {preset} preset needs `{name}`")
    for name in given:
        if name not in needed + optional + FOR_ANY_PRESET:
            raise ValueError(f"the {preset} preset takes no `{name}`, only {', '.join(needed + optional)}")
    if "user" in given and "password" not in given:
        raise ValueError("`user` needs a `password`")
    if preset == "tasmota" and given.get("relay") == 0:
        raise ValueError("Tasmota counts its relays from 1, and `relay` 0 would switch them all")
    if preset == "home_assistant":
        wanted = {"url"} if "/api/webhook/" in given["url"] else {"url", "entity", "token"}
        if given.keys() - FOR_ANY_PRESET != wanted:
            raise ValueError(
                "give Home Assistant's address with `entity` and `token`, or a /api/webhook/ address alone"
            )
    if preset == "http" and given["on"] == given["off"]:
        raise ValueError('`on` and `off` must differ: "on" is repeated, so a toggle would silence the siren')
    if preset == "mqtt" and given.get("on_payload", "ON") == given.get("off_payload", "OFF"):
        raise ValueError('the payloads must differ: "on" is repeated, so a toggle would silence the siren')
