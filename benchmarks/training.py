"""Measures `hearthwatch train` on ten times the room tests. The added recordings are simulated."""

import os
import subprocess
import sys
import time

import numpy as np

from app.recordings.loading import load_recordings
from ml.datasets.augmentation import Augmentation
from ml.datasets.recording import ROOM_TESTS


def measure(folder):
    more = write_more_recordings(folder / "recordings")
    command = [sys.executable, "-m", "app", "train", "--recordings", more, "--output", more / "model.json"]
    began, quiet = time.monotonic(), subprocess.DEVNULL
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet) as process:
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError("train failed")
    yield (
        "`train` on ten times the recordings",
        f"{time.monotonic() - began:.0f} s, processor {used.ru_utime:.0f} s",
    )
    yield "  peak memory", f"{used.ru_maxrss / 1024:.0f} MB"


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
