"""The delay from a reading to its siren by each way in: idle, beside resends and beside a large export."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from app.demo.server import Api
from benchmarks import alarms, senders
from benchmarks.bench import NODES, show

WAYS = (senders.Http, senders.Mqtt, senders.HomeAssistant)
EXPORTED_ROWS, RESENDS = 500_000, 2000
RESENDING = range(2, 502)
IDLE_FIRES, EXPORT_FIRES, RESEND_FIRES = range(601, 701), range(701, 801), range(801, 821)


def measure(bench):
    for way in WAYS:
        with senders.served(bench, "siren", way, NODES, EXPORTED_ROWS) as (server, sender):
            _measure_way(bench.sirens, server, sender)


def _measure_way(sirens, server, sender):
    def report(node, reading):
        sender.send([(node, reading)])

    idle = alarms.p99_ms_by(report, sirens, IDLE_FIRES)
    show(f"{sender.name}, reading to siren when idle, p99", f"{idle:.1f} ms")
    with _resending(server) as resend:
        delay = alarms.p99_ms_by(report, sirens, RESEND_FIRES, meanwhile=resend)
    show(f"  behind {RESENDS:,} resends", f"{delay:.0f} ms")
    with _exporting(server) as took:
        delay = alarms.p99_ms_by(report, sirens, EXPORT_FIRES)
    show(f"  beside an export of {EXPORTED_ROWS:,} readings; the export", f"{delay:.0f} ms; {took[0]:.1f} s")


@contextmanager
def _resending(server):
    """Store stamped readings. Gives a context that sends them all again, each on its own connection."""
    rounds = range(RESENDS // len(RESENDING), 0, -1)
    began = time.time()
    batches = [[(node, {"time": began - 5 * age, "co": age}) for node in RESENDING] for age in rounds]
    with senders.Http(NODES) as crowd:
        crowd.start(server)
        for batch in batches:
            crowd.send(batch)
        readings = [each for batch in batches for each in batch]

        @contextmanager
        def resend():
            crowd.post(readings)
            yield
            if any(answer["stored"] for answer in crowd.await_answers(RESENDS)):
                raise RuntimeError("a resend was stored twice")

        with resend():  # This opens the connections.
            pass
        yield resend


@contextmanager
def _exporting(server):
    """Export the first node's readings over and over. Gives the list of how long each time took."""
    took, stop = [], threading.Event()

    def export():
        with closing(Api(server.url, server.admin_token)) as api:
            while not stop.is_set():
                began = time.monotonic()
                rows = api.request("GET", "/v1/nodes/1/readings.csv").content.count(b"\n")
                took.append(time.monotonic() - began)
                if rows <= EXPORTED_ROWS:
                    raise RuntimeError(f"the export had only {rows} lines")

    with ThreadPoolExecutor() as pool:
        exports = pool.submit(export)
        try:
            yield took
        finally:
            stop.set()
        exports.result()
