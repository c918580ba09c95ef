"""Times the commands from start to exit, against a running server."""

import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import rig
from benchmarks.bench import show
from tests.support.mosquitto import Mosquitto, find_mosquitto
from tests.support.zigbee_home import DEVICES

ANSWERED = {"doctor": (0, 1), "status": (0, 3)}
"""These say by their exit status that a home needs attention."""


def measure(bench):
    for homes in 40, 1000:
        with bench.served(f"commands-{homes}", homes, texting=False) as server:
            for option in ("--version", "--help") if homes == 40 else ():
                show(f"`{option}`", timed(server, option))
            for line in _on_a_set_up(server, homes):
                show(*line)
    if find_mosquitto():
        for line in _discovering(bench.scratch / "discover"):
            show(*line)


def _on_a_set_up(server, homes):
    file, times = server.data_dir / "set-up.yaml", 3 if homes < 100 else 1
    yield f"{homes:,} homes, `export`", timed(server, "export", times=times)
    file.write_bytes(_run(server, "export"))
    yield "  `apply`, with nothing to change", timed(server, "apply", file, times=times)
    file.write_text(file.read_text().replace("escalate_after_s: 3600", "escalate_after_s: 600"))
    yield "  `apply`, changing every home", timed(server, "apply", file, times=1)
    for command in "status", "report", "doctor":
        yield f"  `{command}`", timed(server, command, times=times)


def _discovering(folder):
    alarms = [DEVICES[0] | {"ieee_address": f"0x{i:016x}", "friendly_name": f"Alarm {i}"} for i in range(200)]
    with Mosquitto() as broker, rig.Hearthwatch(folder, {"HEARTHWATCH_MQTT_URL": broker.url}) as server:
        broker.publish("zigbee2mqtt/bridge/devices", alarms, retain=True)
        yield (
            "`discover` with 200 devices, with its 2 s of listening",
            timed(server, "discover", "--json", times=1),
        )
        yield "  adding them all", timed(server, "discover", "--yes", times=1)


def timed(server, *arguments, times=3):
    """Give the median time of a command, and of its own use of the processor."""

    def once():
        began, busy = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        _run(server, *arguments)
        return time.monotonic() - began, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - busy

    waited, worked = map(statistics.median, zip(*(once() for _ in range(times)), strict=True))
    return f"{waited:.2f} s, processor {worked:.2f} s"


def _run(server, *arguments):
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(Path(__file__).parents[1])} | server.settings
    command = [sys.executable, "-m", "app", *arguments]
    done = subprocess.run(command, cwd=server.data_dir, env=environment, capture_output=True)
    if done.returncode not in ANSWERED.get(arguments[0], (0,)) or not done.stdout:
        raise RuntimeError(f"{arguments[0]} failed: {done.stderr.decode()}")
    return done.stdout
