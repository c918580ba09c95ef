"""Backlogs, clocks that count from boot, and nodes that report at their own pace."""

import pytest

NOW = 1_790_000_000
WEEK = 7 * 86_400


def clean_backlog(start, count=20):
    return [{"time": start + 5 * i, "temperature": 21, "smoke": 0, "co": 0} for i in range(count)]


def test_a_live_fire_is_seen_between_the_chunks_of_a_backlog(home):
    for i in range(2):
        home.kitchen.sends({"time": NOW + 5 * i, "smoke": 25}, after=5)
        home.kitchen.sends(clean_backlog(NOW - 7200 + 100 * i))

    assert home.siren.is_on
    assert len(home.kitchen.readings) == 42


def test_a_backlog_neither_ends_an_alarm_nor_lets_a_hush_through(home):
    home.kitchen.sends([{"time": NOW + i, "co": 800} for i in range(3)])
    home.server.wait(150, step=50)
    for chunk in range(5):
        home.kitchen.sends(clean_backlog(NOW - 3000 + 100 * chunk), after=1)

    assert home.admin("hush").status_code == 409 and home.siren.is_on


def test_a_clock_that_steps_back_in_a_fire_still_lets_it_end(home):
    home.kitchen.sends([{"time": NOW + i, "smoke": 20} for i in range(3)])
    for reading in clean_backlog(NOW - 3600, count=36):
        home.kitchen.sends(reading, after=5)

    assert home.incident["status"] == "closed"


def test_yesterdays_fires_sound_long_enough_to_be_heard_and_make_one_text(home):
    for chunk in range(10):
        home.kitchen.sends([{"time": NOW + 500 * chunk + 5 * i, "smoke": 25 * (i < 5)} for i in range(100)])
        home.hall.sends({"smoke": 0})

    assert home.siren.is_on and len(home.incidents) == len(home.owner.texts) == 1


def test_a_buffer_sent_newest_first_with_a_reading_for_each_sensor(home):
    buffer = []
    for i in range(80):
        buffer += [{"time": NOW + 5 * i, "temperature": 21}, {"time": NOW + 5 * i, "smoke": 25 * (i > 70)}]

    assert home.kitchen.sends(buffer[::-1])["state"] == "alarm"


def test_a_clock_that_counts_from_boot_does_not_make_next_weeks_fire_a_resend(home):
    home.kitchen.sends({"time": 2, "smoke": True})
    home.kitchen.sends({"time": 60, "smoke": False}, after=58)
    home.server.wait(WEEK, step=WEEK)
    assert home.siren.is_off

    home.kitchen.sends({"time": 2, "smoke": True})
    assert home.siren.is_on


def test_a_clock_set_back_in_steady_air_costs_only_the_first_repeat(home):
    for i in [*range(10)] * 2:
        home.kitchen.sends({"time": NOW + 60 * i, "smoke": 0}, after=60)

    assert len(home.kitchen.readings) == 19


def test_resends_are_known_after_a_backlog_and_within_one_second(home):
    home.kitchen.sends(clean_backlog(NOW))
    home.kitchen.sends(clean_backlog(NOW - 500), after=700)
    stored = [home.hall.sends({"time": NOW, "smoke": smoke})["stored"] for smoke in (0.1, 0.2, 0.2)]

    assert home.kitchen.sends(clean_backlog(NOW))["stored"] == 0
    assert stored == [1, 1, 0]


def test_one_glitch_of_a_node_that_sends_each_sensor_apart_once_a_minute_is_no_alarm(home):
    for minute in range(6):
        for reading in ({"temperature": 21}, {"smoke": 0}, {"co": 400 * (minute == 4)}):
            home.kitchen.sends(reading)
        home.server.wait(60, step=60)

    assert home.incidents == []


def test_a_power_on_value_from_a_slow_node_is_no_alarm_and_its_pace_no_fault(home):
    home.kitchen.sends({"temperature": 85})
    home.hall.sends({"smoke": 0})
    home.server.wait(60, step=20)
    home.kitchen.sends({"temperature": 21})
    home.server.wait(170, step=85)

    assert home.incidents == home.owner.texts == []


def test_a_glitch_just_before_the_server_goes_down_can_still_be_taken_back(home):
    home.kitchen.reports(for_seconds=20)
    home.kitchen.reports(temperature=85)
    home.server.stop()
    home.server.time.skipped += 45
    home.server.start()
    home.server.settle()
    home.kitchen.reports()

    assert home.incidents == []


@pytest.mark.parametrize(("ppm", "every_minutes", "by_minute"), [(100, 15, 30), (50, 10, 80)])
def test_a_slow_reporter_meets_the_co_windows(home, ppm, every_minutes, by_minute):
    home.kitchen.reports(co=ppm, every=60 * every_minutes, for_seconds=60 * (by_minute + every_minutes))

    assert home.incident["kind"] == "co"


def test_an_older_no_does_not_cancel_a_yes(home):
    now = home.server.time.wall()
    home.hall.states_after({"time": now, "smoke": True}, {"time": now - 10, "smoke": False}, every=1)
    home.server.wait(150, step=50)

    assert home.siren.is_on


def test_a_resent_no_does_not_cancel_the_yes_that_followed_it(home):
    no, yes = {"time": 1_790_000_000, "smoke": False}, {"time": 1_790_000_005, "smoke": True}
    assert home.hall.states_after(no, yes, no) == ["clear", "alarm", "alarm"]

    home.server.wait(150, step=50)
    assert home.siren.is_on


def test_a_sleeping_detectors_no_is_not_a_resend(home):
    for uptime, smoke in (2, False), (3, False), (2, True), (2, False):
        home.hall.sends({"time": uptime, "smoke": smoke}, after=30)
    home.server.wait(900, step=150)

    assert home.incidents and home.siren.is_off


def test_a_sleeper_that_always_wakes_on_the_same_date_alarms_each_time(home):
    woke = 1_704_067_200
    for _ in range(2):
        batch = [{"time": woke + 1, "temperature": 21}, {"time": woke + 2, "smoke": True}]
        assert home.hall.sends(batch, after=5)["state"] == "alarm"
        home.hall.sends({"time": woke + 3, "smoke": False}, after=5)
        home.server.wait(150, step=75)


@pytest.mark.parametrize("in_a_batch", [False, True])
def test_a_resent_glitch_does_not_confirm_itself_under_a_clock_that_counts_from_boot(home, in_a_batch):
    first, second, glitch, after, last = (
        {"time": time, "temperature": 85 if time == 100 else 21, "smoke": 0} for time in range(90, 115, 5)
    )
    resent, between = ([glitch, after], last) if in_a_batch else (glitch, after)
    home.hall.states_after(first, second, resent, between, resent)

    assert home.incidents == []
