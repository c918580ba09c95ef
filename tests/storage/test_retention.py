import random
from datetime import datetime
from itertools import groupby
from statistics import fmean

import pytest
from sqlalchemy import func, select

from app.storage import tables
from tests.support.household import Household

DAY = 86_400
START = 1_700_000_040  # On the minute.


def prune_after(server, days):
    server.wait(days * DAY, step=days * DAY)
    server.run(server.service.prune())


def upload(node, count, start=START, every=1):
    dice = random.Random(start)
    sent = [
        {"time": start + every * i, "temperature": round(dice.uniform(20, 21), 2), "smoke": 0.0}
        for i in range(count)
    ]
    assert node.posts(sent).json()["stored"] == count
    return sent


def summaries(node):
    return list(node.server.api.items(f"{node.path}/summaries"))[::-1]


def rows(server, table):
    with server.service.store.database.reader.connect() as connection:
        return connection.scalar(select(func.count()).select_from(table))


@pytest.mark.on_both_databases
def test_old_readings_become_one_summary_for_each_minute(home):
    sent = upload(home.kitchen, 2510)
    prune_after(home.server, 6)
    assert (len(home.kitchen.readings), summaries(home.kitchen)) == (2510, [])
    upload(home.kitchen, 3, START + 6 * DAY)

    prune_after(home.server, 2)
    home.server.run(home.server.service.prune())

    assert len(home.kitchen.readings) == 3
    minutes = [(key, list(group)) for key, group in groupby(sent, lambda r: r["time"] // 60 * 60)]
    for summary, (minute, readings) in zip(summaries(home.kitchen), minutes, strict=True):
        values = [reading["temperature"] for reading in readings]
        assert datetime.fromisoformat(summary["time"]).timestamp() == minute
        assert (summary["count"], summary["temperature_max"]) == (len(values), max(values))
        assert summary["temperature_mean"] == pytest.approx(fmean(values), abs=1e-4)
        assert (summary["smoke_max"], summary["co_mean"]) == (0, None)


@pytest.mark.on_both_databases
def test_what_belongs_to_an_incident_stays_for_good_and_the_rest_expires(home):
    home.api.request("PATCH", home.path, json={"remind_after_days": None})

    def hall_reads(temperature, then_minutes):
        home.hall.reports(temperature=temperature)
        home.server.wait(60 * then_minutes, step=3600)

    hall_reads(18, then_minutes=10)
    hall_reads(19, then_minutes=25)
    home.kitchen.burns()
    home.admin("close")
    home.server.wait(25 * 60, step=3600)
    hall_reads(20, then_minutes=10)
    hall_reads(21, then_minutes=10)
    timeline = home.timeline

    prune_after(home.server, 8)
    assert sum(summary["count"] for summary in summaries(home.hall)) == 4
    prune_after(home.server, 366)

    assert [reading["temperature"] for reading in home.hall.readings] == [19, 20]
    assert len(home.kitchen.readings) == 2 and summaries(home.hall) == []
    assert home.timeline[: len(timeline)] == timeline
    outside = {e["kind"] for e in home.api.items(f"{home.path}/timeline") if not e["incident_id"]}
    assert "trouble" in outside and outside <= {"trouble", "recovery", "test"}  # The logbook keeps these.


@pytest.mark.on_both_databases
def test_a_removed_node_or_home_leaves_nothing_behind(home):
    upload(home.kitchen, 100)
    prune_after(home.server, 8)
    upload(home.kitchen, 1500, START + 8 * DAY)
    upload(home.hall, 5)
    kept = (tables.readings, tables.summaries, tables.node_states)

    home.api.call("DELETE", home.kitchen.path)
    prune_after(home.server, 1)
    assert [rows(home.server, table) for table in kept] == [5, 0, 1]

    home.api.call("DELETE", home.path)
    prune_after(home.server, 1)
    assert not any(rows(home.server, table) for table in (*kept, tables.events, tables.deliveries))


def test_a_clock_that_was_once_years_ahead_does_not_stop_the_pruning(home):
    home.server.time.stepped = 3650 * DAY
    upload(home.kitchen, 60)
    home.server.time.stepped = 0
    upload(home.kitchen, 60, START + 60)

    prune_after(home.server, 8)
    assert (home.kitchen.readings, len(summaries(home.kitchen))) == ([], 2)
    prune_after(home.server, 366)
    assert summaries(home.kitchen) == []


def test_the_file_shrinks_and_stays_bounded(start_server, sirens):
    home = Household(start_server(keep_summaries_days=10), sirens)
    file = home.server.settings.data_dir / "hearthwatch.db"
    full, pruned = [], []
    for week in range(4):
        for part in range(2):
            upload(home.kitchen, 5000, START + week * 8 * DAY + part * 5000)
        prune_after(home.server, 1)
        full.append(file.stat().st_size)
        prune_after(home.server, 7)
        pruned.append(file.stat().st_size)

    print(f"\n{(full[0] - pruned[0]) / 10_000:.0f} bytes for each reading; {full=}, {pruned=}")
    assert max(pruned) < min(full) / 3
    assert pruned[-1] <= pruned[0] * 1.1
