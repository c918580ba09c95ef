"""Ten times the nodes and stored readings."""

import statistics
import time

from benchmarks import alarms, rig
from benchmarks.bench import NODES, in_turns, load_on, show

FIRES = 200
LARGE_NODES, LARGE_READINGS_EACH = 10_000, 1000
LONG_S = 6


def measure(bench):
    with (
        bench.served("small", NODES, LARGE_READINGS_EACH) as small,
        bench.served("large", LARGE_NODES, LARGE_READINGS_EACH) as large,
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
    with bench.served("large", HEARTHWATCH_KEEP_READINGS_DAYS="0.1") as large:

        def pruned(node):
            return large.api.call("GET", f"/v1/nodes/{node}/summaries?limit=1")["items"]

        while not pruned(1):
            time.sleep(0.2)
        delay = alarms.p99_ms(large.url, bench.sirens, range(1, FIRES + 1))
        show(
            "  reading to siren while pruning, p99",
            f"{delay:.1f} ms" + " (pruning ended)" * bool(pruned(LARGE_NODES)),
        )


def _ms(server, path):
    began = time.monotonic()
    server.api.request("GET", path).raise_for_status()
    return (time.monotonic() - began) * 1000
