"""Readings over HTTP, beside the textbook server."""

import sqlite3
from contextlib import closing

from benchmarks import rig
from benchmarks.bench import in_turns, load_on, show, textbook_load


def ingest(bench):
    with bench.served("ingest") as server:
        yardstick, singles, batches = in_turns(
            textbook_load(bench.textbook), load_on(server), load_on(server, batch=500)
        )
        show("Textbook, single readings", f"{yardstick:,.0f}/s")
        show("Single readings", f"{singles:,.0f}/s, {singles / yardstick:.1f}x")
        show("Batches of 500", f"{batches:,.0f}/s, {batches / yardstick:.0f}x")
        show("Start-up to serving", f"{server.start_up_s:.2f} s")
    with rig.Hearthwatch(bench.scratch / "first-start", bench.twilio.settings) as server:
        show("  the first start, which makes the database", f"{server.start_up_s:.2f} s")
    with closing(sqlite3.connect(bench.scratch / "ingest" / "hearthwatch.db")) as database:
        [[count]] = database.execute("SELECT count(*) FROM readings")
    show(
        "SQLite, bytes a reading",
        f"{(bench.scratch / 'ingest' / 'hearthwatch.db').stat().st_size / count:.0f}",
    )


def memory(bench):
    for texting, name in ((False, "Default settings"), (True, "Twilio set up")):
        with bench.served(name, texting=texting) as server:
            peaks = []
            for batch in (1, 500):
                load_on(server, batch=batch)()
                peaks.append(rig.peak_megabytes(server.process))
            show(f"{name}, peak memory with singles; batches", "{:.0f} MB; {:.0f} MB".format(*peaks))


def with_fusion(bench):
    with bench.served("bp") as usual, bench.served("fusion", HEARTHWATCH_MODEL="fusion") as fusion:
        yardstick, rate = in_turns(load_on(usual), load_on(fusion))
        show("Single readings with fusion", f"{rate:,.0f}/s, {rate / yardstick:.0%} of bp's")


def measure(bench):
    ingest(bench)
    memory(bench)
    with_fusion(bench)
