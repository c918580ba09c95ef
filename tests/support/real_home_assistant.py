"""A real Home Assistant in a scratch folder, on loopback, with no discovery or cloud configured."""

import asyncio
import socket
import subprocess
from contextlib import suppress

import requests

from app.demo.server import free_port
from app.demo.standin import wait_for
from app.devices.home_assistant.connection import connect
from app.settings import Settings
from tests.support.mosquitto import PASSWORD, USER


class RealHomeAssistant:
    def __init__(self, executable, folder):
        self.executable, self.folder, self.port = executable, folder, free_port()
        self.url, self.token = f"http://127.0.0.1:{self.port}", None
        (folder / "configuration.yaml").write_text(
            f"history:\nhttp:\n  server_host: 127.0.0.1\n  server_port: {self.port}\n"
        )

    @property
    def settings(self):
        return {"home_assistant_url": self.url, "home_assistant_token": self.token}

    def start(self):
        with (self.folder / "output.log").open("a") as log:
            command = [self.executable, "--config", self.folder, "--skip-pip"]
            self._process = subprocess.Popen(command, stdout=log, stderr=log)
        wait_for(self._listens, "Home Assistant to listen", timeout=180)
        self.token = self.token or self._make_owner()
        wait_for(lambda: self.rest("GET", "config").get("state") == "RUNNING", "it to start", timeout=180)

    def stop(self):
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(30)
        self._process.kill()

    def rest(self, method, path, **body):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        reply = requests.request(
            method, f"{self.url}/api/{path}", json=body or None, headers=headers, timeout=60
        )
        return reply.json() if reply.ok else {}

    def call(self, command, **fields):
        async def call():
            async with connect(Settings(**self.settings)) as connection:
                return await connection.call(command, **fields)

        return asyncio.run(call())

    def set(self, entity, state, **attributes):
        assert self.rest("POST", f"states/{entity}", state=state, attributes=attributes)

    def remove(self, entity):
        assert self.rest("DELETE", f"states/{entity}")

    def state(self, entity):
        return self.rest("GET", f"states/{entity}").get("state")

    def entity(self, unique_id):
        def find():
            entries = self.call("config/entity_registry/list")
            return next((each["entity_id"] for each in entries if each["unique_id"] == unique_id), None)

        return wait_for(find, unique_id, timeout=30)

    def join(self, mosquitto):
        flow = self.rest("POST", "config/config_entries/flow", handler="mqtt")
        answers = {"broker": "127.0.0.1", "port": mosquitto.port, "username": USER, "password": PASSWORD}
        if any(field["name"] == "other_settings" for field in flow["data_schema"]):
            answers["other_settings"] = {"set_client_cert": False, "set_ca_cert": "off", "transport": "tcp"}
        done = self.rest("POST", f"config/config_entries/flow/{flow['flow_id']}", **answers)
        assert done.get("type") == "create_entry", (flow, done)
        wait_for(lambda: mosquitto.payloads("homeassistant/status"), "its birth message", timeout=60)

    def _make_owner(self):
        """Only the first step of onboarding, since the next ones add integrations that use the internet."""
        client = f"{self.url}/"
        owner = {"name": "Owner", "username": "owner", "password": "for tests", "language": "en"}
        made = wait_for(lambda: self.rest("POST", "onboarding/users", client_id=client, **owner), timeout=120)
        form = {"grant_type": "authorization_code", "code": made["auth_code"], "client_id": client}
        self.token = requests.post(f"{self.url}/auth/token", form, timeout=60).json()["access_token"]
        return self.call("auth/long_lived_access_token", client_name="Hearthwatch", lifespan=1)

    def _listens(self):
        assert self._process.poll() is None, (self.folder / "output.log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
