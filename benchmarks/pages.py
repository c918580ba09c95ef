"""Times the pages and lists that people open, on a home with a simulated year and on 1,000 homes."""

import statistics
import time
from itertools import chain
from pathlib import Path

import msgspec
import requests
from sqlalchemy import delete, insert, text, update

from app.clock import Moment
from app.domain.delivery import Delivery
from app.incidents.home import Home
from app.incidents.incident import Incident, Room
from app.messages import message
from app.storage import saving, tables
from app.storage.database import Database
from benchmarks import commands, rig
from benchmarks.bench import show

DAY = 86_400
ROOMS, EVERY_S, RAW_DAYS, DAYS = 8, 5, 7, 365
TROUBLES_A_DAY, HOMES, REQUESTS = 20, 1000, 9


def measure(bench):
    for line in chain(_a_year(bench), _many_homes(bench)):
        show(*line)


def _a_year(bench):
    (folder := bench.scratch / "year").mkdir()
    seed_a_year(f"sqlite:///{folder / 'hearthwatch.db'}", bench.sirens.url)
    with bench.served("year", texting=False) as server, _signed_in(server, ROOMS) as browser:
        for name, path in {
            "A home with a year of data, the live page": "/",
            "  with its upkeep": "/?show=upkeep",
            "  its charts": "/curves?room=1",
            "  an incident's page": "/incident?id=inc_0",
            "  a 30-day report, the page": "/logbook",
            "  as CSV": "/logbook?csv=true",
            "  by the API": "/v1/homes/1/logbook",
        }.items():
            yield name, _timed(server, browser, path)
        for command in "report", "doctor":
            yield f"  `{command}`", commands.timed(server, command)


def _many_homes(bench):
    with bench.served("many-homes", HOMES) as server, _signed_in(server, HOMES) as browser:
        yield "1,000 homes, the list's page", _timed(server, browser, "/")
        yield "  all of them by /v1/homes", _timed(server, browser, "/v1/homes?limit=1000")
        yield "  all of them by /v1/status", _timed(server, browser, "/v1/status")


def _signed_in(server, nodes):
    """Have each node heard, and give the admin's browser."""
    for node in range(1, nodes + 1):
        server.api.report(f"node-{node}", {"temperature": 21.1, "smoke": 0.1, "co": 0.5})
    browser = requests.Session()
    browser.trust_env = False
    browser.headers.update({"Authorization": f"Bearer {server.admin_token}", "Origin": server.url})
    browser.post(f"{server.url}/sign-in", {"code": server.admin_token}).raise_for_status()
    return browser


def _timed(server, browser, path):
    def busy_s():
        tasks = Path(f"/proc/{server.process.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9

    def once():
        began, busy = time.monotonic(), busy_s()
        browser.get(server.url + path).raise_for_status()
        return time.monotonic() - began, busy_s() - busy

    waited, worked = map(statistics.median, zip(*(once() for _ in range(REQUESTS)), strict=True))
    return f"{waited * 1000:.0f} ms, processor {worked * 1000:.0f} ms"


def seed_a_year(url, siren_url):
    """Store what default retention leaves of one home's year: a week of readings, then minute summaries."""
    rig.seed(url, siren_url, ROOMS, RAW_DAYS * DAY // EVERY_S - 720, EVERY_S)
    database, now, changes = Database(url), time.time(), saving.Changes()
    changes.add_home(_noisy_year(now))
    with database.writer.begin() as connection:
        connection.execute(update(tables.nodes).values(home_id=1))
        connection.execute(delete(tables.homes).where(tables.homes.c.id > 1))
        for name in "events", "deliveries", "incidents":
            connection.execute(insert(getattr(tables, name)), getattr(changes, name))
        fill = """
            WITH RECURSIVE n(seq) AS (SELECT 1 UNION ALL SELECT seq + 1 FROM n WHERE seq < :count)
            INSERT INTO summaries (node_id, seq, time, received_at, count, temperature_mean, temperature_max,
                                   smoke_mean, smoke_max, co_mean, co_max)
            SELECT id, seq - :count, :start + 60 * seq, :start + 60 * seq, 12, 21.1, 21.2, 0.1, 0.2, 0.5, 1
            FROM nodes CROSS JOIN n"""
        minutes = (DAYS - RAW_DAYS - 1) * 1440
        connection.execute(text(fill), {"count": minutes, "start": now - (DAYS - 1) * DAY})
    database.close()


def _noisy_year(now):
    """Give a home that has had 20 troubles a day, and each week a test and an alarm with 40 deliveries."""
    home = Home(1, "Home 1")

    def record(at, kind, detail, delivery=None):
        home.record(Moment(wall=at, monotonic=at), kind, detail, delivery)

    def deliver(at, purpose):
        number, incident = len(home.changes().events), home.incident and home.incident.id
        sent = Delivery(f"dlv_{number}", "siren", 1, "Hall", purpose, "", at, None, at, incident, siren="on")
        sent.status = "delivered"
        home.changes().deliveries[sent.id] = sent
        record(at, "delivery", "The siren Hall is on.", sent)

    for day in reversed(range(DAYS)):
        start = now - (day + 1) * DAY
        for number in range(TROUBLES_A_DAY):
            at, key = start + 3600 * number, f"node/{number % ROOMS + 1}/bridge"
            trouble = message("trouble-bridge", node=f"Room {number % ROOMS + 1}")
            record(at, "trouble", message("trouble-sentence", trouble=trouble, key=key))
            record(at + 600, "recovery", message("event-recovery", trouble=trouble, key=key))
        if day % 7 == 0:
            at = start + 3600 * TROUBLES_A_DAY
            record(at, "test", "The admin started a test.")
            deliver(at, "test")
            rooms = {room: Room(f"Room {room}", "Smoke.", ["fire"]) for room in (1, 2, 3)}
            alarm = Incident(f"inc_{day}", "fire", at + 600, "", rooms=rooms, closed_at=at + 1800)
            home.incident = home.changes().incidents[alarm.id] = msgspec.structs.replace(
                alarm, closed_by="Ann"
            )
            for repeat in range(40):
                deliver(at + 600 + 30 * repeat, "alarm")
            home.incident = None
    return home
