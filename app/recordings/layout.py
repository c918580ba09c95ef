"""What the user says about a log: which column is which, its unit, and its calibration."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from app.domain.node import Calibration
from app.domain.sensors import MEASURED, SENSORS
from app.domain.units import standard_spelling
from app.recordings.log_clock import SECONDS_PER

_CALIBRATED = [name for name, each in MEASURED.items() if each.kind == "room" and each.hazard]


class Layout(Struct, frozen=True):
    """Each is by the name of a sensor, or `time`. An empty column leaves that sensor out."""

    columns: dict[str, str] = {}
    units: dict[str, str] = {}
    calibration: dict[str, Calibration] = {}

    def amended(
        self, columns: Iterable[str] = (), units: Iterable[str] = (), calibration: Iterable[str] = ()
    ) -> "Layout":
        """Add settings such as `smoke=field2`, `smoke=raw` and `smoke.top=4095`. Raises `ValueError`."""
        new = Layout(dict(self.columns), dict(self.units), dict(self.calibration))
        new.columns.update(_pairs(columns, ["time", *SENSORS], "smoke=field2"))
        for name, unit in _pairs(units, ["time", *MEASURED], "temperature=F"):
            new.units[name] = standard_spelling(unit)
            if new.units[name] not in (known := SECONDS_PER if name == "time" else SENSORS[name].units):
                raise ValueError(f"{name} must be in {' or '.join(known)}, not {unit!r}")
        keys = [f"{name}.{field}" for name in _CALIBRATED for field in Calibration.__struct_fields__]
        for key, text in _pairs(calibration, keys, "smoke.top=4095"):
            name, field = key.split(".")
            own = new.calibration.get(name, Calibration())
            new.calibration[name] = replace(own, **{field: _figure(key, text)})
        for name, own in new.calibration.items():
            if own.top and (own.zero or 0) >= own.top:
                raise ValueError(f"{name}.zero must be below {name}.top")
        return new


AS_WRITTEN = Layout()
"""The log's own headings say everything."""


def _pairs(settings: Iterable[str], keys: Collection[str], example: str) -> Iterator[tuple[str, str]]:
    for setting in filter(str.strip, settings):
        key, equals, value = map(str.strip, setting.partition("="))
        if not equals or key.lower() not in keys:
            raise ValueError(f"{setting!r} must be like {example}, starting with one of {', '.join(keys)}")
        yield key.lower(), value


def _figure(key: str, text: str) -> float:
    least = -1e6 if key.endswith(".zero") else 0
    with suppress(ValueError):
        if least < float(text) <= 1e8:
            return float(text)
    raise ValueError(f"{key} must be a number above {least:,.0f} and at most 100,000,000, not {text!r}")
