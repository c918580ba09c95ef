"""Finds which column of a log is which, and its unit."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from app.domain.sensors import SENSORS, NodeKind, Sensor, sensors_of
from app.domain.units import CONVERSIONS, RAW, SPELLINGS, standard_spelling
from app.recordings.layout import Layout
from app.recordings.log_clock import SECONDS_PER, LogClock
from ml.datasets.cells import number, split_unit
from ml.datasets.tables import Heading, RecordingError, Table, unit_name
from ml.features.air import PARTICLES_TOP

ADVICE = "Say which column is which, such as --column smoke=field2 --column time=when"


def _with_suffixes(names: Iterable[str], units: Collection[str]) -> dict[str, str]:
    """Map `temp` to no unit and `temp_f` to `f`, plain names first."""
    return {
        Heading.of(f"{name} {unit.replace('/', slash)}").name: unit
        for unit in ("", *units)
        for slash in ("/", "_", "")
        for name in names
    }


# A column such as `smoke_ppm` is recognised too, so that it is refused and not passed over.
_SUFFIXES = [*SPELLINGS, "%", "ppm", "ppb", RAW]
HEADINGS = {name: _with_suffixes((name, *each.headings), _SUFFIXES) for name, each in SENSORS.items()}
SENSOR_HEADINGS = {heading for headings in HEADINGS.values() for heading in headings}
_TIMES = "time timestamp datetime date_time date/time elapsed elapsed_time"
_TIMES += " created_at last_changed last_updated epoch unix_time"
HEADINGS["time"] = _with_suffixes(_TIMES.split(), [*SECONDS_PER, "utc"]) | {"date": ""}


class Column(NamedTuple):
    position: int
    unit: str
    cell_unit: str
    """What its cells may say after their figure, and mean `unit` by it."""

    def figure(self, cell: str, decimal: str | None) -> float | None:
        """Read a cell such as `21.0 °C`. Raises `ValueError`."""
        figure, written = split_unit(cell)
        value, unit = number(figure, decimal), standard_spelling(unit_name(written))
        if value is None or unit in (self.unit, self.cell_unit):
            return value
        # A dashboard picks the prefix for each cell, as in 900 mA and 1.2 A.
        if {(unit, self.unit), (self.unit, unit)} <= CONVERSIONS.keys():
            return CONVERSIONS[unit, self.unit](value)
        raise ValueError(f"is not in {self.unit or 'words such as yes or no'}, as the column is")


def clock_of(table: Table, layout: Layout) -> LogClock:
    position = _find(table, "time", layout)
    if position is None:
        raise RecordingError(table.path, f"no column for time. {ADVICE}")
    return LogClock(table, position, layout.units.get("time") or _heading_unit(table, position, "time"))


def find_sensors(table: Table, layout: Layout, kind: NodeKind | None) -> tuple[NodeKind, dict[str, int]]:
    """Give the kind of node, and the position of each of its sensors that the log has."""
    kind = kind or _kind_of({name for name in SENSORS if _candidates(table, name, layout)})
    positions: dict[str, int] = {}
    for name in sensors_of(kind):
        if (position := _find(table, name, layout)) is not None and position not in positions.values():
            positions[name] = position
    for name, heading in layout.columns.items():
        if heading and name not in ("time", "temperature", *positions):
            raise RecordingError(table.path, f"{heading!r} cannot be {name} in this log of a {kind}")
    if not positions:
        raise RecordingError(
            table.path, f"no column for a sensor of a {kind} among {_listed(table)}. {ADVICE}"
        )
    return kind, positions


def describe(table: Table, position: int, sensor: Sensor, layout: Layout) -> Column:
    """Settle a column's unit: the user's word, or else its heading's, or else its first cells'."""
    if not sensor.units:
        return Column(position, "", "")
    name, heading = sensor.name, table.headings[position].text
    written = (split_unit(cells[position])[1] for cells in table.sample)
    in_cells = standard_spelling(unit_name(next(filter(None, written), "")))
    given = _said(layout.units, name)
    unit = given or standard_spelling(_heading_unit(table, position, name)) or in_cells or sensor.unit
    if unit not in sensor.units:
        cause = f"the column {heading!r} must be in {' or '.join(sensor.units)}, not {unit}"
        raise RecordingError(table.path, f"{cause}. If it is, say so, such as --unit {name}={sensor.unit}")
    own = layout.calibration.get(name)
    if not (own and own.top) and (
        unit == RAW or (unit == "ug/m3" and own and (own.zero or 0) >= PARTICLES_TOP)
    ):
        cause = f"the column {heading!r} needs its highest value, such as --calibration {name}.top=4095"
        raise RecordingError(table.path, cause)
    return Column(position, unit, in_cells if given and in_cells not in sensor.units else unit)


def _said(settings: dict[str, str], name: str) -> str | None:
    """On a circuit, what is said of `temperature` is said of its cable's."""
    return settings.get(name, settings.get("temperature") if name == "cable_temperature" else None)


def _candidates(table: Table, name: str, layout: Layout) -> list[int]:
    headings = list(enumerate(table.headings))
    if (said := _said(layout.columns, name)) is not None:
        return _named(table, said)
    taken = {position for each in layout.columns.values() for position in _named(table, each)}
    free = [(position, each.name) for position, each in headings if position not in taken]
    best = next((known for known in HEADINGS[name] if any(known == each for _, each in free)), None)
    return [position for position, each in free if each == best]


def _named(table: Table, said: str) -> list[int]:
    if not said:
        return []
    exact = [position for position, each in enumerate(table.headings) if each.text == said]
    name = Heading.of(said).name
    return exact or [position for position, each in enumerate(table.headings) if each.name == name]


def _find(table: Table, name: str, layout: Layout) -> int | None:
    found = _candidates(table, name, layout)
    if len(found) > 1:
        texts = [table.headings[position].text for position in found]
        cause = f"{len(found)} columns are named {name!r}: {', '.join(map(repr, texts))}"
        raise RecordingError(table.path, f"{cause}. Choose one, such as --column {name}={texts[0]!r}")
    if not found and (said := _said(layout.columns, name)):
        raise RecordingError(table.path, f"there is no column {said!r} for {name} among {_listed(table)}")
    return found[0] if found else None


def _kind_of(found: set[str]) -> NodeKind:
    """Tell a circuit's log from that of a room node, which may log its battery's voltage too."""
    room = found & sensors_of("room").keys()
    loaded = room == {"temperature"} and not found.isdisjoint(("leakage", "current"))
    return "circuit" if loaded or (found and not room) else "room"


def _heading_unit(table: Table, position: int, name: str) -> str:
    heading = table.headings[position]
    return heading.unit or HEADINGS[name].get(heading.name, "")


def _listed(table: Table) -> str:
    return ", ".join(repr(each.text[:60]) for each in table.headings[:30])
