"""Decides which of a node's values to believe, and whether it can vouch for its room."""

from collections.abc import Iterable
from copy import copy
from typing import Literal

from msgspec import Struct

from app.domain.node import Node
from app.domain.reading import Reading
from app.domain.sensors import CONDITIONS, DETECTORS, LOWEST_ERROR_CODE, SENSORS
from app.ingest.heater import HeaterCycle
from app.ingest.parsing import STRAY_FIELD, WHOLE_MESSAGE
from app.messages import Message, message
from ml.features.air import Air
from ml.features.signals import STALE_AFTER

FAILED_AFTER_READINGS = 3
MISSING_AFTER_S = 3600.0
FORGET_STRAY_S = 86_400.0
"""A field that never held a value and has not been sent again for this long is not a sensor."""
STUCK_AFTER_S = 6 * 3600.0
COARSE_STUCK_AFTER_S = 7 * 86_400.0
"""For a thermometer that sends whole degrees, as a DHT11 does. A steady room stays within one for days."""
BATTERY_LOW, BATTERY_GOOD = 15.0, 25.0
COUNT_SMOOTHING = 0.2
BOOT_SPIKE_PPM = 30.0
ECHO = "echo"
"""The status of a reading while a yes of its node is withheld, since our own order may have caused it."""

Fault = Literal[
    "unreadable",
    "failed",
    "awaited",
    "lost",
    "missing",
    "stuck",
    "sunken",
    "pin",
    "never",
    "blind",
    "warming",
    "reported",
    "contradicted",
]
_UNTIL_THE_NEXT_VALUE = ("reported", "unreadable", "failed", "awaited", "lost", "contradicted")


class LastValue(Struct, array_like=True, gc=False):
    value: float
    changed_at: float
    at: float
    graded: bool = False
    """The sensor has sent something other than exactly 0 and 1."""
    fine: bool = False
    """It has sent something other than whole numbers."""


class NodeHealth(Struct, array_like=True, omit_defaults=True, gc=False):
    last: dict[str, LastValue] = {}
    faults: dict[str, Fault] = {}
    """By sensor, why the node cannot vouch for its room."""
    failures: dict[str, int] = {}
    battery: float | None = None
    battery_low: bool = False
    warm_at: float | None = None
    warming_since: float | None = None
    counts: dict[str, float] = {}
    """The recent average of each sensor that sends raw counts."""
    faulted_at: float = 0.0
    heater: HeaterCycle | None = None

    @property
    def has_detector(self) -> bool:
        return not DETECTORS.keys().isdisjoint(self.last)

    def add_faults(self, sensors: Iterable[str], fault: Fault, at: float) -> None:
        for name in sensors:
            if name not in SENSORS or not SENSORS[name].optional:
                self.faults[name], self.faulted_at = fault, at

    def differs(self, sensor: str, value: float) -> bool:
        return sensor not in self.last or self.last[sensor].value != value

    def is_certain(self, sensor: str) -> bool:
        """Whether a fault is more than a lost reading or two."""
        often = self.failures.get(sensor, 0) >= FAILED_AFTER_READINGS
        return often or self.faults[sensor] in ("reported", "unreadable", "stuck", "lost")

    def failed(self, rarely: bool) -> tuple[str, ...]:
        """List the sensors that do not work. A node that reports rarely will not say so twice."""
        return tuple(name for name in self.faults if rarely or self.is_certain(name))

    def describe(self, sensor: str, node_name: str = "") -> Message:
        if sensor in (*CONDITIONS, ECHO):
            return message(f"fault-{sensor}", sensor=label(WHOLE_MESSAGE, node_name))
        if sensor == STRAY_FIELD:
            return message("fault-unreadable", sensor=label(WHOLE_MESSAGE, node_name))
        last = self.last.get(sensor)
        value = f"{last.value:g}" if last else ""
        return message(f"fault-{self.faults[sensor]}", sensor=label(sensor, node_name), value=value)


def label(sensor: str, node_name: str = "") -> Message:
    """Name a sensor, as in "the Hall smoke sensor"."""
    name = message("sensor-name", sensor=sensor)
    return message("sensor-of-node", node=node_name, name=name) if node_name else message("sensor", name=name)


def check(health: NodeHealth, node: Node, reading: Reading, baseline: Air | None, rarely: bool) -> Reading:
    """Take in a reading, and give it back with only the values to judge.

    `baseline` is the recent air, or None if it shows danger. `rarely`: a long wait for a value is no fault.
    """
    values, at, known = reading.values, reading.at, health.last
    for value in values.values():
        if value >= LOWEST_ERROR_CODE:
            reading = _without_error_codes(health, reading, baseline)
            values = reading.values
            break
    judged = _without_cold_co(health, reading, node.warmup_s) if node.warmup_s else reading

    if "co" in reading.counts and "co" in judged.values:
        health.heater = health.heater or HeaterCycle(at)
        judged = health.heater.settle(judged)

    usual = not (health.faults or reading.faults or reading.unreadable) and len(values) == len(known)
    for name, value in values.items():
        last = known.get(name)
        if last is None:
            last = known[name] = LastValue(value, at, at, value not in (0, 1))
            usual = False
        elif value != last.value:
            last.fine = last.fine or last.value % 1 != 0
            last.value, last.changed_at = value, at
            last.graded = last.graded or value not in (0, 1)
        last.at = at
        if value < 0.0 or (value == 1.0 and not last.graded) or at - last.changed_at >= STUCK_AFTER_S:
            usual = False
    if not (usual and values and (not node.declared or node.declared <= values.keys())):
        _find_faults(health, node, reading, rarely)
    if (
        judged is not reading
        and "co" not in judged.values
        and values.get("co", 0) >= SENSORS["co"].clean_below
    ):
        health.faults["co"] = "warming"
    if reading.status or reading.counts:
        _note_status(health, judged)
    return judged


def _without_error_codes(health: NodeHealth, reading: Reading, baseline: Air | None) -> Reading:
    """Take a code as a fault if it comes straight out of clean air, and otherwise as the top of the range."""
    codes = [name for name, value in reading.values.items() if value in SENSORS[name].error_codes]
    if not codes:
        return reading
    values = {name: value for name, value in reading.values.items() if name not in codes}
    recent = [*values.items(), *((name, last.value) for name, last in health.last.items())]
    clean = baseline is not None and not any(_is_raised(*each, baseline) for each in recent)
    for name in codes:
        if clean or health.failures.get(name, 0) >= FAILED_AFTER_READINGS:
            reading.faults += (name,)
        else:
            values[name] = min(reading.values[name], SENSORS[name].high)
    believed = copy(reading)
    believed.values = values
    return believed


def _is_raised(name: str, value: float, baseline: Air) -> bool:
    """Whether a value is above clean air, and above the room's own steady background too."""
    clean_below = SENSORS[name].clean_below
    return value >= clean_below and value - baseline.signal(name).slow > clean_below / 10


def _without_cold_co(health: NodeHealth, reading: Reading, warmup_s: float) -> Reading:
    """Leave CO out while the gas sensor warms up.

    Without `uptime`, a start is the first reading, or a gap followed by a jump in CO. A gap alone is
    not enough, or poor Wi-Fi would keep the sensor from ever being believed.
    """
    at, last = reading.at, health.last.get("co")
    spike = reading.values.get("co", 0) > (last.value if last else 0) + BOOT_SPIKE_PPM
    if "uptime" in reading.status:
        health.warm_at = at + warmup_s - reading.status["uptime"]
    elif health.warm_at is None or (reading.after_gap and spike and at >= health.warm_at):
        health.warm_at = at + warmup_s
    if at >= health.warm_at:
        health.warming_since = None
    elif health.warming_since is None:
        health.warming_since = at
    # A node that sleeps, or restarts in a loop, never finishes. Better a doubtful figure than none for ever.
    if health.warming_since is None or at - health.warming_since >= 2 * warmup_s:
        return reading
    believed = copy(reading)
    believed.values = {name: value for name, value in reading.values.items() if name != "co"}
    believed.shares = {name: share for name, share in reading.shares.items() if name != "co"}
    return believed


def _find_faults(health: NodeHealth, node: Node, reading: Reading, rarely: bool) -> None:
    known, values = health.last, reading.values
    heard = {*values, *reading.answered, *([WHOLE_MESSAGE, STRAY_FIELD, ECHO] if values else ())}
    if reading.at - health.faulted_at > FORGET_STRAY_S and not rarely:
        heard |= health.faults.keys() - known.keys() - node.declared - {WHOLE_MESSAGE, *CONDITIONS}
    stand_ins = {name for name, sensor in node.sensors.items() if sensor.detector in known}
    health.failures = {name: count for name, count in health.failures.items() if name not in heard}
    for name in reading.faults:
        health.failures[name] = health.failures.get(name, 0) + 1

    found: dict[str, Fault] = dict.fromkeys(
        sorted(node.declared - known.keys() - (stand_ins & node.mapped_fields.keys())), "never"
    )
    found |= {name: fault for name in known if (fault := _fault_of(health, node, name, reading.at, rarely))}
    health.faults = found | {
        name: fault
        for name, fault in health.faults.items()
        if fault in _UNTIL_THE_NEXT_VALUE and name not in heard
    }
    health.add_faults(reading.faults, "failed", reading.at)
    health.add_faults(reading.contradicted, "contradicted", reading.at)
    health.add_faults(reading.unreadable, "unreadable", reading.at)
    if not (health.faults or any(SENSORS[name].hazard for name in known)):
        health.faults = {WHOLE_MESSAGE: "blind"}


def _fault_of(health: NodeHealth, node: Node, name: str, at: float, rarely: bool) -> Fault | None:
    sensor, last = SENSORS[name], health.last[name]
    # A CO sensor that sends whole numbers does rest at 0 and 1, but it is seldom a node's only sensor.
    if last.value == 1 and not last.graded and sensor.detector and name in node.plain_ranges:
        return "pin" if name == "smoke" or len(health.last) == 1 else None
    if last.value < sensor.sunken_below:
        return "sunken"
    if rarely or sensor.optional or not sensor.units:
        return None
    if at - last.at > (MISSING_AFTER_S if last.value < sensor.clean_below else STALE_AFTER):
        return "missing"
    coarse = sensor.unit == "C" and not last.fine and last.value % 1 == 0
    steady = last.at - last.changed_at >= (COARSE_STUCK_AFTER_S if coarse else STUCK_AFTER_S)
    return "stuck" if steady and last.value > sensor.stuck_above else None


def _note_status(health: NodeHealth, reading: Reading) -> None:
    battery, said_low = reading.status.get("battery"), reading.status.get("battery_low")
    if battery is not None or said_low is not None:
        low = battery is not None and battery <= (BATTERY_GOOD if health.battery_low else BATTERY_LOW)
        health.battery, health.battery_low = (
            health.battery if battery is None else battery,
            low or bool(said_low),
        )
    for name in reading.status.keys() & {*CONDITIONS, ECHO}:
        if reading.status[name]:
            health.faults[name] = "reported"
        else:
            health.faults.pop(name, None)
    for name, sent in reading.counts.items():
        health.counts[name] = health.counts.get(name, sent) * (1 - COUNT_SMOOTHING) + sent * COUNT_SMOOTHING
