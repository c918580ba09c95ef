"""What every part of the benchmark shares: a scratch folder, the stand-ins, and servers on demand."""

import statistics
import tempfile
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from app.demo.siren import StandInSiren
from app.demo.twilio import StandInTwilio
from benchmarks import rig

NODES, ROUNDS, SECONDS = 1000, 3, 3


class Bench(ExitStack):
    def __init__(self):
        super().__init__()
        self.scratch = Path(
            self.enter_context(tempfile.TemporaryDirectory(dir=".", prefix=".bench-"))
        ).resolve()
        self.sirens, self.twilio = self.enter_context(StandInSiren()), self.enter_context(StandInTwilio())

    @cached_property
    def textbook(self):
        """Return the URL of the textbook server, which is started on first use."""
        return self.enter_context(rig.textbook(self.scratch / "textbook", f"{self.sirens.url}/textbook"))

    @contextmanager
    def served(self, name, nodes=NODES, readings_each=0, url=None, texting=True, **settings):
        """Start a fresh server on `name`'s database, which is seeded the first time."""
        folder = self.scratch / name
        url = url or f"sqlite:///{folder / 'hearthwatch.db'}"
        if not folder.exists():
            folder.mkdir()
            rig.seed(url, self.sirens.url, nodes, readings_each)
        settings |= {"HEARTHWATCH_DATABASE_URL": url} | (self.twilio.settings if texting else {})
        with rig.Hearthwatch(folder, settings) as server:
            yield server


def show(measure, figure):
    print(f"{measure:<62}{figure}", flush=True)


def in_turns(*runs):
    """The median of each, taking turns so that the machine's moods fall on all alike."""
    rounds = [[run() for run in runs] for _ in range(ROUNDS)]
    return [statistics.median(figures) for figures in zip(*rounds, strict=True)]


def load_on(server, nodes=NODES, batch=1, seconds=SECONDS, air="quiet"):
    return lambda: rig.readings_per_second(server.url, seconds, nodes, batch, air)


def textbook_load(url):
    return lambda: rig.readings_per_second(url, SECONDS, NODES)
