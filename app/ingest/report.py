"""Reads a request's body as nodes really write it."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Annotated, Any

from msgspec import Struct
from pydantic import (
    AliasChoices,
    Field,
    StrictBool,
    StrictFloat,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
)
from typing_extensions import TypedDict

from app.detect.coarse import Signs
from app.ingest.coarse import calibrate
from app.ingest.sensors import DETECTORS, METERS, SENSORS, Calibration, Meter, usable

MAX_BODY_BYTES = 1024 * 1024
MAX_READINGS = 5000
MAX_PROBLEMS = 10
YEAR_5000 = 9.5e10
WHOLE_MESSAGE = ("message",)

_IN_TURN = Field(union_mode="left_to_right")

# Whatever is not a number is let through as it is: one bad value must not cost the others.
Number = Annotated[
    StrictFloat | StrictBool | float | Any,
    _IN_TURN,
    WithJsonSchema({"type": ["number", "string", "boolean", "null"]}),
]


def _field(name: str, description: str) -> Any:
    return Field(validation_alias=AliasChoices(name, name.upper(), name.title()), description=description)


class SentReading(TypedDict, total=False):
    """Any of a room's three sensors, or of a circuit's four. Send `null` or `nan` for one that has failed."""

    temperature: Annotated[Number, _field("temperature", "°C, unless the node's `units` say otherwise")]
    smoke: Annotated[Number, _field("smoke", "% obscuration per metre, unless `units` say otherwise")]
    co: Annotated[Number, _field("co", "ppm")]
    leakage: Annotated[Number, _field("leakage", "Of a circuit, in mA")]
    voltage: Annotated[Number, _field("voltage", "Of a circuit, in V")]
    current: Annotated[Number, _field("current", "Of a circuit, in A")]
    cable_temperature: Annotated[Number, _field("cable_temperature", "Of a circuit, in the node's unit")]
    time: Annotated[Number, _field("time", "Unix seconds or ISO 8601, by the node's own clock")]
    smoke_detected: Annotated[Number, _field("smoke_detected", "Yes or no; `smoke: true` works too")]
    carbon_monoxide: Annotated[Number, _field("carbon_monoxide", "A CO detector's yes or no")]
    test: Annotated[Number, Field(description="True while the detector tests itself")]
    battery_low: Annotated[Number, Field(description="True or false")]
    battery: Annotated[Number, Field(description="% left")]
    uptime: Annotated[Number, Field(description="Seconds since the node started, to time its warm-up")]


Item = Annotated[SentReading | Any, _IN_TURN]
Body = Annotated[SentReading | Annotated[list[Item], Field(min_length=1, max_length=MAX_READINGS)], _IN_TURN]
BODY: TypeAdapter[SentReading | list[Any]] = TypeAdapter(Body)
_validate: Callable[[bytes], SentReading | list[Any]] = BODY.validator.validate_json

# C's printf spells these in lower case, which no JSON parser takes.
BARE_NAN = re.compile(rb"(?<=[:,\[])\s*+([-+]?(?:nan|inf|infinity))(?=\s*+[,}\]])", re.IGNORECASE)


_EXTRA_NAMES = (*DETECTORS, "test", "battery_low")
_EXTRA_FIELDS = frozenset(_EXTRA_NAMES)
_YES = "true on yes y 1 1.0 detected alarm alarming alert active triggered fire smoke"
_NO = "false off no n 0 0.0 clear normal ok safe idle inactive undetected not_detected no_alarm no_smoke"
_SAYINGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


Meters = tuple[float | None, float | None, float | None, float | None]
NO_METERS: Meters = (None, None, None, None)
_NO_VALUES = [None, None, None]
Identity = tuple[float | None, float | None, float | None, float | None, bool | None, bool | None, *Meters]


class Extras(Struct, gc=False):
    """What only yes-or-no detectors and hobby sensors send."""

    signs: Signs
    battery_low: bool | None = None
    raw: dict[str, float] = {}


class Report(Struct, gc=False):
    """One reading in the service's units, not yet placed in time."""

    stamp: float | None
    temperature: float | None
    smoke: float | None
    co: float | None
    faults: tuple[str, ...] = ()
    battery: float | None = None
    uptime: float | None = None
    extras: Extras | None = None
    meters: Meters = NO_METERS
    unreadable: tuple[str, ...] = ()
    """Those of `faults` that were not understood, where the others said that they have failed."""

    @property
    def says_yes(self) -> bool:
        return bool(self.extras and (self.extras.signs.smoke or self.extras.signs.co))

    @property
    def has_a_value(self) -> bool:
        return self.smoke is not None or self.identity[1:].count(None) < 9

    @property
    def identity(self) -> Identity:
        smoke, co = (self.extras.signs.smoke, self.extras.signs.co) if self.extras else (None, None)
        return self.stamp, self.temperature, self.smoke, self.co, smoke, co, *self.meters


class UnusableError(ValueError):
    """Nothing in a message can be judged. `unreadable` names what might have told of danger."""

    def __init__(self, message: str, unreadable: tuple[str, ...] = (), *, too_large: bool = False) -> None:
        super().__init__(message)
        self.unreadable, self.too_large = unreadable, too_large


def read_reports(
    body: bytes, units: Mapping[str, str], calibration: Mapping[str, Calibration] = {}, kind: str = "room"
) -> tuple[list[Report], tuple[str, ...]]:
    """The usable readings in a body, and what was wrong with any others.

    >>> read_reports(b'{"temperature": nan, "co": "400"}', {})[0][0].identity[:4]
    (None, None, None, 400.0)
    """
    sent, read = _parse(body), _circuit_report if kind == "circuit" else _report
    if isinstance(sent, dict):
        return [read(sent, units, calibration)], ()

    reports, problems = [], []
    unreadable: dict[str, None] = {}
    for index, item in enumerate(sent):
        try:
            reports.append(read(item, units, calibration))
        except UnusableError as error:
            problems.append(f"Reading {index}: {error}")
            unreadable |= dict.fromkeys(error.unreadable)
    if not reports:
        raise UnusableError(problems[0], tuple(unreadable))
    reports[-1].unreadable += tuple(unreadable)
    return reports, tuple(problems[:MAX_PROBLEMS])


def _parse(body: bytes) -> SentReading | list[Any]:
    try:
        return _validate(body)
    except ValidationError as error:
        mended, count = BARE_NAN.subn(rb'"\1"', body)
        if count:
            return _parse(mended)
        faults = {fault["type"]: fault["msg"] for fault in error.errors(include_input=False)}
    if "too_long" in faults:
        raise UnusableError(f"A request may hold at most {MAX_READINGS:,} readings.", too_large=True)
    if "json_invalid" in faults:
        raise UnusableError(f"body: {faults['json_invalid']}.", WHOLE_MESSAGE)
    raise UnusableError(
        'body: send a reading such as {"smoke": 0.1}, or an array of one or more.', WHOLE_MESSAGE
    )


def _report(sent: Any, units: Mapping[str, str], calibration: Mapping[str, Calibration]) -> Report:
    if type(sent) is not dict:
        raise UnusableError('a reading must be an object such as {"smoke": 0.1}.')
    extras = None if _EXTRA_FIELDS.isdisjoint(sent) else _extras(sent)
    values: list[float | None] = []
    faults: tuple[str, ...] = ()
    for sensor in SENSORS:
        raw, unit, value = sent.get(sensor), units.get(sensor), None
        if type(raw) is not float:
            if sensor != "temperature" and (said := _yes_or_no(raw)) is not None:
                extras = extras or Extras(Signs())
                setattr(extras.signs, sensor, said or bool(getattr(extras.signs, sensor)))
                values.append(None)
                continue
        elif sensor in calibration or unit == "ug/m3":
            value, share = calibrate(sensor, raw, unit, calibration.get(sensor))
            if share is not None:
                extras = extras or Extras(Signs())
                extras.signs.ranges[sensor] = share
                if unit == "raw":
                    extras.raw[sensor] = raw
        else:
            value = usable(sensor, raw, unit)
        if value is None and sensor in sent:
            faults += (sensor,)
        values.append(value)
    temperature, smoke, co = values

    if extras:
        faults += tuple(name for name in DETECTORS if name in sent and _yes_or_no(sent[name]) is None)
    said_something = extras and (extras.signs.smoke, extras.signs.co, extras.battery_low) != (None,) * 3
    report = Report(None, temperature, smoke, co, faults, None, None, extras)
    return _completed(report, sent, bool(said_something) or values != _NO_VALUES, SENSORS)


def _circuit_report(sent: Any, units: Mapping[str, str], _: Mapping[str, Calibration]) -> Report:
    if type(sent) is not dict:
        raise UnusableError('a reading must be an object such as {"current": 4.1}.')

    def value(meter: Meter) -> float | None:
        if type(raw := sent.get(meter)) is not float:
            return None
        if meter == "cable_temperature":
            return usable(meter, raw, units.get("temperature"))
        return usable(meter, abs(raw))  # A clamp that was put on backwards reads negative.

    leakage, voltage, current, cable_temperature = values = [value(meter) for meter in METERS]
    faults = tuple(
        meter for meter, read in zip(METERS, values, strict=True) if read is None and meter in sent
    )
    report = Report(None, None, None, None, faults, meters=(leakage, voltage, current, cable_temperature))
    if (battery_low := _yes_or_no(sent.get("battery_low"))) is not None:
        report.extras = Extras(Signs(), battery_low)
    return _completed(report, sent, report.meters != NO_METERS or report.extras is not None, METERS)


def _completed(report: Report, sent: dict[str, Any], has_a_value: bool, expected: tuple[str, ...]) -> Report:
    """Add what any kind of node may send, or refuse a reading that tells nothing."""
    if report.faults:
        report.unreadable = tuple(name for name in report.faults if not _says_failed(name, sent[name]))
    if not has_a_value:
        if not report.faults:
            raise UnusableError(f"a reading needs at least one of {', '.join(expected)}.")
        if report.unreadable == report.faults:
            wanted = (
                "true or false" if report.faults[0] in DETECTORS else "a number, or null for a failed sensor"
            )
            raise UnusableError(f"{', '.join(report.faults)}: expected {wanted}.", report.faults)
    if "time" in sent:
        report.stamp = _stamp(sent["time"])
    if type(battery := sent.get("battery")) is float and 0 <= battery <= 100:
        report.battery = battery
    if type(uptime := sent.get("uptime")) is float and uptime >= 0:
        report.uptime = uptime
    return report


def _says_failed(name: str, sent: object) -> bool:
    return sent is None or (type(sent) is float and name not in DETECTORS)


def _extras(sent: dict[str, Any]) -> Extras:
    smoke, co, test, battery_low = (_yes_or_no(sent.get(name)) for name in _EXTRA_NAMES)
    return Extras(Signs(smoke, co, bool(test)), battery_low)


def _yes_or_no(sent: object) -> bool | None:
    return None if sent is None else _SAYINGS.get("_".join(str(sent)[:40].lower().split()))


def _stamp(sent: object) -> float | None:
    """A time that cannot be read counts as none: a wrong clock never drops a reading."""
    if type(sent) is float:
        seconds = sent / 1000 if sent > YEAR_5000 else sent
        return seconds if abs(seconds) < YEAR_5000 else None
    if type(sent) is str:
        try:
            moment = datetime.fromisoformat(sent)
        except ValueError:
            return None
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    return None
