"""The real server on a thread of the test's own process, so that the test can move its clock."""

import asyncio
import threading
import time

import uvloop

from app.api.server import create_server
from app.api.wire import listen
from app.clock import Clock
from app.demo.server import Api
from app.demo.standin import wait_for
from app.settings import Settings

ADMIN_TOKEN = "admin-token-for-tests"


class MovableTime:
    """Stands still until the test skips ahead or steps the date. It starts at the real date."""

    def __init__(self):
        self.skipped = self.stepped = 0.0
        self._started, self._started_on = time.monotonic(), time.time()

    def elapsed(self):
        return self.skipped

    def monotonic(self):
        return self._started + self.elapsed()

    def wall(self):
        return self._started_on + self.elapsed() + self.stepped


class RunningTime(MovableTime):
    """Also follows real time, for a test that waits for a real timeout or for another process."""

    def elapsed(self):
        return self.skipped + time.monotonic() - self._started


class Server:
    """`settings` are `Settings` fields. `public=True` gives it its own address as PUBLIC_URL."""

    def __init__(self, data_dir, twilio=None, public=False, time=None, **settings):
        self.time = time or MovableTime()
        self._listener = listen("127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.twilio = twilio
        if twilio:
            settings |= {name.removeprefix("HEARTHWATCH_").lower(): v for name, v in twilio.settings.items()}
        if public:
            settings["public_url"] = self.url
            twilio.inbound_url = f"{self.url}/twilio/sms"
        self.settings = Settings(**{"data_dir": data_dir, "admin_token": ADMIN_TOKEN, **settings})
        self.api = Api(self.url, ADMIN_TOKEN)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._listener.close()

    def start(self, **options):
        self._uvicorn = create_server(self.settings, Clock(self.time.monotonic, self.time.wall), **options)
        self.service = self._uvicorn.config.app.state.service
        self._thread = threading.Thread(target=uvloop.run, args=[self._serve()], daemon=True)
        self._thread.start()
        wait_for(lambda: self._uvicorn.started, "the server to start", timeout=30)

    def stop(self):
        self.api.close()
        self._uvicorn.should_exit = True
        self._thread.join(60)
        assert not self._thread.is_alive(), "the server does not stop"

    def restart(self):
        self.stop()
        self.start()

    def run(self, work):
        """Run a coroutine on the server's loop."""
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(60)

    def settle(self):
        """Run the timers that are out, and wait until nothing is on its way."""
        self.run(self._settle())

    def wait(self, seconds, step=15):
        """Skip ahead, stopping on the way for the timers."""
        while seconds > 0:
            self.time.skipped += min(step, seconds)
            seconds -= step
            self.settle()

    async def _serve(self):
        self._loop = asyncio.get_running_loop()
        await self._uvicorn.serve([self._listener.dup()])

    async def _settle(self):
        await self.service.outage_notices.update()
        await self.service.commit_loop.sweep()
        while self.service.delivery_worker.tasks:
            await asyncio.wait(self.service.delivery_worker.tasks)
