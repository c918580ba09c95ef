"""Readings over HTTP, beside the textbook server."""

import sqlite3
from contextlib import ExitStack, closing

from benchmarks import rig
from benchmarks.bench import NODES, in_turns, load_on, show, textbook_load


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


def other_air(bench):
    """Compare each other load with quiet air from the same kind of server."""
    loads = {
        "Every node in smoke": ("smoke", "bp"),
        "The particle kit, quiet": ("quiet-particles", "bp"),
        "The particle kit, every node in particles": ("particles", "bp"),
        "Quiet air with fusion": ("quiet", "fusion"),
    }
    with ExitStack() as stack:
        usual = stack.enter_context(bench.served("usual"))
        servers = [
            (stack.enter_context(bench.served(f"{air}-{model}", HEARTHWATCH_MODEL=model)), air)
            for air, model in loads.values()
        ]
        quiet, *rates = in_turns(
            load_on(usual, seconds=2), *(load_on(server, seconds=2, air=air) for server, air in servers)
        )
        for name, (server, air), rate in zip(loads, servers, rates, strict=True):
            _check_judging(server, by_network=not air.startswith("quiet"))
            show(f"{name}, single readings", f"{rate:,.0f}/s, {rate / quiet:.0%} of quiet air")


def _check_judging(server, by_network):
    """Refuse a figure unless its load did what it says. Only a network gives a clear room a probability."""
    for node in range(1, NODES + 1, 50):
        for reading in server.api.call("GET", f"/v1/nodes/{node}/readings?limit=10")["items"]:
            if reading["state"] != "clear" or bool(reading["fire_probability"]) != by_network:
                raise RuntimeError(f"Node {node} was not judged as the load intends: {reading}")
    if "hearthwatch_open_incidents 0.0" not in server.api.request("GET", "/metrics").text:
        raise RuntimeError("The load opened an incident.")


def measure(bench):
    ingest(bench)
    memory(bench)
    other_air(bench)
