import asyncio
import shutil
import signal
import socketserver
import subprocess
import threading
from contextlib import ExitStack

import pytest

from app.demo.server import ServerProcess, free_port
from app.demo.standin import wait_for
from app.devices import broker, link
from app.devices.broker import check_broker
from tests.faults.outages import postgresql_stopped, sqlite_locked
from tests.support.household import Household
from tests.support.mosquitto import Mosquitto
from tests.support.radio import Radio


def test_a_lost_broker_is_told_of_and_found_again(radio, home, mosquitto, caplog):
    radio.add("Attic", "json", "attic")
    server = home.server
    mosquitto.stop()
    wait_for(lambda: "MQTT" in server.api.request("GET", "/healthz").text)
    with pytest.raises(OSError):
        server.run(server.service.delivery_worker.publish("relay", "ON"))
    server.wait(75)
    wait_for(lambda: home.owner.told("MQTT broker cannot be reached"))
    assert f"127.0.0.1:{mosquitto.port} cannot be reached" in caplog.text and "s3cret" not in caplog.text

    mosquitto.start()
    radio.subscribed()
    assert server.api.request("GET", "/healthz").ok and not any("MQTT" in p for p in home.problems)
    server.run(server.service.delivery_worker.publish("relay", "ON"))
    assert wait_for(lambda: mosquitto.payloads("relay")) == ["ON"]
    radio.sends("attic", {"smoke": True})
    assert home.siren.is_on


def test_an_unretained_yes_sent_during_a_restart_sounds(radio, home, mosquitto):
    radio.add("Attic", "json", "attic")
    radio.restart_server(lambda: mosquitto.publish("attic", {"smoke": True}))
    assert home.siren.is_on


def test_a_hush_pressed_during_a_restart_is_not_kept_for_later(radio, home, mosquitto):
    home.kitchen.smoulders()
    radio.restart_server(lambda: mosquitto.publish(f"hearthwatch/{home.id}/hush", "PRESS"))
    assert home.siren.is_on and home.incident["status"] == "open"


def test_bad_payloads_and_a_flood_stop_nothing(radio, home, mosquitto, caplog):
    attic = radio.add("Attic", "zigbee2mqtt", "z/attic")
    cellar = radio.add("Cellar", "json", "cellar")
    for payload in (b"\xff", b"[" * 100_000, b"x" * 2_000_000, b"", b'{"smoke":{"a":1}}'):
        mosquitto.publish("z/attic", payload)
    flooder = mosquitto.connect()
    for count in range(3000):
        flooder.publish("z/attic", '{"smoke":true}' if count == 2000 else '{"smoke":false}')
    flooder.publish("cellar", '{"co":3}', qos=1).wait_for_publish(10)
    flooder.disconnect()
    wait_for(lambda: home.incidents and cellar.readings)
    assert len(attic.readings) < 3000 and caplog.text.count("is not used") == 1


def test_a_fire_sounds_with_the_database_locked(radio, home, mosquitto):
    radio.add("Attic", "json", "attic")
    with sqlite_locked(home.server.settings.data_dir):
        mosquitto.publish("attic", {"smoke": True})
        wait_for(lambda: home.siren.is_on)
    wait_for(lambda: home.incidents)


@pytest.mark.slow
def test_replicas_count_each_message_once_and_outlive_each_other_and_the_database(
    postgresql, mosquitto, tmp_path, twilio, sirens
):
    settings = twilio.settings | {
        "HEARTHWATCH_DATABASE_URL": postgresql.new_database(),
        "HEARTHWATCH_ADMIN_TOKEN": "admin-token-for-tests",
        "HEARTHWATCH_MQTT_URL": mosquitto.url,
    }
    with ExitStack() as stack:
        first = stack.enter_context(ServerProcess(tmp_path / "a", settings))
        first.twilio = twilio
        home = Household(first, sirens)
        attic = home.add_node("Attic", mqtt={"topic": "attic"})
        second = stack.enter_context(ServerProcess(tmp_path / "b", settings))
        wait_for(lambda: "Connected to" in second.log.read_text())

        def send(values):
            for co in values:
                mosquitto.publish("attic", {"co": co})

        send([1] * 20 + [2, 1] * 10)
        mosquitto.publish(f"hearthwatch/{home.id}/test", "PRESS")
        wait_for(lambda: home.owner.texts)
        send([3] * 10)
        second.kill()
        send([3] * 10 + [4])
        wait_for(lambda: attic.readings[-1]["co"] == 4)
        assert [reading["co"] for reading in attic.readings] == [1] * 20 + [2, 1] * 10 + [3] * 20 + [4]
        assert len(home.deliveries("sms")) == 1

        second.start()
        wait_for(lambda: second.log.read_text().count("Connected to") == 2)
        first.kill()
        send([5])
        home.api = attic.server.api = second.api
        wait_for(lambda: attic.readings[-1]["co"] == 5)
        assert [reading["co"] for reading in attic.readings[-3:]] == [3, 4, 5], "nothing is heard twice"
        with postgresql_stopped(postgresql):
            mosquitto.publish("attic", {"smoke": True})
            wait_for(lambda: home.owner.told("FIRE"))


def test_the_check_says_how_to_mend_it_without_the_password(mosquitto):
    assert asyncio.run(check_broker(mosquitto.url)) is None
    for url, advice in (
        (mosquitto.url.replace("s3cret", "s3cret2"), "user and password"),
        (mosquitto.url_at(free_port()), "Check that it runs"),
        (mosquitto.url.replace("mqtt:", "mqtts:"), "mqtts://"),
        (mosquitto.url.replace("%2F", "/"), "%2F"),
        (mosquitto.url.replace("mqtt:", "http:"), "must look like"),
    ):
        problem = asyncio.run(check_broker(url))
        assert advice in problem and "s3cret" not in problem


@pytest.mark.skipif(not shutil.which("openssl"), reason="OpenSSL is not installed")
def test_tls_is_verified(mosquitto, tmp_path, monkeypatch):
    key, certificate, port = tmp_path / "key", tmp_path / "certificate", free_port()
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=broker -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    with Mosquitto(f"listener {port} 127.0.0.1\ncertfile {certificate}\nkeyfile {key}") as secure:
        url = secure.url_at(port).replace("mqtt:", "mqtts:")
        assert "SSL_CERT_FILE" in asyncio.run(check_broker(url))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert asyncio.run(check_broker(url)) is None


class Refusing(socketserver.BaseRequestHandler):
    """A broker that lets anyone in, and then refuses each subscription or hangs up on it."""

    def handle(self):
        stream = self.request.makefile("rb")
        while header := stream.read(2):
            size = header[1] if header[1] < 128 else header[1] - 128 + 128 * stream.read(1)[0]
            kind, body = header[0] >> 4, stream.read(size)
            if kind == 1:
                self.request.sendall(b"\x20\x02\0\0")
            elif kind == 8 and self.server.hangs_up:
                self.server.hung_up += 1
                return
            elif kind == 8:
                codes, at = b"", 2
                while at < size:
                    codes, at = codes + b"\x80", at + 3 + int.from_bytes(body[at : at + 2])
                self.request.sendall(bytes([0x90, 2 + len(codes)]) + body[:2] + codes)


@pytest.fixture
def refusing():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Refusing) as running:
        running.daemon_threads, running.hangs_up, running.hung_up = True, False, 0
        running.url = f"mqtt://127.0.0.1:{running.server_address[1]}"
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


def test_a_broker_that_keeps_hanging_up_is_told_of(refusing, start_server, sirens, monkeypatch):
    monkeypatch.setattr(link, "RECONNECT_AFTER_S", 0.01)
    refusing.hangs_up = True
    home = Household(start_server(mqtt_url=refusing.url), sirens)
    home.add_node("Attic", mqtt={"topic": "attic"})
    for _ in range(3):
        home.server.wait(25)
        wait_for(lambda before=refusing.hung_up: refusing.hung_up > before + 1)
    wait_for(lambda: home.owner.told("MQTT broker cannot be reached"))


def test_a_node_whose_topic_we_may_not_read_is_told_of(refusing, start_server, sirens):
    home = Household(start_server(mqtt_url=refusing.url), sirens)
    home.add_node("Attic", mqtt={"topic": "attic"})
    wait_for(lambda: home.owner.told("Attic node is offline"))


@pytest.mark.slow
def test_a_broker_that_falls_silent_without_hanging_up_is_noticed(
    start_server, sirens, mosquitto, monkeypatch
):
    monkeypatch.setattr(broker, "KEEPALIVE_S", 1)
    radio = Radio(Household(start_server(mqtt_url=mosquitto.url), sirens), mosquitto)
    radio.add("Attic", "json", "attic")
    mosquitto._process.send_signal(signal.SIGSTOP)
    wait_for(lambda: "MQTT" in radio.home.api.request("GET", "/healthz").text, timeout=30)
    mosquitto._process.send_signal(signal.SIGCONT)
    mosquitto.publish("attic", {"smoke": True})
    wait_for(lambda: radio.home.siren.is_on, timeout=30)
