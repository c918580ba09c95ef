import signal
import threading
from collections import Counter

import pytest

from app.demo.standin import wait_for
from app.incidents import lifecycle
from app.runtime import backlog, store
from app.storage import loading, saving
from tests.faults import outages
from tests.support.household import Household

START = 1_700_000_000
SMOULDERING = [
    {"time": START + 5 * i, "temperature": 21, "smoke": 8 * (i > 5), "co": 12 * (i > 5)} for i in range(14)
]
FIRE = [{"time": START, "smoke": 20}, {"time": START + 5, "smoke": 21}]

OUTAGES = {
    "sqlite locked": lambda process, _: outages.sqlite_locked(process.data_dir),
    "sqlite full": lambda process, _: outages.disk_full(process.process.pid),
    "postgresql stopped": lambda _, get: outages.postgresql_stopped(get("postgresql")),
    "postgresql frozen": lambda _, get: outages.postgresql_frozen(get("postgresql")),
    "postgresql locked": lambda _, get: outages.postgresql_locked(get("database_url"), "LOCK TABLE readings"),
}


def is_healthy(server):
    return server.api.request("GET", "/healthz").ok


def clean(*seconds):
    return [{"time": START + second, "temperature": 21} for second in seconds]


@pytest.mark.parametrize(
    ("database_url", "outage"),
    [pytest.param(name.split()[0], outage, id=name) for name, outage in OUTAGES.items()],
    indirect=["database_url"],
)
def test_a_fire_is_handled_without_the_database_and_recorded_once(process, sirens, twilio, outage, request):
    home = Household(process, sirens)
    process.api.call("PATCH", home.path, json={"escalate_after_s": 1})

    with outage(process, request.getfixturevalue):
        refused = home.kitchen.posts(SMOULDERING)
        assert (refused.status_code, refused.json()["state"]) == (503, "alarm")
        assert home.kitchen.posts(SMOULDERING).status_code == 503
        wait_for(lambda: home.siren.is_on and home.owner.told("FIRE") and home.owner.calls)
        twilio.reply(home.owner.phone, "HUSH")

        def hushed():
            assert not is_healthy(process)
            return home.siren.is_off and home.owner.told("hushed")

        wait_for(hushed, timeout=30)

    wait_for(lambda: is_healthy(process), timeout=30)
    assert home.kitchen.posts(SMOULDERING).json()["stored"] == 0
    assert len(home.kitchen.readings) == len(SMOULDERING)
    assert [incident["status"] for incident in home.incidents] == ["hushed"]
    assert home.timeline.count("Hushed by Owner (by text).") == 1
    assert len(home.owner.texts) == len(home.deliveries("sms")) == 2
    assert home.siren.orders == ["on", "off"]


@pytest.mark.on_both_databases
@pytest.mark.parametrize("ending", ["lands late", "lands, but the answer is lost"])
def test_a_commit_that_was_given_up_on_is_not_repeated(home, monkeypatch, ending):
    write, released = saving.write, threading.Event()

    def slow_write(connection, changes):
        write(connection, changes)
        if changes.incidents and not released.is_set():
            released.wait(30)
            if ending != "lands late":
                connection.commit()
                connection.exec_driver_sql("not a statement")

    monkeypatch.setattr(saving, "write", slow_write)
    later = {"time": START + 10, "smoke": 22}
    with monkeypatch.context() as impatient:
        impatient.setattr(store, "PATIENCE_S", 1)
        assert home.kitchen.posts(FIRE).status_code == 503
    assert home.kitchen.posts([*FIRE, later]).status_code == 503
    home.server.settle()
    assert home.siren.is_on

    released.set()
    wait_for(lambda: is_healthy(home.server))
    home.server.restart()
    home.server.wait(20, step=5)

    assert [reading["smoke"] for reading in home.kitchen.readings] == [20, 21, 22]
    assert (len(home.incidents), len(home.owner.texts), home.siren.orders) == (1, 1, ["on"])
    assert set(Counter(home.timeline).values()) == {1}


def test_a_whole_incident_can_pass_while_the_database_is_away(home):
    with outages.sqlite_locked(home.server.settings.data_dir):
        home.kitchen.posts({"smoke": 30})
        home.server.wait(80)
        assert home.siren.is_on
        for _ in range(30):
            home.server.wait(10)
            home.kitchen.posts({"smoke": 0})
            home.server.settle()
        assert home.siren.is_off

    wait_for(lambda: is_healthy(home.server))
    assert [incident["status"] for incident in home.incidents] == ["closed"]
    assert [text.split()[0] for text in home.owner.texts if "database" not in text] == ["FIRE", "All"]
    assert home.owner.told("database cannot be used")
    assert len(home.kitchen.readings) == 31


def test_an_admin_can_hush_while_the_database_is_away(home):
    home.kitchen.smoulders()
    path = f"/v1/incidents/{home.incident['id']}/hush"

    with outages.sqlite_locked(home.server.settings.data_dir):
        assert home.api.post(path)["status"] == "hushed"
        home.server.settle()
        assert home.siren.is_off


def test_the_server_starts_on_a_locked_database_and_sounds(home):
    with outages.sqlite_locked(home.server.settings.data_dir):
        home.server.restart()
        assert home.kitchen.posts(FIRE).status_code == 503
        wait_for(lambda: home.siren.is_on and home.owner.texts)


def test_a_stored_reading_that_is_resent_in_an_outage_is_stored_once(home):
    home.kitchen.posts(clean(0, 5))
    with outages.sqlite_locked(home.server.settings.data_dir):
        assert home.kitchen.posts(clean(0, 5, 10)).status_code == 503

    wait_for(lambda: is_healthy(home.server))
    assert len(home.kitchen.readings) == 3


def test_the_backlog_is_bounded_spares_a_fire_and_is_not_worn_down_by_resends(home, monkeypatch):
    monkeypatch.setattr(backlog, "MOST_READINGS", 10)
    with outages.sqlite_locked(home.server.settings.data_dir):
        for _ in range(3):
            home.hall.posts(clean(*range(25)))
        home.kitchen.posts(FIRE)

    wait_for(lambda: is_healthy(home.server))
    assert len(home.kitchen.readings) == 2
    assert len(home.hall.readings) == 10
    assert home.hall.posts(clean(*range(25))).json()["stored"] == 15


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_home_that_someone_keeps_locked_still_escalates(home, database_url):
    home.kitchen.burns()

    with outages.postgresql_locked(database_url, "SELECT 1 FROM homes FOR UPDATE"):
        home.server.wait(125, step=125)
        assert home.owner.calls and not is_healthy(home.server)


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
@pytest.mark.parametrize("order", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_the_server_stops_when_told_though_its_database_hangs(process, postgresql, order):
    with outages.postgresql_frozen(postgresql):
        assert process.api.request("GET", "/v1/homes").status_code == 503
        process.process.send_signal(order)
        assert process.process.wait(60) == -order


def test_a_bug_in_storing_stops_no_alarm(home, monkeypatch):
    def fail(*_):
        raise TypeError

    with monkeypatch.context() as broken:
        broken.setattr(loading, "lock", fail)
        assert home.kitchen.posts(FIRE).json()["state"] == "alarm"
        home.server.settle()
        assert home.siren.is_on

    wait_for(lambda: is_healthy(home.server))
    assert len(home.incidents) == len(home.owner.texts) == 1


def test_a_bug_in_the_timers_of_one_home_reaches_no_other(home, sirens, monkeypatch):
    cursed, advance = Household(home.server, sirens, "Mill House", "+12025550150"), lifecycle.advance
    cursed.kitchen.burns()
    home.kitchen.burns()
    monkeypatch.setattr(lifecycle, "advance", lambda h, now: 1 / 0 if h.id == cursed.id else advance(h, now))

    home.server.wait(125)
    assert home.owner.calls and not cursed.owner.calls

    monkeypatch.undo()
    home.server.wait(2)
    assert cursed.owner.calls


def test_a_disk_with_room_only_for_the_trial_stays_unhealthy_and_is_logged_once(home, monkeypatch, caplog):
    write, failures = saving.write, []

    def no_room_for_readings(connection, changes):
        if any(readings for *_, readings in changes.nodes):
            failures.append(changes)
            raise OSError
        return write(connection, changes)

    def has_failed_again():
        assert not is_healthy(home.server)
        return len(failures) > 2

    monkeypatch.setattr(saving, "write", no_room_for_readings)
    assert home.kitchen.posts(clean(0)).status_code == 503

    wait_for(has_failed_again)
    assert caplog.text.count("Cannot store") == 1
