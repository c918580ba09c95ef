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
from app.intake.coarse import calibrate
from app.intake.sensors import METERS, SENSORS, Calibration, Meter, Sensor, usable

MAX_BODY_BYTES = 1024 * 1024
MAX_READINGS = 5000
MAX_PROBLEMS = 10
YEAR_5000 = 9.5e10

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
    leakage: Annotated[Number, Field(description="Of a circuit, in mA")]
    voltage: Annotated[Number, Field(description="Of a circuit, in V")]
    current: Annotated[Number, Field(description="Of a circuit, in A")]
    cable_temperature: Annotated[Number, Field(description="Of a circuit, in the node's unit of temperature")]
    time: Annotated[Number, _field("time", "Unix seconds or ISO 8601, by the node's own clock")]
    smoke_detected: Annotated[
        Number, Field(description="A smoke detector's yes or no; `smoke: true` works too")
    ]
    carbon_monoxide: Annotated[Number, Field(description="A CO detector's yes or no")]
    test: Annotated[Number, Field(description="True while the detector tests itself")]
    battery_low: Annotated[Number, Field(description="True or false")]
    battery: Annotated[Number, Field(description="% left")]
    uptime: Annotated[Number, Field(description="Seconds since the node started, to time its warm-up")]


Item = Annotated[SentReading | Any, _IN_TURN]
Body = Annotated[SentReading | Annotated[list[Item], Field(min_length=1, max_length=MAX_READINGS)], _IN_TURN]
BODY: TypeAdapter[SentReading | list[Any]] = TypeAdapter(Body)
_validate: Callable[[bytes], SentReading | list[Any]] = BODY.validator.validate_json

# C's printf spells these in lower case, which no JSON parser takes.
BARE_NAN = re.compile(rb"(?<=[:,\[])\s*+[-+]?(?:nan|inf|infinity)(?=\s*+[,}\]])", re.IGNORECASE)


_EXTRA_NAMES = ("smoke_detected", "carbon_monoxide", "test", "battery_low")
_EXTRA_FIELDS = frozenset(_EXTRA_NAMES)
_SAYINGS = dict.fromkeys(("true", "on", "yes", "1.0"), True) | dict.fromkeys(
    ("false", "off", "no", "0.0"), False
)


Meters = tuple[float | None, float | None, float | None, float | None]
NO_METERS: Meters = (None, None, None, None)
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
    faults: tuple[Sensor | Meter, ...] = ()
    battery: float | None = None
    uptime: float | None = None
    extras: Extras | None = None
    meters: Meters = NO_METERS

    @property
    def has_a_value(self) -> bool:
        return self.smoke is not None or self.identity[1:].count(None) < 9

    @property
    def identity(self) -> Identity:
        smoke, co = (self.extras.signs.smoke, self.extras.signs.co) if self.extras else (None, None)
        return self.stamp, self.temperature, self.smoke, self.co, smoke, co, *self.meters


class UnusableError(ValueError):
    def __init__(self, message: str, *, too_large: bool = False) -> None:
        super().__init__(message)
        self.too_large = too_large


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
    for index, item in enumerate(sent):
        try:
            reports.append(read(item, units, calibration))
        except UnusableError as error:
            problems.append(f"Reading {index}: {error}")
    if not reports:
        raise UnusableError(problems[0])
    return reports, tuple(problems[:MAX_PROBLEMS])


def _parse(body: bytes) -> SentReading | list[Any]:
    try:
        return _validate(body)
    except ValidationError as error:
        mended, count = BARE_NAN.subn(b"null", body)
        if count:
            return _parse(mended)
        faults = {fault["type"]: fault["msg"] for fault in error.errors(include_input=False)}
    if "too_long" in faults:
        raise UnusableError(f"A request may hold at most {MAX_READINGS:,} readings.", too_large=True)
    if "json_invalid" in faults:
        raise UnusableError(f"body: {faults['json_invalid']}.")
    raise UnusableError('body: send a reading such as {"smoke": 0.1}, or an array of one or more.')


def _report(sent: Any, units: Mapping[str, str], calibration: Mapping[str, Calibration]) -> Report:
    if type(sent) is not dict:
        raise UnusableError('a reading must be an object such as {"smoke": 0.1}.')
    extras = None if _EXTRA_FIELDS.isdisjoint(sent) else _extras(sent)
    values: list[float | None] = []
    faults: tuple[Sensor, ...] = ()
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

    said_something = extras and (extras.signs.smoke, extras.signs.co, extras.battery_low) != (None,) * 3
    if temperature is None and smoke is None and co is None and not said_something:
        if unclear := [name for name in ("smoke_detected", "carbon_monoxide") if name in sent]:
            raise UnusableError(f"{', '.join(unclear)}: expected true or false.")
        if not faults:
            raise UnusableError("a reading needs at least one of temperature, smoke and co.")
        if not any(sent[sensor] is None or type(sent[sensor]) is float for sensor in faults):
            raise UnusableError(f"{', '.join(faults)}: expected a number, or null for a failed sensor.")

    battery, uptime = sent.get("battery"), sent.get("uptime")
    return Report(
        _stamp(sent.get("time")),
        temperature,
        smoke,
        co,
        faults,
        battery if type(battery) is float and 0 <= battery <= 100 else None,
        uptime if type(uptime) is float and uptime >= 0 else None,
        extras,
    )


def _circuit_report(sent: Any, units: Mapping[str, str], _: Mapping[str, Calibration]) -> Report:
    if type(sent) is not dict or sent.keys().isdisjoint(METERS):
        raise UnusableError(f"a circuit's reading needs at least one of {', '.join(METERS)}.")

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
    if not any(type(sent.get(meter, "")) in (float, type(None)) for meter in METERS):
        raise UnusableError(f"{', '.join(faults)}: expected a number, or null for a failed sensor.")
    meters = leakage, voltage, current, cable_temperature
    return Report(_stamp(sent.get("time")), None, None, None, faults, meters=meters)


def _extras(sent: dict[str, Any]) -> Extras:
    smoke, co, test, battery_low = (_yes_or_no(sent.get(name)) for name in _EXTRA_NAMES)
    return Extras(Signs(smoke, co, bool(test)), battery_low)


def _yes_or_no(sent: object) -> bool | None:
    return _SAYINGS.get(str(sent).lower()) if type(sent) in (bool, str, float) else None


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
