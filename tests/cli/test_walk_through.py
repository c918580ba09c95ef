"""The walk-through, with its commands taken from docs/guide/set-up.md."""

import re
import shlex
from pathlib import Path

import pytest

from app.admin import address
from app.demo.standin import wait_for
from tests.channels.relays import Inbox, ShellyGen2
from tests.support.mosquitto import Mosquitto, find_mosquitto
from tests.support.zigbee_home import DEVICES

GUIDE = Path(__file__).parents[2] / "docs" / "guide" / "set-up.md"
TOPIC = "zigbee2mqtt/Hall alarm"


class ShellyWithoutPassword(ShellyGen2):
    def guard(self, request):
        return None


def commands(step, addresses):
    block = re.search(rf"{re.escape(step)}.*?```sh\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
    block = re.sub(r'(\w+)://[^\s"]+', lambda url: addresses[url[1]], block.replace("\\\n", ""))
    return [shlex.split(line, comments=True)[1:] for line in block.splitlines()]


@pytest.mark.skipif(not find_mosquitto(), reason="Mosquitto is not installed")
def test_an_esp32_a_zigbee_alarm_and_a_shelly(hearthwatch, start_server, monkeypatch):
    with (
        Mosquitto() as broker,
        ShellyWithoutPassword() as relay,
        Inbox() as ntfy,
    ):
        monkeypatch.setenv("HEARTHWATCH_MQTT_URL", broker.url)
        broker.publish("zigbee2mqtt/bridge/devices", DEVICES[:1], retain=True)
        server = start_server(twilio=None)
        monkeypatch.setenv("HEARTHWATCH_ADMIN_TOKEN", server.api.admin_token)
        address.leave(server.settings.data_dir, server.url)
        addresses = {"http": relay.url}
        push = f"{ntfy.url.replace('http', 'ntfy')}/topic?mode=private"

        def is_heard():
            broker.publish(TOPIC, {"smoke": False, "test": False, "battery": 90})
            return server.api.call("GET", "/v1/nodes/1")["state"]

        [setup] = commands("**2.", addresses)
        found = hearthwatch(*setup, answers=["", "Rose Cottage", "", "Owner", "", push, "", ""])
        assert "Added node 1: Hall\n" in found.output
        output = "".join(hearthwatch(*command).output for command in commands("## Add what", addresses))
        server.api.report(re.search(r"hw_node_\S+", output)[0], {"temperature": 21, "smoke": 8, "co": 0})
        wait_for(is_heard)
        doctor, test = commands("**4.", addresses)
        assert hearthwatch(*doctor).exit_code == 0
        assert relay.history == []
        assert hearthwatch(*test).exit_code == 0
        server.wait(5)
        assert relay.history == [True, False]

        server.wait(25)  # Until then, a yes from the alarm could be the echo of its test.
        broker.publish(TOPIC, {"smoke": True, "test": False, "battery": 90})
        wait_for(lambda: relay.is_on and b"FIRE in Hall" in ntfy.requests[-1].body)
