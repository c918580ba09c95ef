"""Works out what a Zigbee device's keys mean from its `exposes`, by rules and not by a list of models."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct

from app.domain.sensors import DETECTORS, MEASURED
from app.domain.units import standard_spelling

PUBLISHED, WRITABLE = 1, 2
"""The bits of an expose's `access`."""
PERCENT_LEL = {"%lel": 1.0, "lel": 1.0, "lel%": 1.0, "ppm": 1 / 500}
"""Fuel gas as a share of its lower explosive limit, which for methane is 50,000 ppm."""
LONGEST_KEY = 300

Kind = Literal["detector", "figure", "gas_figure", "flag", "level", "listed"]


class Expose(Struct, frozen=True):
    type: str = ""
    name: str = ""
    property: str = ""
    access: int = PUBLISHED
    unit: str | None = None
    value_on: Any = True
    value_off: Any = False
    values: tuple[Any, ...] = ()
    category: str | None = None
    description: str | None = None


class Definition(Struct):
    vendor: str = ""
    model: str = ""
    description: str = ""
    exposes: list[Expose] = []


class Meaning(Struct, frozen=True):
    """What one key of a message tells of one field of a reading."""

    expose: Expose
    field: str
    kind: Kind
    yes: str = ""
    """For a "listed" flag, the pattern of the words that raise it."""


_HAZARDS = {
    "carbon_monoxide": "co|carbon_?monoxide",
    "smoke_detected": "smoke|fire",
    "heat": "heat",
    "gas": "(?:natural_|combustible_)?gas|methane|ch4|propane|lpg",
}
_STATE = r"(_(sensor|detector|alarm|leak|leakage|state|status|detected|\d))*"
_FIGURE = r"(_(sensor|value|level|density|concentration|ppm|dbm|lel))*"
_BARE_ALARM = r"alarm(_(state|status|\d))?"
_SELF_TEST = r"(.+_)?(self_?)?(test|testing|check|checking)(_(alarm|in_progress|result|state|status))*"
_FLAGS = {
    "battery_low": r"battery_low|low_battery|battery_defect",
    "end_of_life": r"(sensor_)?(end_?of_?life|expired)",
    "tamper": r"tamper(ed|_alarm)?",
    "fault": r"(.+_)?(faults?|trouble|error|malfunction|failure)(_(alarm|state|status|code))?|reliability",
}
_LISTED = (
    (_SELF_TEST, "test", "checking|testing|running"),
    (_SELF_TEST, "fault", "fail"),
    (r".*contamination", "fault", "critical"),
    (r"battery_(state|level|status)", "battery_low", "low|empty|critical"),
)
"""A key's name, the flag that it bears on, and the words that raise that flag."""
_TELLING_WORDS = {"battery_low": "(low|failed)_battery", "end_of_life": "end_of_life", "test": "_test$"}
"""These raise a flag under any key that lists them among its values."""
_FIGURES = {
    "temperature": "temperature",
    "humidity": "humidity",
    "pm25": "pm25",
    "co": f"({_HAZARDS['carbon_monoxide']}){_FIGURE}",
    "smoke": f"smoke{_FIGURE}",
}
_USUAL_UNITS = {"temperature": "C", "humidity": "%", "pm25": "ug/m3", "co": "ppm"}


def word(value: object) -> str:
    """Spell a name or a value in one way.

    >>> word("Check failure"), word("Smoke&CO alarm")
    ('check_failure', 'smoke_co_alarm')
    """
    return _word(str(value)[:LONGEST_KEY])


@lru_cache(maxsize=1024)
def _word(text: str) -> str:
    return "_".join(re.findall("[a-z0-9]+", text.lower()))


def unit_of(text: object) -> str:
    """Spell a unit as the table of sensors does.

    >>> unit_of("%ft OBS"), unit_of("% obs/m"), unit_of("°C"), unit_of("% LEL")
    ('%/ft', '%/m', 'C', '%lel')
    """
    return _unit_of(str(text)[:LONGEST_KEY])


@lru_cache(maxsize=256)
def _unit_of(text: str) -> str:
    unit = text.replace(" ", "").lower()
    per = re.fullmatch(r"%(?:obs)?/?(ft|m)(?:obs)?", unit)
    return f"%/{per[1]}" if per else standard_spelling(unit)


def meanings(definition: Definition) -> tuple[Meaning, ...]:
    """Give the meaning of each key that bears on a room."""
    exposes = [each for each in definition.exposes if each.property and each.access & PUBLISHED]
    names = {each.name for each in exposes}
    found = [meaning for each in exposes for meaning in _meanings_of(each, "smoke_unit" in names)]
    named = {each.field for each in found if each.kind == "detector"}
    described = _hazards_in(definition.description)
    for each in filter(_is_bare_alarm, exposes):
        # It speaks for a hazard that has no key of its own, or else for the device's only one.
        only = described if each.type == "binary" and len({*described, *named}) == 1 else []
        hazards = [hazard for hazard in described if hazard not in named] or only
        found += [Meaning(each, hazard, "detector") for hazard in hazards[:1]]
    return tuple(found)


def guessed_meanings(sent: Mapping[str, Any]) -> Iterator[Meaning]:
    """Apply the same rules to the keys of a message, where no definition describes them."""
    for key, value in sent.items():
        is_number = type(value) in (int, float) and key not in (*DETECTORS, "smoke")
        type_ = "numeric" if is_number or key in (*_USUAL_UNITS, "battery") else "binary"
        if type_ == "binary" and isinstance(value, str) and word(value) not in ("on", "off"):
            type_ = "enum"
        if len(key) <= LONGEST_KEY:
            yield from _guessed(type_, key, "smoke_unit" in sent)


@lru_cache(maxsize=1024)
def _guessed(type_: str, key: str, has_smoke_unit: bool) -> tuple[Meaning, ...]:
    return tuple(_meanings_of(Expose(type_, key, key, unit=_USUAL_UNITS.get(key)), has_smoke_unit))


def _meanings_of(expose: Expose, has_smoke_unit: bool) -> Iterator[Meaning]:
    name, is_setting = word(expose.name), expose.access & WRITABLE or expose.category == "config"
    if expose.type == "binary" and re.fullmatch(_SELF_TEST, name):
        yield Meaning(expose, "test", "flag")
    if expose.type == "enum" and not is_setting:
        for pattern, flag, yes in _LISTED:
            if re.fullmatch(pattern, name):
                yield Meaning(expose, flag, "listed", yes)
        for flag, yes in _TELLING_WORDS.items():
            if any(re.search(yes, word(value)) for value in expose.values):
                yield Meaning(expose, flag, "listed", yes)
    if is_setting and name not in ("smoke", *DETECTORS):
        return
    yield from (Meaning(expose, flag, "flag") for flag, names in _FLAGS.items() if re.fullmatch(names, name))
    if expose.type != "numeric":
        for hazard, names in _HAZARDS.items():
            if re.fullmatch(f"({names}){_STATE}", name):
                yield Meaning(expose, hazard, "detector")
        return
    unit = unit_of(expose.unit)
    for field, names in _FIGURES.items():
        unit_is_sent = field == "smoke" and has_smoke_unit and not expose.unit
        if re.fullmatch(names, name) and (unit in MEASURED[field].units or unit_is_sent):
            yield Meaning(expose, "pm25" if unit == "ug/m3" else field, "figure")
    if re.fullmatch(f"({_HAZARDS['gas']}){_FIGURE}", name) and unit in PERCENT_LEL:
        yield Meaning(expose, "gas", "gas_figure")
    if name == "battery" or (name.endswith("_battery") and unit == "%"):
        yield Meaning(expose, "battery", "level")


def is_only_a_siren(definition: Definition) -> bool:
    """Whether it senses nothing, though it may expose `smoke` as the alarms of its family do."""
    return "siren" in word(definition.description) and not _hazards_in(definition.description)


def _is_bare_alarm(expose: Expose) -> bool:
    """Whether it is an alarm that names no hazard. One that can be set is a siren's switch."""
    is_state = expose.type in ("binary", "enum") and not expose.access & WRITABLE
    return is_state and bool(re.fullmatch(_BARE_ALARM, word(expose.name)))


def _hazards_in(description: str) -> list[str]:
    text = word(description)
    return [hazard for hazard, names in _HAZARDS.items() if re.search(f"(^|_)({names})(_|$)", text)]
