"""The time to a siren while requests without a token press on every limit.

It starts a server of its own, on loopback.
"""

import asyncio
import multiprocessing
import resource
import statistics
import time
from contextlib import suppress

from app.api import limits
from app.demo.server import Api
from app.demo.siren import StandInSiren
from app.demo.standin import wait_for
from app.demo.twilio import StandInTwilio
from benchmarks import alarms, rig
from benchmarks.bench import show

MEMORY, FILES = 2**30, 1024
FIRES, LOAD_S, MIB = 20, 12, 2**20


def post(path, body):
    return b"POST %s HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n%s" % (path, len(body), body)


def form(size):
    """As many fields as fit, which is the most work to parse."""
    return b"".join(b"%x=%%41&" % field for field in range(size // 6))[:size]


def loads():
    """How many clients, what each sends, and whether it reads the answer. Each then starts again."""
    return [
        (40, post(b"/twilio/sms", form(MIB)), True),
        (40, post(b"/sign-in", form(MIB)), True),
        (10, post(b"/v1/homes", b"[" + b"0," * (MIB // 2 - 2) + b"0]"), True),
        (20, post(b"/twilio/sms", form(limits.TWILIO_FORM_BYTES)), True),
        (12, b"GET / HTTP/1.1\r\nX: " + b"x" * 64 * MIB, True),
        (20, b"GET / HTTP/1.1\r\n\r\n" * 10_000, False),
        (20, b"GET /static/vendor/swagger-ui/swagger-ui-bundle.js HTTP/1.1\r\n\r\n" * 8, False),
        (20, b"POST /v1/readings HTTP/1.1\r\nAuthorization: Bearer wrong\r\n\r\n", True),
        (1100, b"", True),
    ]


class Confined(rig.Hearthwatch):
    def _is_healthy(self):
        """This first runs straight after the process is made, long before it reads its limits."""
        resource.prlimit(self.process.pid, resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.prlimit(self.process.pid, resource.RLIMIT_NOFILE, (FILES, FILES))
        return super()._is_healthy()


def press(port, started):
    async def client(request, reads):
        while True:
            with suppress(OSError):
                reader, writer = await asyncio.open_connection("127.0.0.1", port)
                try:
                    for start in range(0, len(request), MIB):
                        writer.write(request[start : start + MIB])
                        await writer.drain()
                    await (reader.read(4096) if reads else asyncio.sleep(3))
                finally:
                    writer.transport.abort()
            await asyncio.sleep(0.1 if request else 2)

    async def run():
        clients = [client(request, reads) for count, request, reads in loads() for _ in range(count)]
        started.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(LOAD_S):
                await asyncio.gather(*clients)

    asyncio.run(run())


def siren_delay_s(server, sirens, node):
    """Each reading comes on a new connection, which has to find room in the full table."""
    for reading in (alarms.FIRST, alarms.SECOND):
        api, sent = Api(server.url, "none"), time.monotonic()
        api.report(f"node-{node}", reading)
        api.close()
    heard = wait_for(lambda: next((r for r in sirens.requests if r.path == f"/{node}"), None), "the siren")
    return heard.at - sent


def measure(bench):
    folder = bench.scratch / "overload"
    folder.mkdir()
    processes = multiprocessing.get_context("fork")
    with StandInSiren() as sirens, StandInTwilio() as twilio:
        rig.seed(f"sqlite:///{folder / 'hearthwatch.db'}", sirens.url, FIRES)
        server = Confined(folder, twilio.settings)
        server.settings["HEARTHWATCH_PUBLIC_URL"] = server.url
        with server:
            started = processes.Event()
            load = processes.Process(target=press, args=(server.port, started), daemon=True)
            load.start()
            started.wait(30)
            delays = []
            for node in range(1, FIRES + 1):
                time.sleep(0.3)
                delays.append(siren_delay_s(server, sirens, node))
            load.join()
            if load.exitcode:
                raise RuntimeError("The load failed, so the figures would mean nothing.")
            peak = rig.peak_megabytes(server.process)
    show(
        f"Overloaded, reading to siren, median; worst of {FIRES}",
        f"{statistics.median(delays):.2f} s; {max(delays):.2f} s",
    )
    show("  peak memory", f"{peak:.0f} MB")
