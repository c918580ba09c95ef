"""A real Mosquitto in a scratch folder, on loopback, and a client that hears everything on it."""

import getpass
import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from pathlib import Path
from urllib.parse import quote

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from app.demo.server import free_port
from app.demo.standin import wait_for

USER, PASSWORD = "hearth", "s3cret/p@ss"


def find_mosquitto():
    return shutil.which("mosquitto", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))


class Mosquitto:
    """`url` is for the `mqtt_url` setting. `config` is further lines of mosquitto.conf."""

    def __init__(self, config=""):
        self.port, self.config = free_port(), config
        self.url = self.url_at(self.port)
        self.messages = []

    @staticmethod
    def url_at(port):
        return f"mqtt://{USER}:{quote(PASSWORD, safe='')}@127.0.0.1:{port}"

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="hearthwatch-mqtt-"))
        passwords = self.folder / "passwords"
        subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, USER, PASSWORD], check=True)
        (self.folder / "mosquitto.conf").write_text(
            f"user {getpass.getuser()}\npassword_file {passwords}\nset_tcp_nodelay true\n"
            f"listener {self.port} 127.0.0.1\n{self.config}\n"
        )
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        command = [find_mosquitto(), "-c", self.folder / "mosquitto.conf"]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        wait_for(self._listens, "Mosquitto to start")
        subscribed = threading.Event()
        self._client = self.connect()
        self._client.on_message = lambda client, data, message: self.messages.append(message)
        self._client.on_subscribe = lambda *_: subscribed.set()
        self._client.subscribe("#", qos=1)
        assert subscribed.wait(10)

    def stop(self):
        """It forgets every session and retained message."""
        self._client.disconnect()
        self._client.loop_stop()
        self._process.kill()
        self._process.wait()

    def stop_recording(self):
        self._client.unsubscribe("#")

    def connect(self, will=None):
        """A client of its own. `will` is a topic and a payload, and is retained."""
        client = Client(CallbackAPIVersion.VERSION2, reconnect_on_failure=False)
        client.username_pw_set(USER, PASSWORD)
        if will:
            client.will_set(*will, retain=True)
        client.connect("127.0.0.1", self.port)
        client.loop_start()
        wait_for(client.is_connected, "Mosquitto to accept a client")
        return client

    def publish(self, topic, payload, retain=False):
        """Returns once the broker has it. A dict or a list goes as JSON."""
        payload = json.dumps(payload) if isinstance(payload, dict | list) else payload
        self._client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(10)

    def payloads(self, topic):
        """Everything published on the topic so far, as text."""
        return [message.payload.decode() for message in self.messages if message.topic == topic]

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
