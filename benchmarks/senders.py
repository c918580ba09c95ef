"""Simulated nodes that send by each way in. Node 7 is `node-7` to every one of them."""

import json
import socket
import time
from contextlib import ExitStack, contextmanager

from sqlalchemy import bindparam, update

from app.demo.standin import wait_for
from app.storage import tables
from app.storage.database import Database
from benchmarks import rig
from tests.support.home_assistant import TOKEN, StandInHomeAssistant
from tests.support.mosquitto import Mosquitto

UNITS = {"temperature": "°C", "smoke": "%/m", "co": "ppm"}
CLASSES = {"temperature": "temperature", "smoke": None, "co": "carbon_monoxide"}


class Http(ExitStack):
    name = "HTTP"

    def __init__(self, nodes):
        super().__init__()
        self.nodes, self.settings = range(1, nodes + 1), {}

    def columns(self, node):
        return {}

    def start(self, server):
        self._port, self._sockets, self._used_at = server.port, [], 0

    def send(self, readings):
        """Send each node's reading at the same time."""
        self.post(readings)
        self.await_answers(len(readings))

    def post(self, readings):
        self.connect(len(readings))
        head = "POST /v1/readings HTTP/1.1\r\nHost: bench\r\nContent-Type: application/json\r\n"
        for connection, (node, reading) in zip(self._sockets, readings, strict=False):
            body = json.dumps(reading)
            own = f"Authorization: Bearer node-{node}\r\nContent-Length: {len(body)}\r\n\r\n"
            connection.sendall((head + own + body).encode())

    def connect(self, count):
        """Keep connections open, but replace them after a pause, in which the server may have closed them."""
        if time.monotonic() - self._used_at > 3:
            while self._sockets:
                self._sockets.pop().close()
        while len(self._sockets) < count:
            self._sockets.append(self.enter_context(socket.create_connection(("127.0.0.1", self._port), 30)))
        self._used_at = time.monotonic()

    def await_answers(self, count):
        answers = []
        for connection in self._sockets[:count]:
            answer = b""
            while not answer.endswith(b"}"):
                answer += (part := connection.recv(4096))
                if not part:
                    raise ConnectionError("the server hung up")
            if not answer.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(answer)
            answers.append(json.loads(answer.partition(b"\r\n\r\n")[2]))
        return answers


class Mqtt(Http):
    """The broker uses Nagle's algorithm, as Mosquitto does unless it is told not to."""

    name, format = "MQTT", "json"

    def __init__(self, nodes):
        super().__init__(nodes)
        self.broker = self.enter_context(Mosquitto("set_tcp_nodelay false\nmax_queued_messages 100000"))
        self.settings = {"HEARTHWATCH_MQTT_URL": self.broker.url}
        self._client = self.broker.connect()
        self._client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.callback(self._client.loop_stop)

    def columns(self, node):
        return {"mqtt": {"format": self.format, "topic": f"{self.format}/node-{node}"}}

    def start(self, server):
        def all_are_shown():
            topics = {message.topic for message in self.broker.messages}
            return sum(topic.endswith("/state") for topic in topics) >= len(self.nodes)

        wait_for(all_are_shown, "the homes to be shown to Home Assistant", timeout=120)
        self.broker.stop_recording()

    def send(self, readings):
        for node, reading in readings:
            self._client.publish(f"{self.format}/node-{node}", json.dumps(self.message(reading)))

    def message(self, reading):
        return reading


class Zigbee2Mqtt(Mqtt):
    name, format = "Zigbee2MQTT", "zigbee2mqtt"

    def __init__(self, nodes):
        super().__init__(nodes)
        units = {
            "temperature": "°C",
            "smoke_density": "%/m",
            "co": "ppm",
            "battery": "%",
            "linkquality": "lqi",
        }
        exposes = [{"type": "numeric", "name": k, "property": k, "unit": unit} for k, unit in units.items()]
        devices = [{"friendly_name": f"node-{i}", "definition": {"exposes": exposes}} for i in self.nodes]
        self.broker.publish("zigbee2mqtt/bridge/devices", devices, retain=True)

    def message(self, reading):
        named = {"smoke_density" if name == "smoke" else name: value for name, value in reading.items()}
        return named | {"battery": 90, "linkquality": 120}


class HomeAssistant(Http):
    """Each node has three entities. An event changes one of them, so only a reading's smoke is sent."""

    name = "Home Assistant"

    def __init__(self, nodes):
        super().__init__(nodes)
        self._hass = self.enter_context(StandInHomeAssistant())
        self.settings = {
            "HEARTHWATCH_HOME_ASSISTANT_URL": self._hass.url,
            "HEARTHWATCH_HOME_ASSISTANT_TOKEN": TOKEN,
        }
        for node in self.nodes:
            for name, state in {"temperature": 21, "smoke": 0.1, "co": 0.5}.items():
                entity = f"sensor.{name}_{node}"
                self._hass.set(entity, state, unit_of_measurement=UNITS[name], device_class=CLASSES[name])

    def columns(self, node):
        return {"home_assistant": {"entities": [f"sensor.{name}_{node}" for name in UNITS]}}

    def start(self, server):
        wait_for(lambda: stored(server) >= len(self.nodes), "the first states", timeout=60)

    def send(self, readings):
        for node, reading in readings:
            self._hass.set(f"sensor.smoke_{node}", reading["smoke"])


@contextmanager
def served(bench, part, way, nodes, first_node_readings=0):
    """Start a server whose nodes all use this way in. Gives it and their sender."""
    name = f"{part}-{way.name}-{nodes}".replace(" ", "-")
    (bench.scratch / name).mkdir()
    url = f"sqlite:///{bench.scratch / name / 'hearthwatch.db'}"
    rig.seed(url, bench.sirens.url, nodes, first_node_readings, every_s=1, nodes_with_readings=1)
    with way(nodes) as sender:
        if sender.columns(1):
            database = Database(url)
            with database.writer.begin() as connection:
                rows = [{"node": node, **sender.columns(node)} for node in sender.nodes]
                connection.execute(update(tables.nodes).where(tables.nodes.c.id == bindparam("node")), rows)
            database.close()
        with bench.served(name, texting=False, **sender.settings) as server:
            sender.start(server)
            yield server, sender


def stored(server):
    """Count the readings that the server has committed."""
    lines = server.api.request("GET", "/metrics").text.splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith("hearthwatch_readings_stored_t"))
