"""Tells a replay, to people and to scripts."""

from datetime import timedelta

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from app.ingest.sensors import LABELS
from app.recordings.judging import Moment, Replay

STYLES = {"clear": "green", "warning": "yellow", "alarm": "bold red"}
HEADINGS = {"temperature": "°C", "smoke": "Smoke %/m", "co": "CO ppm"}
HEADINGS |= {"leakage": "Leak mA", "voltage": "V", "current": "A", "cable_temperature": "°C"}
UNCONFIRMED = (
    "The log ends on danger seen only once. A server would settle it with the next reading, "
    "or sound the alarm if the node fell silent."
)


def summary(replay: Replay) -> dict[str, object]:
    return {
        "file": str(replay.path),
        "warning_at_s": replay.first_at("warning"),
        "alarm_at_s": replay.first_at("alarm"),
        "reason": replay.outcome.verdict.reason,
        "ends_unconfirmed": replay.last.verdict.unconfirmed,
    } | ({"assumed": replay.assumed} if replay.assumed else {})


def headline(replay: Replay) -> str:
    at, state = _clock(replay.outcome.reading.at), replay.outcome.verdict.state
    return {"alarm": f"Alarm at {at}", "warning": f"No alarm; a warning at {at}", "clear": "No alarm"}[state]


def timeline(replay: Replay) -> Group:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Time", justify="right", no_wrap=True)
    table.add_column("State", no_wrap=True)
    for sensor in replay.values:
        table.add_column(HEADINGS[sensor], justify="right", no_wrap=True)
    table.add_column("Reason")
    for moment in replay.changes:
        _add_row(table, replay, moment, moment.verdict.reason)
    if replay.last != replay.changes[-1]:
        _add_row(table, replay, replay.last, "End of the log.")
    title = Text.assemble(
        (f"{replay.path}: ", "bold"), (headline(replay), STYLES[replay.outcome.verdict.state])
    )
    return Group(title, table, *map(Text, _notes(replay)), Text())


def _add_row(table: Table, replay: Replay, moment: Moment, remark: str) -> None:
    reading, state = moment.reading, moment.verdict.state
    values = (
        "-" if value is None else f"{value:z.1f}"
        for value in (getattr(reading, sensor) for sensor in replay.values)
    )
    table.add_row(_clock(reading.at), Text(state, STYLES[state]), *values, Text(remark))


def _notes(replay: Replay) -> list[str]:
    notes = [replay.assumed] if replay.assumed else []
    for sensor, count in replay.values.items():
        name = LABELS[sensor].removesuffix(" sensor")
        if count == 0:
            notes.append(f"Judged without {name}: the log has no usable values for it.")
        elif count < replay.rows:
            notes.append(f"No usable {name} in {replay.rows - count:,} of {replay.rows:,} rows.")
    if replay.changes_left_out:
        notes.append(f"{replay.changes_left_out:,} more changes are not listed.")
    if replay.last.verdict.unconfirmed:
        notes.append(UNCONFIRMED)
    return notes


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
