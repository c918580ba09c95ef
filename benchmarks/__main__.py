"""Prints every figure of docs/server/performance.md. Needs Linux, two idle cores and wrk."""

import compileall
import os
import resource
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psycopg

from app.demo.siren import StandInSiren
from app.demo.twilio import StandInTwilio
from benchmarks import alarms, overload, replay, replicas, rig
from tests.support.postgresql import PostgreSQL, find_binaries

NODES, FIRES, ROUNDS, SECONDS = 1000, 300, 3, 6
QUIET_NODES = NODES - FIRES
LARGE_NODES, LARGE_READINGS_EACH = 10_000, 1000
LONG_S = 15
"""Several rounds of filing, each of which takes 4 seconds with so many nodes."""


def show(measure, figure):
    print(f"{measure:<62}{figure}", flush=True)


@contextmanager
def served(name, nodes=NODES, readings_each=0, url=None, texting=True, **settings):
    """A fresh server on `name`'s database, which is seeded the first time."""
    folder = scratch / name
    url = url or f"sqlite:///{folder / 'hearthwatch.db'}"
    if not folder.exists():
        folder.mkdir()
        rig.seed(url, sirens.url, nodes, readings_each)
    settings |= {"HEARTHWATCH_DATABASE_URL": url} | (twilio.settings if texting else {})
    with rig.Hearthwatch(folder, settings) as server:
        yield server


def in_turns(*runs):
    """The median of each, taking turns so that the machine's moods fall on all alike."""
    rounds = [[run() for run in runs] for _ in range(ROUNDS)]
    return [statistics.median(figures) for figures in zip(*rounds, strict=True)]


def load_on(server, nodes=NODES, batch=1, seconds=SECONDS):
    def run():
        count = seconds * rig.readings_per_second(server.url, seconds, nodes, batch)
        return count / (seconds + rig.busy_afterwards_s(server.process))

    return run


def textbook_load(url):
    return lambda: rig.readings_per_second(url, SECONDS, NODES)


def ingest(textbook):
    with served("ingest") as server:
        yardstick, singles, batches = in_turns(
            textbook_load(textbook), load_on(server), load_on(server, batch=500)
        )
        show("Textbook, single readings", f"{yardstick:,.0f}/s")
        show("Single readings", f"{singles:,.0f}/s, {singles / yardstick:.1f}x")
        show("Batches of 500", f"{batches:,.0f}/s, {batches / yardstick:.0f}x")
        show("Start-up to serving", f"{server.start_up_s:.2f} s")
    with rig.Hearthwatch(scratch / "first-start", twilio.settings) as server:
        show("  the first start, which makes the database", f"{server.start_up_s:.2f} s")
    with closing(sqlite3.connect(scratch / "ingest" / "hearthwatch.db")) as database:
        [[count]] = database.execute("SELECT count(*) FROM readings")
    show("SQLite, bytes a reading", f"{(scratch / 'ingest' / 'hearthwatch.db').stat().st_size / count:.0f}")
    return singles


def memory():
    for texting, name in ((False, "Default settings"), (True, "Twilio set up")):
        with served(name, texting=texting) as server:
            peaks = []
            for batch in (1, 500):
                load_on(server, batch=batch)()
                peaks.append(rig.peak_megabytes(server.process))
            show(f"{name}, peak memory with singles; batches", "{:.0f} MB; {:.0f} MB".format(*peaks))


def with_fusion():
    with served("bp") as usual, served("fusion", HEARTHWATCH_MODEL="fusion") as fusion:
        yardstick, rate = in_turns(load_on(usual), load_on(fusion))
        show("Single readings with fusion", f"{rate:,.0f}/s, {rate / yardstick:.0%} of bp's")


def latency(textbook, full_load):
    fires = range(QUIET_NODES + 1, NODES + 1)
    yardstick = alarms.p99_ms(textbook, sirens, fires)
    show("Textbook, reading to siren, p99", f"{yardstick:.1f} ms")
    with served("idle") as server:
        idle = alarms.p99_ms(server.url, sirens, fires)
        show("Reading to siren when idle, p99", f"{idle:.1f} ms, {idle / yardstick:.1f}x")
    with served("busy") as server:
        # Each connection waits for its answer as well, so the pause is a little under its share.
        pause_ms = max(1, round(0.7 * rig.CONNECTIONS / (full_load / 2) * 1000))
        load = rig.start_load(server.url, 20, QUIET_NODES, pause_ms=pause_ms)
        busy = alarms.p99_ms(server.url, sirens, fires, until=lambda: load.poll() is not None)
        show(f"  at {rig.requests_per_second(load) / full_load:.0%} of full load", f"{busy:.1f} ms")
        show("  peak memory", f"{rig.peak_megabytes(server.process):.0f} MB")
    with StandInSiren() as fresh:
        (scratch / "storm").mkdir()
        rig.seed(f"sqlite:///{scratch / 'storm' / 'hearthwatch.db'}", fresh.url, NODES)
        with served("storm") as server:
            last = alarms.all_at_once_s(server.url, fresh, range(1, NODES + 1))
            show("1,000 homes alarming at once, to the last siren", f"{last:.1f} s")


def ten_times_the_size():
    with (
        served("small", NODES, LARGE_READINGS_EACH) as small,
        served("large", LARGE_NODES, LARGE_READINGS_EACH) as large,
    ):
        usual, rate = in_turns(load_on(small, seconds=LONG_S), load_on(large, LARGE_NODES, seconds=LONG_S))
        show(
            "10,000 nodes and 10 million readings, single readings",
            f"{rate:,.0f}/s, {rate / usual:.0%} of small",
        )
        show(
            "  start-up; peak memory", f"{large.start_up_s:.2f} s; {rig.peak_megabytes(large.process):.0f} MB"
        )
        pages = ["homes?cursor=8000&", "nodes/5000/readings?", "nodes/9000/readings?order=oldest&"]
        pages += ["nodes/7000/readings?until=2020-01-01&", "nodes/1/summaries?"]
        pages += [
            f"homes/9000/{part}?" for part in ("nodes", "contacts", "incidents", "timeline", "deliveries")
        ]
        slowest = max(
            statistics.median(_ms(large, f"/v1/{page}limit=1000") for _ in range(5)) for page in pages
        )
        show("  slowest page of 1,000", f"{slowest:.0f} ms")
    with served("large", HEARTHWATCH_KEEP_READINGS_DAYS="0.1") as large:

        def pruned(node):
            return large.api.call("GET", f"/v1/nodes/{node}/summaries?limit=1")["items"]

        while not pruned(1):
            time.sleep(0.2)
        delay = alarms.p99_ms(large.url, sirens, range(1, FIRES + 1))
        show(
            "  reading to siren while pruning, p99",
            f"{delay:.1f} ms" + " (pruning ended)" * bool(pruned(LARGE_NODES)),
        )


def on_postgresql(textbook):
    """The database shares the load's core, as if it were another machine."""
    with PostgreSQL() as postgresql, served("postgresql", url=(url := postgresql.new_database())) as server:
        yardstick, singles, batches = in_turns(
            textbook_load(textbook), load_on(server), load_on(server, batch=500)
        )
        show("PostgreSQL, single readings", f"{singles:,.0f}/s, {singles / yardstick:.1f}x")
        show("  batches of 500", f"{batches:,.0f}/s, {batches / yardstick:.0f}x")
        with psycopg.connect(url) as connection:
            [[size]] = connection.execute(
                "SELECT pg_total_relation_size('readings') / count(*) FROM readings"
            )
        show("  bytes a reading", size)


def with_two_replicas():
    with PostgreSQL() as postgresql, StandInSiren() as fresh:
        url = postgresql.new_database()
        rig.seed(url, fresh.url, NODES)
        settings = twilio.settings | {"HEARTHWATCH_DATABASE_URL": url}
        with (
            rig.Hearthwatch(scratch / "here", settings) as here,
            rig.Hearthwatch(scratch / "there", settings) as there,
        ):
            revoked = max(replicas.revocation_s(here, there, node) for node in range(1, 21))
            show("Two replicas, a revoked token to its 401, worst of 20", f"{revoked * 1000:.0f} ms")
            changed = max(replicas.new_number_s(here, there, twilio, home) for home in range(21, 41))
            show("  a changed contact to a text there, worst of 20", f"{changed * 1000:.0f} ms")
            taken = max(replicas.takeover_s(there, fresh, node) for node in range(41, 44))
            show("  a kill in mid-delivery to the siren, worst of 3", f"{taken:.1f} s")


def replaying():
    (_, short), (rate, long) = (
        replay.rows_per_second_and_megabytes(scratch, rows) for rows in (10**5, 10**6)
    )
    show("Replay of a million rows", f"{rate:,.0f} rows/s")
    show("  peak memory, and with a tenth of the rows", f"{long:.0f} MB, {short:.0f} MB")


def _ms(server, path):
    began = time.monotonic()
    server.api.request("GET", path).raise_for_status()
    return (time.monotonic() - began) * 1000


if not shutil.which("wrk"):
    sys.exit("The benchmark needs wrk. On Debian: apt-get install wrk")
resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
for package in ("app", "ml"):
    compileall.compile_dir(package, quiet=1)  # As an install does.
with ExitStack() as stack:
    os.sched_setaffinity(0, {rig.LOAD_CORE})
    scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=".", prefix=".bench-"))).resolve()
    sirens, twilio = stack.enter_context(StandInSiren()), stack.enter_context(StandInTwilio())
    textbook_url = stack.enter_context(rig.textbook(scratch / "textbook", f"{sirens.url}/textbook"))
    latency(textbook_url, full_load=ingest(textbook_url))
    memory()
    for line in overload.measure(scratch / "overload").items():
        show(*line)
    with_fusion()
    replaying()
    ten_times_the_size()
    if find_binaries():
        on_postgresql(textbook_url)
        with_two_replicas()
