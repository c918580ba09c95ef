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
from app.ingest.near_misses import LONGEST_NAME, names_an_alarm, sensor_like

MAX_BODY_BYTES = 1024 * 1024
MAX_READINGS = 5000
MAX_PROBLEMS = 10
MAX_UNKNOWN_FIELDS = 64
"""So many are checked for near misses, in a message's last reading. Each new name takes a while."""
YEAR_5000 = 9.5e10
WHOLE_MESSAGE = "message"
"""Stands where a sensor's name would, for what is wrong with the node as a whole."""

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
    if type(sent) is dict:
        reading = parse_reading(sent, node)
        return [reading], reading.problems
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
            readings.append(parse_reading(item, node, is_last=item is sent[-1]))
        except UnusableError as error:
            problems.append(f"Reading {index}: {error}")
            unreadable.update(error.unreadable)
    if not readings:
        raise UnusableError(problems[0], *unreadable)
    readings[-1].unreadable += tuple(unreadable)
    return readings, (*readings[-1].problems, *problems)[:MAX_PROBLEMS]


def parse_reading(
    sent: Mapping[str, Any], node: Node, may_be_empty: bool = False, is_last: bool = True
) -> Reading:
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
    if others:
        unknown = [name for name in others if not _parse_field(reading, node, name.lower(), sent[name])]
        for name in unknown[:MAX_UNKNOWN_FIELDS] if is_last else SENSORS.keys() & unknown:
            _doubt_unknown(reading, node, name[:LONGEST_NAME], sent[name])
    if values or may_be_empty or not reading.status.keys().isdisjoint(("battery_low", *CONDITIONS)):
        return reading
    if not reading.faults:
        raise UnusableError(
            f"a reading needs at least one of {', '.join(node.sensors)}.", *reading.unreadable
        )
    if reading.unreadable == reading.faults:
        wanted = (
            "a number, or null for a failed sensor" if node.sensors[reading.faults[0]].units else "yes or no"
        )
        raise UnusableError(f"{', '.join(reading.faults)}: expected {wanted}.", *reading.faults)
    return reading


def yes_or_no(sent: object) -> float | None:
    """Give 1 for a word that means yes, 0 for one that means no, and None for anything else."""
    return None if sent is None else _ANSWERS.get("_".join(str(sent)[:40].lower().split()))


def _parse_field(reading: Reading, node: Node, name: str, sent: object) -> bool:
    """Take in one field, and say whether it is known."""
    if sensor := node.sensors.get(name):
        _parse_sensor(reading, node, sensor, sent)
    elif name == "smoke" and node.smoke_is_particles:
        is_answer = _number(sent) is None and yes_or_no(sent) is not None
        _parse_sensor(reading, node, SENSORS["smoke" if is_answer else "pm25"], sent)
    elif name == "time":
        reading.stamp = _stamp(sent)
    elif name in CONDITIONS and sent is not None:
        reading.status = {**reading.status, name: float(yes_or_no(sent) != 0)}  # Any code is a yes.
    elif name in STATUS:
        value = yes_or_no(sent) if name in FLAGS else _number(sent)
        if value is not None and 0 <= value <= (100 if name == "battery" else YEAR_5000):
            reading.status = {**reading.status, name: value}
    else:
        return name in CONDITIONS
    return True


def _doubt_unknown(reading: Reading, node: Node, name: str, sent: object) -> None:
    """Take an unknown field as not understood if it might tell of a danger that no known field covers."""
    if name.lower() not in SENSORS and (like := sensor_like(name, node.kind)):
        meant = "pm25" if like.name == "smoke" and node.smoke_is_particles else like.name
        if reading.values.keys().isdisjoint((meant, like.detector)) and meant not in reading.unreadable:
            reading.unreadable += (meant,)
            reading.problems += (f"{name!r} is not a field. Did you mean {like.name!r}?",)
            return
    is_new = WHOLE_MESSAGE not in reading.unreadable
    if is_new and yes_or_no(sent) and (name.lower() in SENSORS or names_an_alarm(name)):
        reading.unreadable += (WHOLE_MESSAGE,)
        reading.problems += (f"{name!r} says yes, but is not a field of this node.",)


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
