"""An action stays as the alarm left it until it is reset."""

import pytest
from aiohttp import web

from app.demo.siren import StandInSiren
from app.demo.standin import StandIn
from app.incidents import actions
from app.runtime import self_checks
from tests.support.household import Household


class Action:
    def __init__(self, home, stand_in, hook="/valve", **settings):
        self.home, self.stand_in, self.hook = home, stand_in, hook
        body = {"name": "Gas valve", "url": stand_in.url + hook, "hazards": ["fire", "gas"], "switch": "off"}
        self.id = home.api.post(f"{home.path}/actions", **body | settings)["id"]
        self.path = f"/v1/actions/{self.id}"

    @property
    def orders(self):
        return [r.json["siren"] for r in self.stand_in.requests if r.path == self.hook and not r.fault]

    @property
    def engaged(self):
        return self.home.api.call("GET", self.path)["engaged"]

    def resets(self):
        """As the page does, without waiting for the outcome."""
        server = self.home.server
        server.run(server.service.commit_loop.run(self.home.id, actions.reset, self.id, "Owner"))
        server.settle()

    def ask(self, method, path="", **body):
        response = self.home.api.request(method, self.path + path, json=body or None)
        self.home.server.settle()
        return response.status_code


class HomeAssistant(StandIn):
    def __init__(self):
        super().__init__()
        self.state, self.calls, self.becomes = "unknown", [], {}

    def _respond(self, request):
        if request.method == "POST":
            self.calls.append((request.path.removeprefix("/api/services/"), request.json))
            self.state = self.becomes.get(self.calls[-1][0], self.state)
        return web.json_response({"state": self.state})


@pytest.fixture
def relays():
    with StandInSiren() as stand_in:
        yield stand_in


@pytest.fixture
def valve(home, relays):
    return Action(home, relays)


def clears(home):
    home.kitchen.reports(for_seconds=300, every=10)
    assert home.incident["closed_at"]


@pytest.mark.on_both_databases
def test_only_a_reset_after_the_alarm_reopens_the_gas(home, valve):
    home.api.post(f"{home.path}/test")
    home.server.wait(5)
    assert valve.orders == []

    home.kitchen.smoulders()
    assert home.admin("hush").ok and home.siren.is_off
    assert valve.ask("POST", "/reset") == valve.ask("DELETE") == valve.ask("PATCH", switch="on") == 409
    assert valve.ask("PATCH", auto_reset=True, hazards=["co"]) == 200
    assert valve.ask("POST", "/reset") == 409
    home.server.restart()
    clears(home)
    assert valve.orders == ["off"] and valve.engaged and len(home.owner.told("reset it")) == 1

    assert valve.ask("POST", "/reset") == 200
    assert valve.orders == ["off", "on"] and not valve.engaged


def test_clear_air_resets_what_resets_itself_but_closing_by_hand_does_not(home, relays):
    fan = Action(home, relays, auto_reset=True)
    home.kitchen.burns()
    home.admin("close")
    assert fan.orders == ["off"] and home.owner.told("reset it")

    home.kitchen.burns()
    clears(home)
    assert fan.orders == ["off", "off", "on"] and not fan.engaged


def test_gas_switches_only_what_is_tied_to_it_until_a_fire_joins(home, valve, relays):
    light = Action(home, relays, "/light", hazards=["fire"], switch="on")
    home.hall.sends({"gas": True})
    assert (valve.orders, light.orders) == (["off"], []) and home.siren.is_on

    home.kitchen.burns()
    assert light.orders == ["on"]


def test_a_reset_that_is_being_retried_is_dropped_by_a_gas_alarm(home, relays):
    light = Action(home, relays, hazards=["fire"], switch="on", auto_reset=True)
    home.kitchen.burns()
    relays.answer(503)
    clears(home)
    home.hall.sends({"gas": True})
    relays.mend()
    home.server.wait(60)
    home.admin("close")
    assert light.orders == ["on"] and light.engaged


def test_a_reset_that_fails_does_not_reopen_the_gas_hours_later(home, valve, relays):
    valve.ask("POST", "/test")
    relays.answer(503)
    valve.resets()
    home.server.wait(400, step=100)
    relays.mend()
    home.server.wait(60)
    assert valve.orders == ["off"] and valve.engaged and home.owner.told("did not switch back")


def test_an_action_that_fails_its_silent_check_is_a_problem(home, relays):
    Action(home, relays, preset="shelly_gen1")
    service = home.server.service
    home.server.run(self_checks.probe_sirens(service.commit_loop, service.delivery_worker.sirens, 0))
    assert any("Gas valve fails its check" in problem for problem in home.problems)


def test_the_gas_stays_shut_while_its_detector_says_gas(home, valve):
    home.hall.sends({"gas": True})
    home.admin("close")
    assert valve.ask("POST", "/reset") == 409

    home.hall.repeats({"gas": False}, 30, every=10)
    assert valve.ask("POST", "/reset") == 200 and valve.orders[-1] == "on"


def test_a_failure_is_told_and_retried_and_removal_switches_nothing(home, valve, relays):
    relays.answer(404)
    home.kitchen.burns()
    assert home.owner.told("Gas valve did not switch") and any("Gas valve" in p for p in home.problems)

    relays.mend()
    home.server.wait(30)
    home.admin("close")
    assert valve.ask("DELETE") == 204
    assert valve.orders == ["off"]


def test_a_shared_valve_opens_only_when_every_home_has_reset_it(home, valve, relays, sirens):
    other = Household(home.server, sirens, "Mill House", "+12025550150")
    theirs = Action(other, relays)
    home.kitchen.burns()
    other.kitchen.burns()
    home.admin("close")
    assert valve.ask("POST", "/reset") == 200 and "on" not in valve.orders
    home.server.wait(60)
    assert home.owner.told("stays as it is") and not other.owner.told("stays as it is")

    other.admin("close")
    theirs.ask("POST", "/reset")
    assert valve.orders == ["off", "off", "on"]


def test_a_trouble_is_not_run_on_from_a_notice_about_an_action(home, valve, sirens):
    Household(home.server, sirens, "Mill House")  # So that the owner's notices wait to be merged.
    home.kitchen.burns()
    home.server.wait(170)
    home.admin("close")
    home.server.wait(200)
    assert home.owner.told("Rose Cottage needs attention: the Kitchen node is offline")


def test_a_test_switches_one_action_and_leaves_it(home, valve, relays):
    light = Action(home, relays, "/light", switch="on", auto_reset=True)
    assert valve.ask("POST", "/test") == light.ask("POST", "/test") == 200
    home.server.wait(5)
    assert (valve.orders, light.orders) == (["off"], ["on", "off"])


@pytest.mark.parametrize("hazard", ["gas", "fire"])
def test_a_relay_must_say_which_way_it_is_switched(home, relays, hazard):
    entity = {"preset": "home_assistant", "url": relays.url, "token": "t"}
    for settings in (
        *({"preset": make, "url": relays.url} for make in ("shelly_gen1", "shelly_gen2", "tasmota")),
        {"preset": "esphome", "url": relays.url, "entity": "light.gas"},
        {"preset": "http", "url": relays.url, "on": {"body": "1"}, "off": {"body": "0"}},
        {"preset": "mqtt", "topic": "gas"},
        *(entity | {"entity": f"{kind}.gas"} for kind in ("switch", "input_boolean", "cover", "fan")),
    ):
        body = {"name": "Gas valve", "hazards": [hazard], **settings}
        refusal = home.api.request("POST", f"{home.path}/actions", json=body)
        assert refusal.status_code == 422 and "say with `switch`" in refusal.text


def test_a_default_direction_is_not_carried_to_another_kind_of_output(home, relays):
    hook = Action(home, relays, switch=None)
    assert hook.ask("PATCH", url=relays.url) == 200
    assert hook.ask("PATCH", preset="shelly_gen2") == 422
    assert hook.ask("PATCH", preset="home_assistant", token="t", entity="light.hall", switch="on") == 200
    assert hook.ask("PATCH", entity="light.stairs") == 200
    assert hook.ask("PATCH", entity="valve.gas") == 422


def test_the_timeline_says_who_ran_a_test(home, valve):
    for path in (valve.path, home.siren.path):
        home.api.post(f"{path}/test")

    events = {event["detail"] for event in home.api.items(f"{home.path}/timeline")}
    assert {"A test by an admin is switching Gas valve.", "A test was started by an admin."} <= events


def test_an_output_cannot_be_pulled_two_ways(home, valve, relays, sirens):
    def add(kind, **body):
        return home.api.request("POST", f"{home.path}/{kind}", json={"name": "X", **body}).status_code

    assert add("sirens", url=relays.url + "/valve") == 409
    assert add("actions", url=relays.url + "/valve", hazards=["co"], switch="on") == 409
    assert add("actions", url=sirens.url + home.siren.hook, hazards=["co"]) == 409
    assert add("sirens", preset="mqtt", topic="gas", on_payload="OFF", off_payload="ON") == 201
    assert add("actions", preset="mqtt", topic="gas", hazards=["gas"], switch="off") == 409
    assert add("sirens", preset="home_assistant", url=relays.url, token="t", entity="valve.gas") == 422


@pytest.mark.parametrize(
    ("settings", "becomes"),
    [
        ({"entity": "valve.gas"}, {"valve/close_valve": "closed", "valve/open_valve": "open"}),
        ({"entity": "lock.door"}, {"lock/unlock": "unlocked", "lock/lock": "locked"}),
        ({"entity": "cover.a", "switch": "on"}, {"cover/open_cover": "open", "cover/close_cover": "closed"}),
        ({"entity": "scene.escape"}, {"homeassistant/turn_on": "2027-01-02"}),
        ({"service": "notify.all", "data": {"message": "hunter2"}}, {"notify/all": ""}),
    ],
)
def test_home_assistant_gets_the_service_that_suits_the_entity(home, settings, becomes):
    with HomeAssistant() as stand_in:
        stand_in.becomes = becomes
        action = Action(home, stand_in, "", preset="home_assistant", token="t", **{"switch": None} | settings)
        home.kitchen.burns()
        home.admin("close")
        action.ask("POST", "/reset")

        assert [service for service, _ in stand_in.calls] == list(becomes)
        assert stand_in.calls[0][1] == settings.get("data", {"entity_id": settings.get("entity")})
        assert {order["status"] for order in home.deliveries("action")} == {"delivered"}
        assert "hunter2" not in home.api.request("GET", action.path).text
