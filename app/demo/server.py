"""Runs the real server as a child process, cut off from the user's own settings, and calls its API."""

import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import requests

import app
from app.demo.standin import wait_for


class ServerError(Exception):
    """The server did not start, or refused a request."""


class Api:
    """The HTTP API, over a connection that is kept open. Use one for each thread."""

    def __init__(self, url: str, admin_token: str) -> None:
        self.url = url
        self.admin_token = admin_token
        self._session = requests.Session()
        self._session.trust_env = False

    def close(self) -> None:
        self._session.close()

    def request(self, method: str, path: str, token: str | None = None, **options: Any) -> requests.Response:
        """The response, whatever its status. The admin's token is the default."""
        headers = {"Authorization": f"Bearer {token or self.admin_token}"}
        return self._session.request(method, self.url + path, headers=headers, timeout=30, **options)

    def call(self, method: str, path: str, token: str | None = None, **options: Any) -> Any:
        """The JSON of a successful response, or `ServerError`."""
        try:
            response = self.request(method, path, token, **options)
        except requests.RequestException as error:
            raise ServerError(f"{method} {path} got no answer: {error}") from error
        if not response.ok:
            raise ServerError(f"{method} {path} got {response.status_code}: {response.text}")
        return response.json() if response.content else None

    def post(self, path: str, **body: object) -> Any:
        return self.call("POST", path, json=body or None)

    def items(self, path: str) -> Iterator[Any]:
        """Every item of a list, page after page."""
        page = {"next": None}
        while True:
            page = self.call("GET", path, params={"limit": 1000, "cursor": page["next"]})
            yield from page["items"] or ()
            if page["next"] is None:
                return

    def report(self, node_token: str, readings: object) -> Any:
        """Post a reading, or a list of them, as a node. Gives the verdict."""
        return self.call("POST", "/v1/readings", node_token, json=readings)


class ServerProcess:
    """`hearthwatch serve` on a free loopback port, for the length of a `with` block.

    `settings` are environment variables. After `kill` or `stop`, `start` brings it back on the same port
    and data. Its output goes to `log`.
    """

    def __init__(self, data_dir: Path, settings: Mapping[str, str] | None = None) -> None:
        self.data_dir = data_dir.resolve()
        self.log = self.data_dir / "server.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = {
            "HEARTHWATCH_DATA_DIR": str(self.data_dir),
            "HEARTHWATCH_ADMIN_TOKEN": secrets.token_urlsafe(32),
            **(settings or {}),
        }
        self.admin_token = self.settings["HEARTHWATCH_ADMIN_TOKEN"]
        self.api = Api(self.url, self.admin_token)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self, healthy: bool = True) -> None:
        """Start it, and wait until it is healthy, or only until it answers."""
        self.data_dir.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "app", "serve", "--port", str(self.port)],
                cwd=self.data_dir,  # away from any .env file or `app` folder of the user's
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            wait_for(lambda: self._answers(healthy), "the server to start", timeout=60)
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        """Ask it to shut down, and kill it if it will not."""
        self.api.close()
        self.process.terminate()
        try:
            self.process.wait(15)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self) -> None:
        """As `kill -9` does."""
        self.process.kill()
        self.process.wait()
        self.api.close()

    def last_words(self) -> str:
        return "\n".join(self.log.read_text("utf-8", "replace").splitlines()[-20:])

    def _environment(self) -> dict[str, str]:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.upper().startswith(("HEARTHWATCH_", "TWILIO_"))
            and not name.upper().endswith("_PROXY")
        }
        # The child runs this very copy of the code, even if another is installed.
        return inherited | {"PYTHONPATH": str(Path(app.__file__).parents[1])} | self.settings

    def _answers(self, healthy: bool) -> bool:
        if self.process.poll() is not None:
            raise ServerError(
                f"the server exited with status {self.process.returncode}:\n{self.last_words()}"
            )
        try:
            return self.api.request("GET", "/healthz").ok or not healthy
        except requests.ConnectionError:
            return False


def free_port() -> int:
    """Reserve a port for a server that is about to start.

    A closed connection leaves it in TIME_WAIT. For a minute, only a program that names it can have it.
    """
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        listener.accept()[0].close()
        return int(listener.getsockname()[1])
