"""Reads the values of a Zigbee device's message by their meanings."""

import re
from collections.abc import Mapping, Sequence
from math import isnan, nan
from typing import Any

from app.devices.formats.zigbee2mqtt_exposes import PERCENT_LEL, Expose, Meaning, unit_of, word
from app.domain.sensors import MEASURED
from app.ingest.parsing import yes_or_no

GAS_ALARM_LEL, LATEST_GAS_ALARM_LEL = 10.0, 20.0
"""For a figure alone, and for one beside the device's own alarm, which EN 50194 has sound by then."""
NOT_UNDERSTOOD = "not understood"

_WEIGHT = {False: 0, NOT_UNDERSTOOD: 1, True: 2}
_SWITCH_WORDS = ("on", "off", "true", "false", "0", "1")
_ALARM = re.compile(r"((smoke|gas|co|heat|fire|warning|critical)_)?(alarm(ed|ing)?|detected)")
_NOTHING_WRONG = re.compile(r"none|good|no_.+")
_NO_ANSWER = re.compile(r"detecting|checking|(self_?)?test(ing)?|silenced?|muted?|preheat(ing)?")


def read(sent: Mapping[str, Any], meanings: Sequence[Meaning]) -> tuple[dict[str, Any], dict[str, str]]:
    """Give a reading's fields, and the units of its figures. Where keys disagree, the gravest counts."""
    fields: dict[str, Any] = {}
    units: dict[str, str] = {}
    has_gas_alarm = any(each.field == "gas" and each.kind == "detector" for each in meanings)
    for meaning in meanings:
        field, expose = meaning.field, meaning.expose
        value = sent.get(expose.property)
        if value is None:  # The device has not said yet.
            continue
        if meaning.kind == "level":
            fields[field] = value
        elif meaning.kind == "figure":
            unit = unit_of(expose.unit or sent.get("smoke_unit"))
            if field in fields and _number(value) < _number(fields[field]):
                continue
            if unit in MEASURED[field].units:
                fields[field], units[field] = value, unit
            else:  # Nothing is nothing in any unit.
                fields[field] = 0 if _number(value) == 0 else NOT_UNDERSTOOD
        elif (answer := _answer(meaning, value, has_gas_alarm)) is not None:
            fields[field] = max(answer, fields.get(field, False), key=_WEIGHT.__getitem__)
    return fields, units


def _answer(meaning: Meaning, value: object, has_gas_alarm: bool) -> bool | str | None:
    if meaning.kind == "listed":
        return bool(re.search(meaning.yes, word(value)))
    if meaning.kind == "gas_figure":
        level = _number(value) * PERCENT_LEL[unit_of(meaning.expose.unit)]
        if has_gas_alarm:
            return level >= LATEST_GAS_ALARM_LEL or None
        return NOT_UNDERSTOOD if isnan(level) else level >= GAS_ALARM_LEL
    said = _yes_or_no(meaning.expose, value)
    if said is not None:
        return said
    if meaning.kind == "flag":  # A fault's code or name is a yes. What is not surely a test is none.
        return meaning.field != "test" and word(value) not in ("", "expires_soon")
    return None if _NO_ANSWER.fullmatch(word(value)) else NOT_UNDERSTOOD


def _yes_or_no(expose: Expose, value: object) -> bool | None:
    """A word with a meaning of its own keeps it. Otherwise `value_on` and `value_off` decide."""
    text, usual = word(value), yes_or_no(value)
    if _ALARM.fullmatch(text) or _NOTHING_WRONG.fullmatch(text):
        return not _NOTHING_WRONG.fullmatch(text)
    if expose.type == "binary" and (usual is None or text in _SWITCH_WORDS):
        for declared, answer in (expose.value_on, True), (expose.value_off, False):
            if text == word(declared) or (usual is not None and usual == yes_or_no(declared)):
                return answer
    return None if usual is None else bool(usual)


def _number(value: object) -> float:
    try:
        return value if type(value) is float else float(str(value))
    except ValueError:
        return nan
