"""Measures `hearthwatch train` on ten times the room tests. The added recordings are simulated."""

import subprocess
import sys
import time
from contextlib import suppress

import numpy as np

from app.recordings.loading import load_recordings
from benchmarks.bench import show
from benchmarks.rig import peak_megabytes
from ml.datasets.augmentation import Augmentation
from ml.datasets.recording import ROOM_TESTS


def measure(bench):
    more = write_more_recordings(bench.scratch / "recordings")
    for model in "bp", "enn", "fusion":
        measure_model(model, more)


def measure_model(model, more):
    options = ["--model", model, "--recordings", more, "--output", more / "model.json"]
    command = [sys.executable, "-m", "app", "train", *options]
    began, peak, log = time.monotonic(), 0.0, more / "train.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
    while process.poll() is None:
        with suppress(OSError, TypeError):  # It has just ended.
            peak = peak_megabytes(process)
        time.sleep(0.1)
    if process.returncode:
        raise RuntimeError(f"train failed:\n{log.read_text()}")
    show(
        f"Training {model} on ten times the recordings; peak memory",
        f"{time.monotonic() - began:.0f} s; {peak:.0f} MB",
    )


def write_more_recordings(folder):
    """Write nine altered copies of each room test, and their index."""
    folder.mkdir()
    random, index = np.random.default_rng(1), ["file,label,group"]
    for each in load_recordings(ROOM_TESTS):
        for copy in range(9):
            change = Augmentation(
                noise=0.1, warmer=random.uniform(-3, 3), smoke_gain=random.uniform(0.9, 1.1)
            )
            log, name = change.apply(each.log, random), f"{copy}-{each.name}"
            table = np.column_stack([*log.values()])
            np.savetxt(folder / name, table, "%.2f", ",", header=",".join(log), comments="")
            index.append(f"{name},{each.label},{each.group}")
    (folder / "index.csv").write_text("\n".join(index))
    return folder
