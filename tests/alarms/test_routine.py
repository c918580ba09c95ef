from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from app.demo.siren import StandInSiren
from app.incidents import routine
from app.incidents.home import Home

ZONE, DAY = ZoneInfo("Europe/Berlin"), 86_400
SUNDAYS = {"weekday": "sunday", "time": "11:00", "every": "week"}


def until(home, hour, weekday=None):
    """The seconds until Berlin's clocks next show this hour."""
    now = home.server.service.commit_loop.clock.now().wall
    then = datetime.fromtimestamp(now, ZONE).replace(hour=hour, minute=0, second=0, microsecond=0)
    while then.timestamp() <= now or weekday not in (None, then.weekday()):
        then += timedelta(1)
    return then.timestamp() - now


def skip(home, seconds):
    home.server.wait(seconds, step=seconds)


def change(home, **fields):
    assert home.api.request("PATCH", home.path, json={"time_zone": ZONE.key, **fields}).status_code == 200
    home.server.settle()


@pytest.fixture
def scheduled(home):
    skip(home, until(home, 12, weekday=5))
    change(home, sound_check=SUNDAYS)
    return home


def test_a_reminder_comes_after_a_month_by_day_and_then_monthly(home):
    skip(home, until(home, 3))
    change(home)
    home.kitchen.sends({"smoke_detected": False, "test": True})
    skip(home, 30 * DAY + 60)
    assert not home.owner.told("no test")

    skip(home, until(home, 11))
    skip(home, 29 * DAY)
    assert len(home.owner.told("no test for 30 days")) == 1
    skip(home, DAY + 60)
    assert len(home.owner.told("no test for 30 days")) == 2


def test_a_sound_check_sounds_once_across_a_restart(scheduled):
    home = scheduled
    assert home.api.call("GET", home.siren.path)["last_tested_at"] is None
    skip(home, until(home, 11) + 1)
    home.server.wait(5)
    home.server.restart()
    home.server.wait(300, step=100)

    assert home.siren.orders == ["on", "off"]
    assert home.api.call("GET", home.siren.path)["last_tested_at"]
    assert home.api.call("GET", home.owner.path)["last_tested_at"] is None


def test_no_sound_check_comes_late_after_downtime(scheduled):
    wait = until(scheduled, 11) + 15 * 3600
    scheduled.server.stop()
    scheduled.server.time.skipped += wait
    scheduled.server.start()
    scheduled.server.wait(300, step=100)

    assert scheduled.siren.orders == []
    assert "left out" in scheduled.api.request("GET", f"{scheduled.path}/logbook").text


def test_a_clock_that_steps_onto_the_time_sounds_nothing(scheduled):
    scheduled.server.time.stepped += until(scheduled, 11) - 3600
    skip(scheduled, 3601)
    assert scheduled.siren.orders == []


def test_a_siren_that_fails_its_sound_check_is_told_and_not_counted_as_tested(scheduled):
    with StandInSiren() as unplugged:
        scheduled.api.request("PATCH", scheduled.siren.path, json={"url": unplugged.url})
    skip(scheduled, until(scheduled, 11) + 1)
    scheduled.server.wait(60)

    assert scheduled.owner.told("the siren Landing")
    assert scheduled.api.call("GET", scheduled.siren.path)["last_tested_at"] is None


@pytest.mark.parametrize(
    ("schedule", "after", "expected"),
    [
        ({}, "2027-03-22", ["03-28 11:00", "04-04 11:00"]),
        ({"time": "02:30"}, "2027-03-22", ["03-28 03:30", "04-04 02:30"]),
        ({"time": "02:30"}, "2027-10-25", ["10-31 02:30", "11-07 02:30"]),
        ({"every": "month"}, "2027-03-08", ["04-04 11:00", "05-02 11:00"]),
    ],
)
def test_the_schedule_keeps_local_time_when_the_clocks_change(schedule, after, expected):
    home = Home(1, "Flat", time_zone=ZONE.key, sound_check=SUNDAYS | schedule)
    wall = datetime.fromisoformat(after).timestamp()
    for time in expected:
        wall = routine.next_sound_check(home, wall)
        assert f"{routine.local_time(home, wall):%m-%d %H:%M}" == time


@pytest.mark.parametrize("fields", [{"time_zone": "Berlin"}, {"sound_check": SUNDAYS | {"time": "25:00"}}])
def test_a_bad_zone_or_time_is_refused_by_name(home, fields):
    response = home.api.request("PATCH", home.path, json=fields)
    assert response.status_code == 422 and next(iter(fields)) in response.json()["detail"]
