"""Stand-ins for relays, each with the profile that its maker's documents or source describe."""

import base64
import hashlib
from urllib.request import parse_http_list, parse_keqv_list

from aiohttp import web
from yarl import URL

from app.demo.standin import StandIn

PASSWORD = "hunter2 &ü+?"


def sha256(*parts):
    return hashlib.sha256(":".join(parts).encode()).hexdigest()


def basic(request):
    if (
        request.headers.get("Authorization")
        != "Basic " + base64.b64encode(f"admin:{PASSWORD}".encode()).decode()
    ):
        return web.Response(status=401, headers={"WWW-Authenticate": 'Basic realm="Login Required"'})
    return None


def digest(request):
    scheme, _, rest = request.headers.get("Authorization", "").partition(" ")
    if scheme == "Digest":
        given = parse_keqv_list(parse_http_list(rest))
        secret, target = sha256("admin", "relay", PASSWORD), sha256(request.method, given["uri"])
        right = sha256(secret, "60dc59c6", given["nc"], given["cnonce"], "auth", target)
        if given["response"] == right and URL(given["uri"]).path == request.path:
            return None
    challenge = 'Digest qop="auth", realm="relay", nonce="60dc59c6", algorithm=SHA-256'
    return web.Response(status=401, headers={"WWW-Authenticate": challenge})


class Relay(StandIn):
    """`history` is each state that it was told to take. One that is `stuck` answers as usual, but stays."""

    def __init__(self):
        super().__init__()
        self.is_on, self.stuck, self.history = False, False, []

    def turn(self, on):
        self.history.append(on)
        self.is_on = self.is_on if self.stuck else on

    def guard(self, request):
        return None

    def _respond(self, request):
        refusal = self.guard(request)
        return self.obey(request) if refusal is None else refusal


class ShellyGen1(Relay):
    settings = (("preset", "shelly_gen1"), ("password", PASSWORD), ("relay", 1))
    guard = staticmethod(basic)

    def obey(self, request):
        if request.path != "/relay/1":
            return web.Response(status=404)
        if "turn" in request.query:
            self.turn({"on": True, "off": False}[request.query["turn"]])
        return web.json_response({"ison": self.is_on, "has_timer": False})


class ShellyGen2(Relay):
    settings = (("preset", "shelly_gen2"), ("password", PASSWORD))
    guard = staticmethod(digest)

    def obey(self, request):
        if request.query["id"] != "0":
            return web.json_response({"code": -105, "message": "Argument 'id' not found!"}, status=500)
        if request.path == "/rpc/Switch.GetStatus":
            return web.json_response({"id": 0, "output": self.is_on})
        assert request.path == "/rpc/Switch.Set"
        was_on = self.is_on
        self.turn({"true": True, "false": False}[request.query["on"]])
        return web.json_response({"was_on": was_on})


class Tasmota(Relay):
    """Answers 200 to everything."""

    settings = (("preset", "tasmota"), ("password", PASSWORD))

    def obey(self, request):
        if request.path != "/cm" or not request.headers.get("Referer", "").startswith(self.url):
            return web.Response()
        if (request.query.get("user"), request.query.get("password")) != ("admin", PASSWORD):
            return web.json_response({"WARNING": "Need user=<username>&password=<password>"})
        command, _, order = request.query["cmnd"].partition(" ")
        if command != "Power1":
            return web.json_response({"Command": "Unknown"})
        if order:
            self.turn({"On": True, "Off": False}[order])
        return web.json_response({"POWER": "ON" if self.is_on else "OFF"})


class ESPHome(Relay):
    """Answers first, and acts a moment later."""

    settings = (("preset", "esphome"), ("password", PASSWORD), ("entity", "Hall Siren"))
    path, guard = "/switch/Hall Siren", staticmethod(digest)

    def obey(self, request):
        if (request.method, request.path) == ("GET", self.path):
            return web.json_response({"state": "ON" if self.is_on else "OFF", "value": self.is_on})
        if request.method != "POST" or request.path not in (f"{self.path}/turn_on", f"{self.path}/turn_off"):
            return web.Response(status=404)
        if "Content-Length" not in request.headers:
            return web.Response(status=411)
        self._loop.call_later(0.02, self.turn, request.path.endswith("_on"))
        return web.Response()


class OlderESPHome(ESPHome):
    path, guard = "/switch/hall_siren", staticmethod(basic)


class HomeAssistant(Relay):
    """Answers 200 to a service call for any entity, and to any webhook."""

    settings = (("preset", "home_assistant"), ("token", "hunter2"), ("entity", "siren.hall"))
    available = True

    def obey(self, request):
        if request.path.startswith("/api/webhook/"):
            if request.path.endswith("/hunter2") and request.headers["Content-Type"] == "application/json":
                self.turn(request.json["siren"] == "on")
            return web.Response()
        if request.headers.get("Authorization") != "Bearer hunter2":
            return web.Response(status=401)
        if request.path == "/api/states/siren.hall":
            state = "on" if self.is_on else "off"
            return web.json_response({"state": state if self.available else "unavailable"})
        if request.method == "POST" and request.path.startswith("/api/services/homeassistant/turn_"):
            if request.json["entity_id"] == "siren.hall":
                self.turn(request.path.endswith("_on"))
            return web.json_response([])
        return web.json_response({"message": "Entity not found."}, status=404)


class Inbox(StandIn):
    """Takes anything, and answers with `reply`."""

    reply = b"{}"

    def _respond(self, request):
        return web.Response(body=self.reply)
