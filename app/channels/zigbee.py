"""Works out from a Zigbee2MQTT definition how to sound a device and how to stop it."""

import json
import re
from typing import Any

from app.domain.delivery import REPEAT_SIRENS_S, SOUND_FOR_S

Expose = dict[str, Any]
Payload = dict[str, Any]

SETTABLE = 2
UNKNOWN_DURATION_S = 10
"""Assumed of a siren whose duration cannot be set. It is Zigbee2MQTT's default."""
SECONDS_IN = {"min": 60, "minutes": 60, "ms": 0.001}

_SWITCH = re.compile(r"(alarm|siren|buzzer)(_state|_on|_switch|_for_automation_only)?")
_DURATION = re.compile(r"((alarm|siren|max)_)?duration|(alarm|siren)_(time|period)")
_VOLUME = re.compile(r"((alarm|siren)_)?volume(_level)?")
_MODE = re.compile(r"((alarm|siren)_)?(mode|type)")
_MELODY = re.compile(r"((alarm|siren)_)?(melody|ringtone|sound_type)")
_DETECTOR = re.compile(r"smoke|gas|carbon_monoxide|co|heat")

# Patterns for a choice among an enum's values, the best first.
_SOUNDING = ("sound.*light|siren.*light", "emergency", "fire|smoke", "sound|siren", "^(alarm|on|start)$")
_QUIET = ("^(stop|off|normal|no_alarm|none)$", "^(mute|disable)")
_LOUDEST = ("max|very_high", "high|loud")
_ALARMING = ("fire|smoke", "emergency", "alarm_?[0-9]|siren")


def zigbee_siren(definition: dict[str, Any], topic: str) -> dict[str, Any] | None:
    """Give the settings of a siren for the device that reports on `topic`, or None if it has none."""
    exposes = definition.get("exposes") or []
    settable = _settable(exposes)
    orders = _timed_orders(settable) or _switch_orders(definition, settable)
    if orders is None:
        return None
    on, off = orders
    settings = _choices(settable)
    durations = [each for name, each in settable.items() if _DURATION.fullmatch(name)]
    durations = [each for each in durations if each.get("type") == "numeric"]
    settings |= {each["property"]: _duration(each) for each in durations}
    inside = (_settable(settable[name].get("features", [])) for name in on if name in settable)
    durations += [features["duration"] for features in inside if "duration" in features]
    lasts = min((_duration(each) * _seconds_in(each) for each in durations), default=UNKNOWN_DURATION_S)
    siren: dict[str, Any] = {
        "preset": "mqtt",
        "topic": f"{topic}/set",
        # Zigbee2MQTT takes the keys in turn, so the settings go before the order that uses them.
        "on_payload": json.dumps({name: value for name, value in settings.items() if name not in on} | on),
        "off_payload": json.dumps(off),
    }
    if lasts < 2 * REPEAT_SIRENS_S:
        siren["repeat_s"] = max(1, lasts / 2)
    return siren


def _settable(exposes: list[Expose]) -> dict[str, Expose]:
    """Index what can be set by its property. The features of a switch stand on their own."""
    flat = (
        part
        for each in exposes
        for part in (each.get("features", []) if each.get("type") == "switch" else [each])
    )
    return {
        each["property"]: each for each in flat if "property" in each and each.get("access", 0) & SETTABLE
    }


def _timed_orders(settable: dict[str, Expose]) -> tuple[Payload, Payload] | None:
    """Give the orders of a siren that is told each time for how long to sound."""
    if "warning" in settable and (features := _settable(settable["warning"].get("features", []))):
        duration = features.get("duration", {})
        on: Payload = {"duration": _duration(duration)}
        # Left out, the strobe and level are on by default, and some sirens take that as a new warning.
        off: Payload = {"mode": "stop", "duration": duration.get("value_min", 0)}
        if mode := _pick(features.get("mode"), (*_SOUNDING, "burglar")):
            on["mode"] = mode
        if level := _pick(features.get("level"), _LOUDEST):
            on["level"], off["level"] = level, features["level"]["values"][0]
        if strobe := features.get("strobe"):
            on["strobe"], off["strobe"] = strobe["value_on"], strobe["value_off"]
        return {"warning": on}, {"warning": off}
    if duration := _settable(settable.get("trigger_siren", {}).get("features", [])).get("duration", {}):
        unmute = {"state": settable["state"]["value_on"]} if "state" in settable else {}
        return unmute | {"trigger_siren": {"duration": _duration(duration)}}, {
            "trigger_siren": {"duration": 0}
        }
    return None


def _switch_orders(definition: dict[str, Any], settable: dict[str, Expose]) -> tuple[Payload, Payload] | None:
    """Give the orders of a siren that is switched, and sounds as its settings say."""
    if {"trigger_alarm", "stop_alarm"} <= settable.keys():
        start, stop = ({name: settable[name]["values"][0]} for name in ("trigger_alarm", "stop_alarm"))
        return start, stop
    is_named_siren = "siren" in (definition.get("description") or "").lower()
    is_detector = any(
        _DETECTOR.fullmatch(each.get("property", "")) for each in definition.get("exposes") or []
    )
    # On a detector, a switch called `alarm` may arm it, so that our "off" would disable it.
    takes_switch = not is_detector and (is_named_siren or any(map(_VOLUME.fullmatch, settable)))
    names = [*filter(_SWITCH.fullmatch, settable), *(["state"] if is_named_siren else [])]
    for name in sorted(names, key=lambda name: name.endswith("_switch") + 2 * (name == "state")):
        each = settable.get(name, {})
        if each.get("type") == "binary" and takes_switch:
            return {name: each["value_on"]}, {name: each["value_off"]}
        if (on := _pick(each, _SOUNDING)) and (off := _pick(each, _QUIET)):
            return {name: on}, {name: off}
    return None


def _choices(settable: dict[str, Expose]) -> Payload:
    """Choose the settings that make it sound at once, at its loudest, and like an alarm."""
    chosen: Payload = {}
    for name, each in settable.items():
        if _VOLUME.fullmatch(name):
            chosen[name] = _pick(each, _LOUDEST) or each.get("value_max")
        elif _MODE.fullmatch(name):
            chosen[name] = _pick(each, _SOUNDING)
        elif _MELODY.fullmatch(name):
            chosen[name] = _pick(each, _ALARMING)
        elif name == "alarm_sound_enable":
            chosen[name] = each.get("value_on")
        elif name == "siren_delay":
            chosen[name] = each.get("value_min")
    return {name: value for name, value in chosen.items() if value is not None}


def _pick(enum: Expose | None, patterns: tuple[str, ...]) -> Any:
    values = (enum or {}).get("values", [])
    return next(
        (v for pattern in patterns for v in values if re.search(pattern, str(v), re.IGNORECASE)), None
    )


def _duration(numeric: Expose) -> float:
    """Give how long to ask for, in the device's unit and range. A round of a tune counts as a second."""
    wanted: float = max(round(SOUND_FOR_S / _seconds_in(numeric)), numeric.get("value_min", 0))
    return min(wanted, float("inf") if numeric.get("value_max") is None else numeric["value_max"])


def _seconds_in(numeric: Expose) -> float:
    return SECONDS_IN.get(numeric.get("unit", "s"), 1)
