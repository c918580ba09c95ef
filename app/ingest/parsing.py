"""Reads a message as nodes really write it. One bad value never costs the others."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import msgspec

from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import CONDITIONS, FLAGS, SENSORS, STATUS, Sensor
from app.domain.units import RAW
from app.ingest.calibration import convert
from app.ingest.near_misses import names_an_alarm, sensor_like

MAX_BODY_BYTES = 1024 * 1024
MAX_READINGS = 5000
MAX_PROBLEMS = 10
MAX_UNKNOWN_FIELDS, LONGEST_NAME = 64, 40
"""So many of a message's are checked for near misses, since each new name takes a while."""
YEAR_5000 = 9.5e10
WHOLE_MESSAGE = "message"
"""Stands where a sensor's name would, for what is wrong with the node as a whole."""
STRAY_FIELD = "field"
"""Likewise for an unknown field that may tell of danger. It lasts only as long as the field is sent."""
_FIELDS = {*SENSORS, *STATUS, "time"}

# C's printf writes these, and they are not JSON.
_BARE_NAN = re.compile(rb"(?<=[:,\[])\s*+([-+]?(?:nan|inf|infinity))(?=\s*+[,}\]])", re.IGNORECASE)
_YES = "true on yes y 1 1.0 detected alarm alarming alert active triggered fire smoke"
_NO = "false off no n 0 0.0 clear normal ok safe idle inactive undetected not_detected no_alarm no_smoke"
_ANSWERS = dict.fromkeys(_YES.split(), 1.0) | dict.fromkeys(_NO.split(), 0.0)
_decode = msgspec.json.Decoder(float_hook=float).decode


class UnusableError(ValueError):
    """Nothing in a message can be judged. `unreadable` names what might have told of danger."""

    def __init__(self, cause: str, *unreadable: str, too_large: bool = False) -> None:
        super().__init__(cause)
        self.unreadable, self.too_large = unreadable, too_large


def parse_json(body: bytes) -> Any:
    try:
        return _decode(body)
    except (ValueError, RecursionError) as error:
        mended, count = _BARE_NAN.subn(rb'"\1"', body)
        if count:
            return parse_json(mended)
        raise UnusableError(f"body: Invalid JSON ({error}).", WHOLE_MESSAGE) from None


def parse_body(body: bytes, node: Node) -> tuple[list[Reading], tuple[str, ...]]:
    """Give the usable readings in a body of JSON, and what was wrong with any others.

    >>> parse_body(b'{"temperature": nan, "co": "400"}', Node())
    ([Reading(0.0, co=400.0)], ())
    """
    sent = parse_json(body)
    if type(sent) is dict and sent.keys() <= _FIELDS:
        return [parse_reading(sent, node)], ()
    try:
        readings, problems = (
            ([parse_reading(sent, node)], []) if type(sent) is dict else _parse_array(sent, node)
        )
    except UnusableError as error:
        if not error.too_large and (strays := _stray_fields(sent, node)):
            raise UnusableError(f"{error} {strays[0]}", *error.unreadable, STRAY_FIELD) from None
        raise
    if strays := _stray_fields(sent, node):
        readings[-1].unreadable += (STRAY_FIELD,)
    return readings, (*strays, *problems)[:MAX_PROBLEMS]


def _parse_array(sent: Any, node: Node) -> tuple[list[Reading], list[str]]:
    if type(sent) is not list or not sent:
        raise UnusableError(
            'body: send a reading such as {"smoke": 0.1}, or an array of them.', WHOLE_MESSAGE
        )
    if len(sent) > MAX_READINGS:
        raise UnusableError(f"A request may hold at most {MAX_READINGS:,} readings.", too_large=True)

    readings, problems, unreadable = [], [], set[str]()
    for index, item in enumerate(sent):
        try:
            if type(item) is not dict:
                raise UnusableError('a reading must be an object such as {"smoke": 0.1}.')
            readings.append(parse_reading(item, node))
        except UnusableError as error:
            problems.append(f"Reading {index}: {error}")
            unreadable.update(error.unreadable)
    if not readings:
        raise UnusableError(problems[0], *unreadable)
    readings[-1].unreadable += tuple(unreadable)
    return readings, problems


def _stray_fields(sent: Any, node: Node) -> list[str]:
    """Name the unknown fields of a message that might tell of a danger which no known field covers."""
    fields: dict[str, Any] = {}
    for item in sent if type(sent) is list else [sent]:
        fields |= item if type(item) is dict else {}
    given = set(map(str.lower, fields))
    if node.smoke_is_particles and given & {"smoke", "pm25"}:
        given |= {"smoke", "pm25"}
    problems = []
    for whole in [name for name in fields if name.lower() not in _FIELDS][:MAX_UNKNOWN_FIELDS]:
        name, value = whole[:LONGEST_NAME], fields[whole]
        like = sensor_like(name, node.kind)
        if like and given.isdisjoint((like.name, like.detector)):
            problems.append(f"{name!r} is not a field. Did you mean {like.name!r}?")
        elif names_an_alarm(name) and value and value != "none" and yes_or_no(value) != 0:
            problems.append(f"{name!r} is not a field, and may tell of an alarm.")
    return problems


def parse_reading(sent: Mapping[str, Any], node: Node, may_be_empty: bool = False) -> Reading:
    """Make a reading of named values. One with none is refused, unless it `may_be_empty`: a sign of life."""
    reading, ranges = Reading(), node.plain_ranges
    values, others = reading.values, []
    for name, value in sent.items():
        plain = ranges.get(name)
        if plain and (type(value) is float or type(value) is int) and plain[0] <= value <= plain[1]:
            values[name] = value + 0.0
        elif name == "time":
            reading.stamp = _stamp(value)
        else:
            others.append(name)
    for name in others:
        _parse_field(reading, node, name.lower(), sent[name])
    if values or may_be_empty or not reading.status.keys().isdisjoint(("battery_low", *CONDITIONS)):
        return reading
    if not reading.faults:
        raise UnusableError(f"a reading needs at least one of {', '.join(node.sensors)}.")
    if reading.unreadable == reading.faults:
        wanted = (
            "a number, or null for a failed sensor" if node.sensors[reading.faults[0]].units else "yes or no"
        )
        raise UnusableError(f"{', '.join(reading.faults)}: expected {wanted}.", *reading.faults)
    return reading


def yes_or_no(sent: object) -> float | None:
    """Give 1 for a word that means yes, 0 for one that means no, and None for anything else."""
    return None if sent is None else _ANSWERS.get("_".join(str(sent)[:40].lower().split()))


def _parse_field(reading: Reading, node: Node, name: str, sent: object) -> None:
    if sensor := node.sensors.get(name):
        _parse_sensor(reading, node, sensor, sent)
    elif name == "smoke" and node.smoke_is_particles:
        is_answer = _number(sent) is None and yes_or_no(sent) is not None
        _parse_sensor(reading, node, SENSORS["smoke" if is_answer else "pm25"], sent)
    elif name == "time":
        reading.stamp = _stamp(sent)
    elif name in SENSORS and yes_or_no(sent):
        reading.unreadable += (WHOLE_MESSAGE,)  # A yes from a detector that this kind of node cannot have.
    elif name in CONDITIONS and sent is not None:
        reading.status = {**reading.status, name: float(yes_or_no(sent) != 0)}  # Any code is a yes.
    elif name in STATUS:
        value = yes_or_no(sent) if name in FLAGS else _number(sent)
        if value is not None and 0 <= value <= (100 if name == "battery" else YEAR_5000):
            reading.status = {**reading.status, name: value}


def _parse_sensor(reading: Reading, node: Node, sensor: Sensor, sent: object) -> None:
    name, values = sensor.name, reading.values
    number = _number(sent) if sensor.units else None
    detector = sensor.detector if sensor.units else name
    if number is not None:
        value, share = convert(node, sensor, number)
        if share is not None:
            reading.shares = {**reading.shares, name: share}
            if node.unit_of(sensor) == RAW:
                reading.counts = {**reading.counts, name: min(number, 1e9)}
        if value is not None:
            values[name] = max(value, values.get(name, value))  # It may be there in two spellings.
            return
    elif detector and (said := yes_or_no(sent)) is not None:
        values[detector] = max(said, values.get(detector, 0.0))
        reading.answered += (name,)
        return
    elif sent is not None:
        reading.unreadable += (name,)
    reading.faults += (name,)


def _number(sent: object) -> float | None:
    try:
        return float(str(sent)) if type(sent) in (float, int, str) else None
    except ValueError:
        return None


def _stamp(sent: Any) -> float | None:
    """Read a time in Unix seconds or milliseconds, or ISO 8601. A wrong clock never drops a reading."""
    if (type(sent) is int or type(sent) is float) and abs(sent) < YEAR_5000:
        return float(sent)
    number = _number(sent)
    if number is not None:
        seconds = number / 1000 if number > YEAR_5000 else number
        return seconds if abs(seconds) < YEAR_5000 else None
    try:
        moment = datetime.fromisoformat(sent)
    except (TypeError, ValueError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
