"""One server on PostgreSQL, and two."""

import psycopg

from app.demo.siren import StandInSiren
from benchmarks import replicas, rig
from benchmarks.bench import NODES, in_turns, load_on, show, textbook_load
from tests.support.postgresql import PostgreSQL, find_binaries


def on_postgresql(bench):
    """The database shares the load's core, as if it were another machine."""
    with (
        PostgreSQL() as postgresql,
        bench.served("postgresql", url=(url := postgresql.new_database())) as server,
    ):
        yardstick, singles, batches = in_turns(
            textbook_load(bench.textbook), load_on(server), load_on(server, batch=500)
        )
        show("PostgreSQL, single readings", f"{singles:,.0f}/s, {singles / yardstick:.1f}x")
        show("  batches of 500", f"{batches:,.0f}/s, {batches / yardstick:.0f}x")
        with psycopg.connect(url) as connection:
            [[size]] = connection.execute(
                "SELECT pg_total_relation_size('readings') / count(*) FROM readings"
            )
        show("  bytes a reading", size)


def with_two_replicas(bench):
    with PostgreSQL() as postgresql, StandInSiren() as fresh:
        url = postgresql.new_database()
        rig.seed(url, fresh.url, NODES)
        settings = bench.twilio.settings | {"HEARTHWATCH_DATABASE_URL": url}
        with (
            rig.Hearthwatch(bench.scratch / "here", settings) as here,
            rig.Hearthwatch(bench.scratch / "there", settings) as there,
        ):
            revoked = max(replicas.revocation_s(here, there, node) for node in range(1, 21))
            show("Two replicas, a revoked token to its 401, worst of 20", f"{revoked * 1000:.0f} ms")
            changed = max(replicas.new_number_s(here, there, bench.twilio, home) for home in range(21, 41))
            show("  a changed contact to a text there, worst of 20", f"{changed * 1000:.0f} ms")
            taken = max(replicas.takeover_s(there, fresh, node) for node in range(41, 44))
            show("  a kill in mid-delivery to the siren, worst of 3", f"{taken:.1f} s")


def measure(bench):
    if not find_binaries():
        show("PostgreSQL", "not installed, so not measured")
        return
    on_postgresql(bench)
    with_two_replicas(bench)
