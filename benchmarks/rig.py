"""Servers on one core, and the load that is put on them from the other."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import requests
from sqlalchemy import insert, text

from app.demo.server import ServerProcess, free_port
from app.demo.standin import wait_for
from app.ingest.state import NodeState, pack
from app.runtime.readings import hash_token
from app.storage import tables
from app.storage.database import Database
from app.storage.migrate import migrate

SERVER_CORE, LOAD_CORE = sorted(os.sched_getaffinity(0))[:2]
CONNECTIONS = 64


@contextmanager
def on_the_server_core():
    """Pin whatever is started inside to the server's core."""
    os.sched_setaffinity(0, {SERVER_CORE})
    try:
        yield
    finally:
        os.sched_setaffinity(0, {LOAD_CORE})


def seed(url, siren_url, nodes, readings_each=0, every_s=60, nodes_with_readings=None):
    """Store a home for each node, with a siren and a contact. Node 7's token is `node-7`.

    Readings are simulated, `every_s` apart and ending now.
    """
    database = Database(url)
    migrate(database)
    ids = range(1, nodes + 1)
    owned = [{"id": i, "home_id": i, "name": f"Room {i}"} for i in ids]
    logged = nodes_with_readings or nodes
    state = pack(NodeState())
    rows = {
        tables.homes: [{"id": i, "name": f"Home {i}", "escalate_after_s": 3600} for i in ids],
        tables.nodes: [
            row | {"token_hash": hash_token(b"node-%d" % row["id"]), "units": {}, "warmup_s": 0}
            for row in owned
        ],
        tables.sirens: [
            row | {"url": f"{siren_url}/{row['id']}", "secret": "whsec_" + "A" * 32} for row in owned
        ],
        tables.contacts: [
            row | {"phone": "+12025550142", "tier": 1, "warnings": False, "troubles": False} for row in owned
        ],
        tables.node_states: [
            {"node_id": i, "readings": readings_each * (i <= logged), "state": state} for i in ids
        ],
    }
    with database.writer.begin() as connection:
        for table, values in rows.items():
            connection.execute(insert(table), values)
        if readings_each:
            fill = f"""
                WITH RECURSIVE n(seq) AS (SELECT 1 UNION ALL SELECT seq + 1 FROM n WHERE seq < :count)
                INSERT INTO readings (node_id, seq, temperature, smoke, co, time, received_at, state,
                                      fire_probability)
                SELECT id, seq, 21.1, 0.1, 0.5, :start + :step * seq, :start + :step * seq, 'clear', 0
                FROM nodes CROSS JOIN n WHERE id <= {logged}"""
            connection.execute(
                text(fill),
                {"count": readings_each, "step": every_s, "start": time.time() - every_s * readings_each},
            )
    database.close()


class Hearthwatch(ServerProcess):
    def start(self):
        began = time.monotonic()
        with on_the_server_core():
            super().start()
        self.start_up_s = time.monotonic() - began

    def _is_healthy(self):
        os.sched_setaffinity(0, {LOAD_CORE})  # Or the asking would slow the start.
        return super()._is_healthy()


@contextmanager
def textbook(folder, siren_url):
    folder.mkdir()
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "uvicorn",
        "benchmarks.textbook:app",
        f"--port={port}",
        "--log-level=error",
    ]
    environment = os.environ | {"SIREN_URL": siren_url, "PYTHONPATH": str(Path(__file__).parents[1])}
    with on_the_server_core():
        process = subprocess.Popen(command, cwd=folder, env=environment)
    url = f"http://127.0.0.1:{port}"

    def answers():
        try:
            return requests.get(f"{url}/healthz", timeout=5).ok
        except requests.ConnectionError:
            return False

    try:
        wait_for(answers, "the textbook server", timeout=30)
        yield url
    finally:
        process.kill()
        process.wait()


def start_load(url, seconds, nodes, batch=1, pause_ms=0, air="quiet"):
    script = Path(__file__).with_name("load.lua")
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=30s", "-s", script, url]
    return subprocess.Popen(
        [*command, "--", *map(str, (nodes, batch, pause_ms, air))], stdout=subprocess.PIPE, text=True
    )


def requests_per_second(load):
    output = load.communicate()[0]
    count, microseconds, errors = map(int, re.search(r"RESULT (.*)", output)[1].split())
    if errors:
        raise RuntimeError(f"{errors} requests failed:\n{output}")
    return count / microseconds * 1e6


def readings_per_second(url, seconds, nodes, batch=1, air="quiet"):
    return batch * requests_per_second(start_load(url, seconds, nodes, batch, air=air))


def peak_megabytes(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024
