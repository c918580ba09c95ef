"""The table of sensors. A reading's fields, the API's forms, logs, exports and columns all follow it."""

from math import inf
from typing import Literal, NamedTuple

from app.domain.hazards import Hazard
from app.domain.units import PARTICLE_MASS, RAW

NodeKind = Literal["room", "circuit"]

ALL_ONES = frozenset((32767.0, 65535.0, 3276.7, 6553.5, 2.0**31 - 1, 2.0**32 - 1))
THERMOMETER_CODES = ALL_ONES | {127.94, 255.0, 327.67, 655.35, 1023.75, 2047.75}
LOWEST_ERROR_CODE = min(THERMOMETER_CODES)


class Sensor(NamedTuple):
    """One thing that a node can report. Its figures are in the first of its `units`."""

    name: str
    kind: NodeKind
    hazard: Hazard | None
    """What it can raise an alarm for."""
    units: tuple[str, ...] = ()
    """Empty for a detector, which says only yes or no."""
    low: float = 0.0
    """Anything lower is a fault, such as the DS18B20's -127 °C."""
    high: float = 1.0
    """Anything higher means "at least this much". It is wide, as a fire drives sensors past their ratings."""
    clean_below: float = inf
    stuck_above: float = inf
    """It may rest for weeks at a lower value, but a higher one that never changes is a fault."""
    sunken_below: float = -inf
    error_codes: frozenset[float] = ALL_ONES
    """High values that a broken sensor or bus gives. A burning one gives them too."""
    detector: str | None = None
    """The detector that a yes or no in this field is from."""
    full_scale: float = 0.0
    """What the top of a range of raw counts stands for, unless it is given a scale."""
    signless: bool = False
    """A clamp that was put on backwards reads negative."""
    optional: bool = False
    """A room can be clear without it."""
    headings: tuple[str, ...] = ()
    """Its other names in a log."""
    column: str = ""
    """Its name in the database, if that is another."""

    @property
    def unit(self) -> str:
        return self.units[0] if self.units else ""


_TABLE = (
    Sensor(
        "temperature",
        "room",
        "fire",
        ("C", "F", "K"),
        -60,
        1500,
        clean_below=40,
        stuck_above=-inf,
        error_codes=THERMOMETER_CODES,
        headings=("temp",),
    ),
    Sensor(
        "smoke",
        "room",
        "fire",
        ("%/m", "%/ft", "dB/m", PARTICLE_MASS, RAW),
        -20,
        100,
        clean_below=1.5,
        stuck_above=0.5,
        sunken_below=-4,
        error_codes=ALL_ONES | {255.0},
        detector="smoke_detected",
        full_scale=25,
        headings=("obscuration",),
    ),
    Sensor(
        "co",
        "room",
        "co",
        ("ppm", RAW),
        -50,
        50_000,
        clean_below=10,
        stuck_above=5,
        sunken_below=-15,
        detector="carbon_monoxide",
        full_scale=500,
        headings=("carbon_monoxide",),
    ),
    Sensor("smoke_detected", "room", "fire", clean_below=1),
    Sensor("carbon_monoxide", "room", "co", clean_below=1, column="co_detected"),
    Sensor("humidity", "room", None, ("%",), 0, 100, optional=True, headings=("relative_humidity", "rh")),
    Sensor("gas", "room", "gas", clean_below=1),
    Sensor(
        "pm25",
        "room",
        "fire",
        (PARTICLE_MASS,),
        high=100_000,
        clean_below=150,
        stuck_above=50,
        headings=("pm2_5", "pm_2_5", "particles"),
    ),
    Sensor("heat", "room", "fire", clean_below=1),
    Sensor(
        "leakage",
        "circuit",
        "electrical",
        ("mA", "A"),
        high=1e6,
        clean_below=30,
        signless=True,
        headings=("leakage_current", "residual_current"),
    ),
    Sensor("voltage", "circuit", None, ("V",), high=2000, signless=True, headings=("volts",)),
    Sensor(
        "current",
        "circuit",
        "electrical",
        ("A", "mA"),
        high=1e5,
        signless=True,
        headings=("amps", "working_current", "global_intensity"),
    ),
    Sensor(
        "cable_temperature",
        "circuit",
        "electrical",
        ("C", "F", "K"),
        -55,
        1500,
        clean_below=45,
        stuck_above=-inf,
        error_codes=THERMOMETER_CODES,
        headings=("cable_temp", "temperature", "temp"),
    ),
)

SENSORS = {sensor.name: sensor for sensor in _TABLE}
MEASURED = {name: sensor for name, sensor in SENSORS.items() if sensor.units}
DETECTORS = {name: sensor for name, sensor in SENSORS.items() if not sensor.units}
COLUMNS = {name: sensor.column or name for name, sensor in SENSORS.items()}

STATUS = {
    "test": "True while a detector tests itself",
    "fault": "True while the device's own check finds a fault",
    "tamper": "True while it is off its base or open",
    "end_of_life": "True once it must be replaced",
    "battery_low": "True or false",
    "battery": "% left",
    "uptime": "Seconds since the node started, to time its warm-up",
}
"""What a node can say about itself. None of it is stored with the reading."""
CONDITIONS = ("fault", "tamper", "end_of_life")
"""While one of these holds, the device cannot vouch for its room."""
FLAGS = ("test", "battery_low", *CONDITIONS)
"""Those of `STATUS` that are a yes or a no."""


def sensors_of(kind: str) -> dict[str, Sensor]:
    return {name: sensor for name, sensor in SENSORS.items() if sensor.kind == kind}
