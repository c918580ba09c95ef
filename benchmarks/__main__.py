"""Prints every figure of docs/server/performance.md, or those of the parts that are named.

Needs Linux, two idle cores and wrk. A part is a module of this package with a function `measure(bench)`.
"""

import compileall
import importlib
import os
import resource
import shutil
import sys

from benchmarks import rig
from benchmarks.bench import Bench

PARTS = [
    "ingest",
    "home",
    "latency",
    "ways_in",
    "ways_to_siren",
    "overload",
    "replay",
    "large",
    "postgresql",
    "pages",
    "commands",
    "training",
]

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no part called {min(unknown)}. The parts are: {', '.join(PARTS)}")
if not shutil.which("wrk"):
    sys.exit("The benchmark needs wrk. On Debian: apt-get install wrk")
resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
for package in ("app", "ml"):
    compileall.compile_dir(package, quiet=1)  # As an install does.
os.sched_setaffinity(0, {rig.LOAD_CORE})
with Bench() as bench:
    for part in sys.argv[1:] or PARTS:
        importlib.import_module(f"benchmarks.{part}").measure(bench)
