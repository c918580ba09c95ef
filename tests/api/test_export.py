import csv
import json
from datetime import datetime

import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from tests.api.test_readings import NOW, SMOULDER
from tests.support.readings import air_rows


def export(node, folder, **params):
    file = folder / "export.csv"
    file.write_bytes(node.server.api.request("GET", f"{node.path}/readings.csv", params=params).content)
    return file


@pytest.mark.parametrize("step", [0, -3600])
def test_an_export_replays_to_the_alarm_that_the_server_raised(home, tmp_path, step):
    home.kitchen.posts([row | {"time": NOW + row["time"] + step * (row["time"] > 600)} for row in SMOULDER])
    alarmed = [reading["state"] for reading in home.kitchen.readings].index("alarm")

    replayed = CliRunner().invoke(cli, ["replay", "--json", str(export(home.kitchen, tmp_path))])
    assert json.loads(replayed.stdout)["alarm_at_s"] == SMOULDER[alarmed]["time"]


def test_an_export_spans_pages_keeps_gaps_and_takes_a_range(home, tmp_path):
    home.kitchen.posts([{"time": NOW + i, "smoke": i / 10_000, "co": None} for i in range(4500)])

    assert air_rows(export(home.kitchen, tmp_path)) == [(i, None, i / 10_000, None) for i in range(4500)]
    assert len(air_rows(export(home.kitchen, tmp_path, since=NOW + 4000))) == 500


def exported(node, folder):
    with export(node, folder).open() as file:
        rows = list(csv.DictReader(file))
    return [row | {"time": datetime.fromisoformat(row["time"]).timestamp()} for row in rows]


@pytest.mark.parametrize("per_request", [1, 4, 20])
@pytest.mark.parametrize("live_after", [0, 4])
def test_a_late_backlog_keeps_its_times_and_moves_no_others(home, tmp_path, per_request, live_after):
    sent = []

    def send(*times, after):
        sent.extend(times)
        home.kitchen.sends([{"time": time, "smoke": 0} for time in times], after)

    start = round(home.server.time.wall())
    send(start + 5, after=5)
    backlog = range(start - 600, start, 30)
    for first in range(0, 20, per_request):
        send(*backlog[first : first + per_request], after=0.1)
    for count in range(live_after):
        send(start + 10 + 5 * count, after=5)

    assert [row["time"] for row in exported(home.kitchen, tmp_path)] == sorted(sent)


def test_a_clock_that_steps_back_and_is_put_right_is_exported_in_real_time(home, tmp_path):
    start = round(home.server.time.wall())
    for count in range(1, 13):
        home.kitchen.sends(
            {"time": start + 5 * count - 3600 * (4 < count < 10), "smoke": count / 100}, after=5
        )

    rows = exported(home.kitchen, tmp_path)
    assert [float(row["smoke"]) for row in rows] == [count / 100 for count in range(1, 13)]
    assert [row["time"] - start for row in rows] == pytest.approx(range(5, 65, 5), abs=4)


def test_a_detectors_yes_is_exported(home, tmp_path):
    home.kitchen.sends({"co": 3, "smoke_detected": False})
    home.kitchen.sends({"smoke_detected": True, "carbon_monoxide": True}, after=5)

    rows = exported(home.kitchen, tmp_path)
    assert (
        ",".join(rows[0]) == "time,temperature,smoke,co,smoke_detected,carbon_monoxide,humidity,gas,pm25,heat"
    )
    assert [(row["smoke_detected"], row["carbon_monoxide"]) for row in rows] == [
        ("false", ""),
        ("true", "true"),
    ]
    assert [row[3] for row in air_rows(export(home.kitchen, tmp_path))] == [3, None]


def test_a_node_without_readings_exports_its_header(home, tmp_path):
    assert export(home.kitchen, tmp_path).read_text().count("\n") == 1


def test_a_value_that_is_too_high_is_exported_as_the_top_of_its_range(home, tmp_path):
    home.hall.states_after(*({"smoke": smoke} for smoke in (0, 8, 120, 120, True)))

    assert [row[2] for row in air_rows(export(home.hall, tmp_path))] == [0, 8, 100, 100, None]
