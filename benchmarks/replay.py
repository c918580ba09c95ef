"""`hearthwatch replay` on a long simulated log."""

import random
import subprocess
import sys
import time
from contextlib import suppress

from benchmarks.bench import show
from benchmarks.rig import on_the_server_core, peak_megabytes


def rows_per_second_and_megabytes(folder, rows):
    """Measure the whole command, start-up included."""
    log, chance = folder / f"{rows}.csv", random.Random(1).random
    with log.open("w") as file:
        file.write("time,temperature,smoke,co\n")
        file.writelines(
            f"{5 * i},{21 + chance() / 5:.2f},{chance() / 5:.3f},{chance():.1f}\n" for i in range(rows)
        )
    began = time.monotonic()
    with on_the_server_core():
        process = subprocess.Popen(
            [sys.executable, "-m", "app", "replay", "--json", log], stdout=subprocess.DEVNULL
        )
    peak = 0.0
    while process.poll() is None:
        with suppress(OSError, TypeError):  # It has just ended.
            peak = peak_megabytes(process)
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError("replay failed")
    return rows / (time.monotonic() - began), peak


def measure(bench):
    (_, short), (rate, long) = (rows_per_second_and_megabytes(bench.scratch, rows) for rows in (10**5, 10**6))
    show("Replay of a million rows", f"{rate:,.0f} rows/s")
    show("  peak memory, and with a tenth of the rows", f"{long:.0f} MB, {short:.0f} MB")
