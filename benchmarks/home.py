"""What one home costs its disk and its processor: 8 simulated nodes, each reporting every 5 s, in real time.

Fifty seconds show all that is done every few seconds. What is rarer (filing, checkpoints, pruning) is found
by sending many readings quickly, and then pruning them at a restart.
"""

import random
import re
import sqlite3
import time
from contextlib import closing
from itertools import count, islice
from pathlib import Path

from app.demo.server import ServerProcess
from app.demo.standin import wait_for
from app.runtime.readings import REQUESTS_PER_S
from benchmarks.bench import show

NODES, EVERY_S, PACED_S, DAY_S = 8, 5, 50, 86_400
A_DAY = NODES * DAY_S // EVERY_S
WARM_UP, QUICKLY = 600, 7600
"""The first fill the journal's ring. The rest fill SQLite's log about once."""


def used(server):
    """Return the bytes written and the processor seconds so far."""
    process = Path(f"/proc/{server.process.pid}")
    written = int(re.search(r"^write_bytes: (\d+)", (process / "io").read_text(), re.MULTILINE)[1])
    return written, sum(int(task.read_text().split()[0]) for task in process.glob("task/*/schedstat")) / 1e9


def reports(server):
    """Set the home up, and send its next reading at each step."""
    home, dice = server.api.post("/v1/homes", name="Home")["id"], random.Random(0)
    tokens = [server.api.post(f"/v1/homes/{home}/nodes", name=f"Room {i}")["token"] for i in range(NODES)]
    start = time.time() - DAY_S
    for step in count():
        air = {"temperature": 21 + dice.randrange(3) / 10, "smoke": dice.randrange(9) / 100}
        air |= {"co": dice.randrange(9) / 10, "time": start + step * EVERY_S / NODES}
        yield server.api.report(tokens[step % NODES], air)


def cost_of_each(server, sending, readings, pause_s=1.1 / (NODES * REQUESTS_PER_S)):
    before, began = used(server), time.monotonic()
    for sent, _ in enumerate(islice(sending, readings), 1):
        time.sleep(max(0.0, began + sent * pause_s - time.monotonic()))
    return [(now - then) / readings for now, then in zip(used(server), before, strict=True)]


def cost_of_pruning(server):
    """Restart with everything expired. Pruning begins 5 s later, and its start-up is not counted."""
    server.stop()
    with closing(sqlite3.connect(server.data_dir / "hearthwatch.db")) as database, database:
        readings = database.execute("UPDATE readings SET received_at = received_at - ?", [8 * DAY_S]).rowcount
    server.start()
    before = used(server)
    time.sleep(5.5)
    wait_for(lambda: server.api.call("GET", f"/v1/nodes/{NODES}/summaries?limit=1")["items"], timeout=30)
    return [(now - then) / readings for now, then in zip(used(server), before, strict=True)]


def measure(bench, server_type=ServerProcess):
    with server_type(bench.scratch / "home") as server:
        started = time.monotonic()
        sending, paced = reports(server), NODES * PACED_S // EVERY_S
        cost_of_each(server, sending, WARM_UP)
        time.sleep(max(0.0, started + 6 - time.monotonic()))  # Past the pruning that follows a start.
        paced_bytes, paced_s = cost_of_each(server, sending, paced, EVERY_S / NODES)
        # Each cycle of filing and checkpoints, less the same commits with none of either.
        spells = [cost_of_each(server, sending, 20)[0] for _ in range(QUICKLY // 20)]
        rare_bytes = sum(spells) / len(spells) - sorted(spells)[len(spells) // 2]
        pruning_bytes, pruning_s = cost_of_pruning(server)
    parts = [each * A_DAY / 1e9 for each in (paced_bytes, rare_bytes, pruning_bytes)]
    show("A home of 8 nodes, written in a day", f"{sum(parts):.2f} GB")
    show("  as in 50 s; filing and checkpoints; pruning", "{:.2f}; {:.2f}; {:.2f} GB".format(*parts))
    show("  processor use", f"{(paced_s + pruning_s) * A_DAY / DAY_S:.2%} of a core")
