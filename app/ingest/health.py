"""Whether a node's sensors and battery can be relied on."""

from collections.abc import Iterable, Mapping
from math import inf

from msgspec import Struct, field
from msgspec.structs import replace

from app.domain.node import Node
from app.ingest.report import NO_METERS, Extras, Report
from app.ingest.sensors import CLEAN_BELOW, DETECTORS, ERROR_CODES, LABELS, METERS, RANGES, SENSORS

FAILED_AFTER_READINGS = 3
MISSING_AFTER_S = 3600.0
STUCK_AFTER_S = 6 * 3600.0
RESTING = {"smoke": 0.5, "co": 5.0, "leakage": inf, "current": inf, "voltage": inf}
"""Only a higher value can be stuck: smoke and CO rest near 0 for weeks, and a meter may rest anywhere."""
BATTERY_LOW, BATTERY_GOOD = 15.0, 25.0
RAW_SMOOTHING = 0.2
DETECTOR_OF = {"smoke": "smoke_detected", "co": "carbon_monoxide"}
SUNKEN_BELOW = {"smoke": -4.0, "co": -15.0}
BOOT_GAP_S = 30.0
BOOT_SPIKE_PPM = 30.0


class SensorHealth(Struct, array_like=True, gc=False):
    value: float | None = None
    changed_at: float = 0.0
    good_at: float = 0.0
    failures: int = 0
    unreadable: bool = False
    """Its last value was not understood."""
    awaited: bool = False
    """Its alarm was closed by hand, and it has given no value since."""
    graded: bool = False
    """It has sent something other than exactly 0 and 1."""


class Health(Struct, array_like=True, gc=False):
    temperature: SensorHealth = field(default_factory=SensorHealth)
    smoke: SensorHealth = field(default_factory=SensorHealth)
    co: SensorHealth = field(default_factory=SensorHealth)
    battery: float | None = None
    battery_low: bool = False
    warm_at: float | None = None
    raw: dict[str, float] = {}
    """The recent average of each sensor that sends raw counts."""
    warming_since: float | None = None
    others: dict[str, SensorHealth] = {}

    def of(self, name: str) -> SensorHealth:
        sensor: SensorHealth = (
            getattr(self, name) if name in SENSORS else self.others.setdefault(name, SensorHealth())
        )
        return sensor


def is_warming(health: Health, report: Report, at: float, after_gap: bool, warmup_s: float) -> bool:
    """Whether the gas sensor is still warming up. Call this before `note`.

    Without `uptime`, a start is the first reading, or a gap followed by a jump in CO. A gap alone is
    not enough, or poor Wi-Fi would keep the sensor from ever being believed.
    """
    if report.uptime is not None:
        health.warm_at = at + warmup_s - report.uptime
    elif health.warm_at is None or (
        after_gap and at >= health.warm_at and (report.co or 0) > (health.co.value or 0) + BOOT_SPIKE_PPM
    ):
        health.warm_at = at + warmup_s
    if at >= health.warm_at:
        health.warming_since = None
        return False
    if health.warming_since is None:
        health.warming_since = at
    # A node that sleeps, or restarts in a loop, never finishes. Better a doubtful figure than none for ever.
    return at - health.warming_since < 2 * warmup_s


def believed(health: Health, report: Report, in_danger: bool) -> Report:
    """The report with each error code taken as a fault, or as the top of the sensor's range.

    It is a fault only if it comes straight out of clean air, with no other sign of danger.
    """
    names: tuple[str, ...] = (*SENSORS, *METERS)
    sent = dict(zip(names, (*report.identity[1:4], *report.meters), strict=True))
    codes = [name for name, value in sent.items() if value in ERROR_CODES[name]]
    if not codes:
        return report
    known = {name: sensor.value for name, sensor in _sensors(health)}
    others = {name: value for name, value in sent.items() if name not in codes}
    signs = in_danger or report.says_yes or _is_raised(known) or _is_raised(others)
    failed = [name for name in codes if not signs or health.of(name).failures >= FAILED_AFTER_READINGS]
    for name in codes:
        sent[name] = None if name in failed else min(sent[name] or 0, RANGES[name][1])
    values = list(sent.values())
    meters = NO_METERS if report.meters is NO_METERS else tuple(values[3:])
    room = dict(zip(SENSORS, values, strict=False))
    return replace(report, **room, meters=meters, faults=(*report.faults, *failed))


def note(health: Health, report: Report, at: float) -> None:
    read: Iterable[tuple[SensorHealth, float | None]]
    if report.meters is NO_METERS:
        read = (health.temperature, report.temperature), (health.smoke, report.smoke), (health.co, report.co)
    else:
        read = zip(map(health.of, METERS), report.meters, strict=True)
    for sensor, value in read:
        if value is not None:
            if value != sensor.value:
                sensor.value, sensor.changed_at = value, at
                sensor.graded = sensor.graded or value not in (0, 1)
            sensor.good_at, sensor.failures, sensor.unreadable, sensor.awaited = at, 0, False, False
    if report.battery is not None:
        health.battery = report.battery
        health.battery_low = report.battery <= (BATTERY_GOOD if health.battery_low else BATTERY_LOW)
    if report.extras:
        _note_extras(health, report, report.extras, at)
    if health.others and report.has_a_value:
        health.others.pop("message", None)
    for name in report.faults:
        health.of(name).failures += 1
    if report.unreadable:
        note_unreadable(health, report.unreadable)


def note_unreadable(health: Health, names: Iterable[str]) -> None:
    for name in names:
        health.of(name).unreadable = True


def faults(health: Health, at: float, reports_rarely: bool) -> dict[str, str]:
    """What keeps each sensor from being relied on, in words that follow the node's name."""
    found: dict[str, str] = {}
    for name, sensor in _sensors(health):
        if sensor.unreadable:
            found[name] = f"{LABELS[name]} sends something that is not understood"
        elif sensor.failures:
            found[name] = f"{LABELS[name]} has failed"
        elif sensor.awaited:
            found[name] = f"{LABELS[name]} has not read clean since its alarm was closed"
        elif sensor.value is None or reports_rarely or name in DETECTORS:
            continue
        elif at - sensor.good_at > MISSING_AFTER_S:
            found[name] = f"{LABELS[name]} has stopped reporting"
        elif sensor.good_at - sensor.changed_at >= STUCK_AFTER_S and sensor.value > RESTING.get(name, -273):
            found[name] = f"{LABELS[name]} is stuck at {sensor.value:g}"
        elif sensor.value < 0 and sensor.value < SUNKEN_BELOW.get(name, -inf):
            found[name] = f"{LABELS[name]} reads far below zero, and needs calibrating"
    return found


def doubts(node: Node, health: Health, at: float, reports_rarely: bool, has_detector: bool) -> dict[str, str]:
    """Why the node cannot vouch for its room: its faults, and what it should send and does not."""
    found = faults(health, at, reports_rarely)
    for name in node.declared:
        if health.of(name).value is None and not (has_detector and name in DETECTOR_OF):
            found.setdefault(name, f"{LABELS[name]} has never reported")
    smoke = health.smoke
    if smoke.value == 1 and not smoke.graded and "smoke" not in node.calibration:
        found["smoke"] = "smoke sensor sends only 0 and 1. If that is a digital pin, send true and false"
    if not (found or has_detector or smoke.value is not None or _can_alarm(health)):
        found["message"] = "node sends nothing that could raise an alarm"
    return found


def is_certain(health: Health, part: str) -> bool:
    """Whether a fault is worth telling at once, being more than one lost reading."""
    sensor = health.of(part)
    return sensor.unreadable or sensor.failures >= FAILED_AFTER_READINGS or _is_lasting(sensor)


def _is_lasting(sensor: SensorHealth) -> bool:
    return sensor.good_at - sensor.changed_at >= STUCK_AFTER_S and not (sensor.failures or sensor.awaited)


def _note_extras(health: Health, report: Report, extras: Extras, at: float) -> None:
    for part, sent in extras.raw.items():
        health.raw[part] = health.raw.get(part, sent) * (1 - RAW_SMOOTHING) + sent * RAW_SMOOTHING
    if extras.battery_low is not None:
        health.battery_low = extras.battery_low or (report.battery is not None and health.battery_low)
    for name, said in ("smoke", extras.signs.smoke), ("co", extras.signs.co):
        if said is not None:
            health.others[DETECTOR_OF[name]] = SensorHealth(0.0, at, at)
            if health.of(name).value is None:  # The same field may carry a figure, or a yes or no.
                setattr(health, name, SensorHealth())


def _sensors(health: Health) -> Iterable[tuple[str, SensorHealth]]:
    room = ("temperature", health.temperature), ("smoke", health.smoke), ("co", health.co)
    return (*room, *health.others.items()) if health.others else room


def _can_alarm(health: Health) -> bool:
    return any(sensor.value is not None for name, sensor in _sensors(health) if name != "voltage")


def _is_raised(values: Mapping[str, float | None]) -> bool:
    return any((value or 0) >= CLEAN_BELOW.get(name, inf) for name, value in values.items())
