"""Reads a message of any shape, by rules that say where each value is and what it means."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import ALL_ONES, SENSORS
from app.ingest.parsing import (
    MAX_PROBLEMS,
    MAX_READINGS,
    WHOLE_MESSAGE,
    UnusableError,
    parse_body,
    parse_json,
    parse_reading,
    yes_or_no,
)

ABSENT = object()
NOT_UNDERSTOOD = "?"
ANY_OTHER = "*"
"""In `yes` or `no`, it stands for every value that is not listed."""
_VALUE_KEYS = ("value", "v", "vb", "vs", "val", "state")
"""Where a name/value pair holds its value. The short ones are SenML's."""


class Rule(Struct, frozen=True):
    """Where one field of a reading is in a message."""

    field: str
    path: str = ""
    """Empty for the whole message."""
    unit: str | None = None
    scale: float | None = None
    yes: Sequence[object] | None = None
    no: Sequence[object] | None = None
    required: bool = False
    """A message that has other values but not this one shows that its sensor has come loose."""


_CLIMATE = ("BME280_", "SHT3X_", "HTU21D_", "", "DS18B20_", "BMP280_", "BMP_", "SCD30_")
SENSOR_COMMUNITY = (
    *(Rule("pm25", f"sensordatavalues.{chip}_P2") for chip in ("SDS", "PMS", "SPS30", "HPM", "NPM", "IPS")),
    *(Rule("temperature", f"sensordatavalues.{chip}temperature", "C") for chip in _CLIMATE),
    *(Rule("humidity", f"sensordatavalues.{chip}humidity") for chip in _CLIMATE),
)
AIRGRADIENT = (Rule("pm25", "pm02"), Rule("temperature", "atmp", "C"), Rule("humidity", "rhum"))


def parse_message(body: bytes, node: Node) -> tuple[list[Reading], tuple[str, ...]]:
    """Read a body by the node's mapping, or else as our own JSON or that of a known sender.

    >>> parse_message(b'{"pm02": 7, "rco2": 447}', Node())
    ([Reading(0.0, pm25=7.0)], ())
    """
    if node.mapping:
        return parse_mapped(body, rules_of(node), node)
    try:
        return parse_body(body, node)
    except UnusableError as error:
        is_foreign = not error.unreadable and node.kind == "room" and body.lstrip().startswith(b"{")
        if is_foreign and (reading := apply(SENSOR_COMMUNITY + AIRGRADIENT, parse_json(body), node)):
            return [reading], ()
        raise


def parse_mapped(body: bytes, rules: Sequence[Rule], node: Node) -> tuple[list[Reading], tuple[str, ...]]:
    """Read one message, or an array of them. Also gives what was wrong with any that are left out."""
    sent = decode(body, rules)
    if reading := apply(rules, sent, node):
        return [reading], ()
    items = sent if type(sent) is list else []
    if len(items) > MAX_READINGS:
        raise UnusableError(f"A request may hold at most {MAX_READINGS:,} readings.", too_large=True)
    found = [apply(rules, item, node) for item in items]
    if not any(found):
        raise unknown_keys(sent)
    problems = [f"Reading {i}: it has none of the mapping's paths." for i, one in enumerate(found) if not one]
    return [*filter(None, found)], tuple(problems[:MAX_PROBLEMS])


def rules_of(node: Node) -> list[Rule]:
    return [Rule(name, **own) for name, own in (node.mapping or {}).items()]


def decode(body: bytes, rules: Iterable[Rule]) -> Any:
    """Parse JSON. A bare word such as `ON` is given as text, if a rule reads the whole message."""
    try:
        sent = parse_json(body)
    except UnusableError:
        if all(rule.path for rule in rules):
            raise
        sent = body.decode(errors="replace").strip()
    return None if sent == "None" else sent


def apply(rules: Iterable[Rule], sent: Any, node: Node) -> Reading | None:
    """Make a reading, or None if the message has none of the paths.

    Of several rules for a field, the first that finds a value counts, unless a later one says yes.
    """
    fields: dict[str, Any] = {}
    loose: dict[str, None] = {}
    units = {}
    for rule in rules:
        value = find(sent, rule.path)
        if value is ABSENT:
            loose |= {rule.field: None} if rule.required else {}
            continue
        value = _meaning(rule, value)
        if fields.get(rule.field) is None or value is True:
            fields[rule.field] = value
            if rule.unit and rule.unit != node.unit_of(sensor := SENSORS[rule.field]):
                units["temperature" if sensor.unit == "C" else sensor.name] = rule.unit
    if not fields:
        return None
    return parse_reading(loose | fields, replace(node, units=node.units | units) if units else node, True)


def find(sent: Any, path: str) -> Any:
    """Follow a path of keys, positions in an array and names in a list of pairs. A key may hold dots.

    >>> find({"PMS": {"PM2.5": [7, 8]}}, "PMS.PM2.5.1"), find([{"n": "co", "v": 3}], "co")
    (8, 3)
    """
    if not path:
        return sent
    steps = path.split(".")
    for count in range(len(steps), 0, -1):
        rest = ".".join(steps[count:])
        child = _child(sent, ".".join(steps[:count]), is_last=not rest)
        if child is not ABSENT:
            return find(child, rest)
    return ABSENT


def unknown_keys(sent: Any, advice: str = "Name one in the node's `mapping`.") -> UnusableError:
    if not isinstance(sent, dict | list):
        return UnusableError("It is not a JSON object.", WHOLE_MESSAGE)
    offered = ", ".join(islice(_paths(sent), 20))[:300]
    return UnusableError(f"None of its keys is known ({offered!r}). {advice}")


def _child(sent: Any, key: str, is_last: bool) -> Any:
    if type(sent) is dict:
        return sent.get(key, ABSENT)
    if type(sent) is not list:
        return ABSENT
    if key.isdecimal() and int(key) < len(sent):
        return sent[int(key)]
    for pair in reversed(sent):  # A name that is there twice was last measured last.
        if type(pair) is dict and any(v == key and k not in _VALUE_KEYS for k, v in pair.items()):
            return next((pair[k] for k in _VALUE_KEYS if k in pair), pair) if is_last else pair
        if type(pair) is list and len(pair) == 2 and pair[0] == key:
            return pair[1]
    return ABSENT


def _meaning(rule: Rule, value: Any) -> Any:
    """Give a yes, a no or a scaled figure. Of an array of channels, the worst counts."""
    if type(value) is list and value and not any(type(each) is list for each in value):
        return max((_meaning(rule, each) for each in value), key=lambda each: _gravity(rule, each))
    if value is None:
        return None
    if rule.yes is not None or rule.no is not None:
        for answer, words in ((True, rule.yes), (False, rule.no)):
            if words is not None and _word(value) in map(_word, words):
                return answer
        if ANY_OTHER in (*(rule.yes or ()), *(rule.no or ())) and type(value) not in (dict, list):
            return ANY_OTHER in (rule.yes or ())
        usual = yes_or_no(value)  # It stands in for a list that is left out.
        unlisted = usual is not None and (rule.yes if usual else rule.no) is None
        return bool(usual) if unlisted else NOT_UNDERSTOOD
    number = _number(value)
    if rule.scale and number is not None and number not in ALL_ONES:
        return round(number * rule.scale, 6)
    return value


def _gravity(rule: Rule, value: Any) -> tuple[int, float]:
    """Rank a channel: a yes or a figure, then what is not understood, then a no or a failure."""
    number = _number(value)
    if number is not None and number == number:
        return 2, abs(number) if rule.field in SENSORS and SENSORS[rule.field].signless else number
    said = yes_or_no(value)
    return (2, 1) if said else (int(said is None and value is not None), 0)


def _word(value: object) -> object:
    """Make `2`, `2.0` and `"2"` the same, and likewise `true` and `"True"`."""
    number = _number(value)
    return str(value).strip().casefold() if number is None else number


def _number(value: object) -> float | None:
    try:
        return float(str(value)) if type(value) in (float, int, str) else None
    except ValueError:
        return None


def _paths(sent: Mapping[str, Any] | list[Any], depth: int = 3) -> Iterator[str]:
    for key, value in sent.items() if isinstance(sent, Mapping) else enumerate(sent):
        if depth and value and isinstance(value, dict | list):
            yield from (f"{key}.{rest}" for rest in _paths(value, depth - 1))
        else:
            yield str(key)
