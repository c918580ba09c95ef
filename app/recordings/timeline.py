"""Tells a replay, to people and to scripts."""

from datetime import timedelta

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from app.domain.sensors import SENSORS, Sensor, sensors_of
from app.recordings.playback import Step
from app.recordings.replay import SMOKE_SENSORS, Replay

STYLES = {"clear": "green", "unknown": "dim", "warning": "yellow", "alarm": "bold red"}
UNCONFIRMED = (
    "The log ends on danger seen only once. A server would settle it with the next reading, "
    "or sound the alarm if the node fell silent."
)


def summary(replay: Replay) -> dict[str, object]:
    state, reason = replay.told(replay.outcome)
    return {
        "file": str(replay.path),
        "state": state,
        "warning_at_s": replay.first_at("warning"),
        "alarm_at_s": replay.first_at("alarm"),
        "reason": reason,
        "without_smoke": replay.without_smoke,
        "ends_unconfirmed": replay.last.verdict.unconfirmed,
    } | ({"assumed": replay.assumed} if replay.assumed else {})


def headline(replay: Replay) -> str:
    at, (state, _) = _clock(replay.outcome.at), replay.told(replay.outcome)
    if state == "alarm":
        return f"Alarm at {at}"
    quiet = "No usable smoke, so a fire could be missed" if replay.without_smoke else "No alarm"
    if state == "warning":
        return f"{quiet}; a warning at {at}"
    return quiet if state == "clear" or replay.without_smoke else "No alarm, but the log ends unknown"


def heading(sensor: Sensor) -> str:
    """Give a sensor's name and unit, as the heading of a column or an axis."""
    return f"{_name(sensor)} {sensor.unit.replace('C', '°C')}".strip()


def sensors_shown(replay: Replay) -> list[Sensor]:
    return [sensor for name, sensor in SENSORS.items() if replay.values[name]]


def timeline(replay: Replay) -> Group:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Time", justify="right", no_wrap=True)
    table.add_column("State", no_wrap=True)
    for sensor in sensors_shown(replay):
        table.add_column(heading(sensor).replace("temperature", "").strip(), justify="right", no_wrap=True)
    table.add_column("Reason")
    for step in replay.changes:
        _add_row(table, replay, step, replay.told(step)[1])
    if replay.last != replay.changes[-1]:
        _add_row(table, replay, replay.last, "End of the log.")
    title = Text.assemble(
        (f"{replay.path}: ", "bold"), (headline(replay), STYLES[replay.told(replay.outcome)[0]])
    )
    return Group(title, table, *map(Text, _notes(replay)), Text())


def _add_row(table: Table, replay: Replay, step: Step, remark: str) -> None:
    values, state = step.values or {}, replay.told(step)[0]
    cells = (f"{values[each.name]:z.1f}" if each.name in values else "-" for each in sensors_shown(replay))
    table.add_row(_clock(step.at), Text(state, STYLES[state]), *cells, Text(remark))


def _name(sensor: Sensor) -> str:
    return "CO" if sensor.name == "co" else sensor.name.replace("_", " ")


def _notes(replay: Replay) -> list[str]:
    notes = [replay.assumed] if replay.assumed else []
    for sensor in sensors_of(replay.kind).values():
        name, count = _name(sensor), replay.values[sensor.name]
        stood_in_for = sensor.name in SMOKE_SENSORS and (sensor.name != "smoke" or not replay.without_smoke)
        if not sensor.units or (not count and (sensor.optional or stood_in_for)):
            continue
        if count == 0:
            notes.append(f"Judged without {name}: the log has no usable values for it.")
        elif count < replay.rows:
            notes.append(f"No usable {name} in {replay.rows - count:,} of {replay.rows:,} rows.")
    if replay.without_smoke:
        notes.append("If the log has smoke or particles, say where, such as --column smoke=field2.")
    if replay.changes_left_out:
        notes.append(f"{replay.changes_left_out:,} more changes are not listed.")
    if replay.last.verdict.unconfirmed:
        notes.append(UNCONFIRMED)
    return notes


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
