"""The delay from a reading to its siren, idle and under load."""

from app.demo.siren import StandInSiren
from benchmarks import alarms, rig
from benchmarks.bench import NODES, show

FIRES = 200
QUIET_NODES = NODES - FIRES


def measure(bench):
    fires = range(QUIET_NODES + 1, NODES + 1)
    yardstick = alarms.p99_ms(bench.textbook, bench.sirens, fires)
    show("Textbook, reading to siren, p99", f"{yardstick:.1f} ms")
    with bench.served("idle") as server:
        idle = alarms.p99_ms(server.url, bench.sirens, fires)
        show("Reading to siren when idle, p99", f"{idle:.1f} ms, {idle / yardstick:.1f}x")
    with bench.served("busy") as server:
        full_load = rig.readings_per_second(server.url, 2, QUIET_NODES)
        # Each connection waits for its answer as well, so the pause is a little under its share.
        pause_ms = max(1, round(0.7 * rig.CONNECTIONS / (full_load / 2) * 1000))
        load = rig.start_load(server.url, 12, QUIET_NODES, pause_ms=pause_ms)
        busy = alarms.p99_ms(server.url, bench.sirens, fires, until=lambda: load.poll() is not None)
        show(f"  at {rig.requests_per_second(load) / full_load:.0%} of full load", f"{busy:.1f} ms")
        show("  peak memory", f"{rig.peak_megabytes(server.process):.0f} MB")
    with StandInSiren() as fresh:
        (bench.scratch / "storm").mkdir()
        rig.seed(f"sqlite:///{bench.scratch / 'storm' / 'hearthwatch.db'}", fresh.url, NODES)
        with bench.served("storm") as server:
            last = alarms.all_at_once_s(server.url, fresh, range(1, NODES + 1))
            show("1,000 homes alarming at once, to the last siren", f"{last:.1f} s")
