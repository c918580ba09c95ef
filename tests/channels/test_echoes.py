"""Smoke and gas alarms that are sounded as sirens."""

import random

import pytest

from app.incidents.echoes import GRACE_S, REST_FOR_END_AFTER_S, REST_FOR_NEWS_AFTER_S

STEP_S = 4


class Detector:
    """A simulated alarm that is also a siren. It obeys `late_s` after an order, and any "off" mutes it."""

    def __init__(self, home, name, sensor="smoke_detected", echoes=True, late_s=0):
        self.sensor, self.echoes, self.late_s = sensor, echoes, late_s
        self.node, self.siren = home.add_node(name, on_change=True), home.add_siren(f"{name} horn")
        self.node.sends({sensor: False})
        home.api.call("PATCH", self.siren.path, json={"node_id": self.node.id})
        self.in_danger = self.is_sounded = self.said = False
        self.arrivals = []

    def live(self, now):
        self.arrivals += [(now + self.late_s, order) for order in self.siren.orders[len(self.arrivals) :]]
        self.is_sounded = [order for at, order in self.arrivals if at <= now][-1:] == ["on"]
        if (yes := self.in_danger or (self.echoes and self.is_sounded)) != self.said:
            self.said = yes
            self.node.sends({self.sensor: yes})


def live(home, detectors, seconds):
    for _ in range(round(seconds / STEP_S)):
        home.server.wait(STEP_S)
        for detector in detectors:
            detector.live(home.server.time.skipped)


@pytest.fixture
def bedroom(home):
    """A smoke alarm that is also the home's siren."""
    node = home.add_node("Bedroom", on_change=True)
    node.sends({"smoke_detected": False})
    home.api.call("PATCH", home.siren.path, json={"node_id": node.id})
    return node


def wait(home, seconds):
    home.kitchen.reports(for_seconds=seconds)


def clear_the_kitchen(home):
    for _ in range(100):
        if home.siren.is_off:
            return
        wait(home, 5)
    raise AssertionError("The siren was never switched off.")


def test_an_echo_neither_joins_nor_holds_an_incident(home, bedroom):
    home.kitchen.burns()
    assert bedroom.sends({"smoke_detected": True})["state"] == "unknown"
    home.kitchen.reports(smoke=20, for_seconds=400, every=20)
    assert "off" not in home.siren.orders and bedroom.sends({"humidity": 50})["state"] == "unknown"
    clear_the_kitchen(home)
    assert not home.owner.told("All clear")
    bedroom.sends({"smoke_detected": False}, after=2)
    wait(home, 2 * GRACE_S)
    assert home.owner.told("All clear") and not home.owner.told("Bedroom")
    assert len(home.incidents) == 1 and home.siren.is_off
    assert bedroom.state == "clear" and not home.owner.told("needs attention")


def test_a_yes_that_outlasts_our_off_is_a_fire_with_no_all_clear_before_it(home, bedroom):
    home.kitchen.burns()
    bedroom.sends({"smoke_detected": True})
    clear_the_kitchen(home)
    wait(home, GRACE_S + 5)
    assert home.owner.told("FIRE in Bedroom") and not home.owner.told("All clear")
    assert bedroom.state == "alarm"


def test_a_yes_that_outlasts_a_hush_and_a_restart_ends_the_hush(home, bedroom):
    home.kitchen.smoulders()
    bedroom.sends({"smoke_detected": True})
    assert home.admin("hush").status_code == 200
    home.server.stop()
    home.server.start()
    home.kitchen.smoulders()
    assert home.owner.told("Bedroom")


def test_its_own_yes_stands_and_it_is_sounded_only_after_its_no(home, bedroom):
    assert bedroom.repeats({"smoke_detected": True}, 3, every=20) == ["alarm"] * 3
    assert home.siren.orders == []
    bedroom.sends({"smoke_detected": False})
    wait(home, 30)
    assert home.siren.is_on


@pytest.mark.parametrize("worse", ["another room", "time", "a new incident"])
def test_once_we_have_muted_it_we_sound_it_when_the_alarm_is_raised_again(home, bedroom, worse):
    bedroom.sends({"smoke_detected": True})
    home.admin("close" if worse == "a new incident" else "hush")
    home.server.wait(2 * GRACE_S)
    assert home.siren.orders == ["off"]
    if worse == "another room":
        home.kitchen.burns()
    elif worse == "time":
        home.server.wait(600, step=60)
    else:
        bedroom.sends({"smoke_detected": True})
    assert home.siren.is_on


def test_it_is_sounded_when_the_fire_spreads_in_case_it_was_muted_by_hand(home, bedroom):
    bedroom.sends({"smoke_detected": True})
    home.kitchen.burns()
    home.kitchen.reports(smoke=20, for_seconds=400, every=20)
    assert set(home.siren.orders) == {"on"}


@pytest.mark.parametrize("is_real", [True, False])
def test_sounding_it_again_holds_no_incident_open(home, bedroom, is_real):
    bedroom.sends({"smoke_detected": True})
    home.admin("hush")
    home.server.wait(600, step=60)
    home.server.wait(REST_FOR_END_AFTER_S - 10, step=10)
    assert home.siren.is_on
    home.server.wait(10)
    assert home.siren.is_off

    bedroom.sends({"smoke_detected": is_real}, after=2)
    home.server.wait(GRACE_S, step=5)
    assert home.siren.is_on
    home.server.wait(120)
    assert bool(home.owner.told("All clear")) != is_real and home.siren.is_on == is_real


@pytest.mark.parametrize(
    ("first", "sensor", "news"), [("gas", "smoke_detected", "FIRE"), ("smoke_detected", "gas", "GAS LEAK")]
)
@pytest.mark.parametrize("is_real", [True, False])
def test_a_yes_to_another_hazard_is_tested_by_a_short_rest(home, first, sensor, news, is_real):
    detector = home.add_node("Bedroom", on_change=True)
    detector.sends({sensor: False})
    home.api.call("PATCH", home.siren.path, json={"node_id": detector.id})
    other_siren = home.add_siren("Porch")
    home.hall.sends({first: True})
    assert detector.sends({sensor: True})["state"] == "unknown"
    home.server.wait(REST_FOR_NEWS_AFTER_S - 5, step=5)
    assert home.siren.is_on
    home.server.wait(5)
    assert home.siren.is_off

    if is_real:
        home.server.wait(GRACE_S, step=5)
    else:
        detector.sends({sensor: False}, after=2)
    assert home.siren.is_on and set(other_siren.orders) == {"on"}
    assert bool(home.owner.told(news)) == is_real


def test_its_carbon_monoxide_is_never_an_echo(home, bedroom):
    home.kitchen.burns()
    assert bedroom.sends({"smoke_detected": True, "carbon_monoxide": True})["hazards"] == ["co"]


def test_the_node_must_be_of_the_same_home(home):
    response = home.api.request("PATCH", home.siren.path, json={"node_id": 999})
    assert response.status_code == 422 and "no such node" in response.text


@pytest.mark.parametrize("seed", range(4))
def test_several_echoes_raise_nothing_and_let_the_incident_end(home, seed):
    draw = random.Random(seed)
    sensors = ["gas", "smoke_detected", "smoke_detected"]
    detectors = [Detector(home, f"Room {n}", s, late_s=draw.choice([0, 4, 8])) for n, s in enumerate(sensors)]
    first = detectors[seed % 3]
    first.in_danger = True
    live(home, detectors, draw.uniform(20, 150))
    first.in_danger = False
    live(home, detectors, 180)

    [incident] = home.incidents
    assert [room["node_id"] for room in incident["rooms"]] == [first.node.id]
    assert home.owner.told("All clear") and not any(each.is_sounded for each in detectors)


def test_smoke_that_returns_after_a_hush_sounds_the_detector_that_we_muted(home, bedroom):
    bedroom.sends({"smoke_detected": True})
    home.admin("hush")
    bedroom.sends({"smoke_detected": False}, after=30)
    home.server.wait(10)
    bedroom.sends({"smoke_detected": True}, after=20)
    assert home.siren.is_on


def test_a_room_whose_yes_is_withheld_is_never_taken_as_safe(home, bedroom):
    bedroom.sends({"smoke_detected": True})
    home.hall.sends({"smoke_detected": True})
    bedroom.states_after({"smoke_detected": False}, {"smoke_detected": True})
    home.server.wait(150)
    assert not [line for line in home.timeline if "clear air" in line]
    assert home.api.request("DELETE", bedroom.path).status_code == 409

    home.admin("close")
    assert home.owner.told("not shown Hall and Bedroom to be safe")


def test_time_that_the_server_was_down_makes_no_fire_of_an_echo(home):
    detector = Detector(home, "Bedroom")
    home.hall.sends({"gas": True})
    live(home, [detector], 28)
    home.server.stop()
    home.server.time.skipped += 60
    home.server.start()
    live(home, [detector], 40)
    assert detector.is_sounded and not home.owner.told("FIRE")


def test_restarts_do_not_put_off_a_yes_that_outlasts_a_hush(home, bedroom):
    home.kitchen.smoulders()
    bedroom.sends({"smoke_detected": True})
    assert home.admin("hush").status_code == 200
    for _ in range(3):
        home.server.restart()
        home.server.wait(GRACE_S / 2)
    assert home.owner.told("Bedroom") and home.siren.is_on


def test_its_own_carbon_monoxide_does_not_prolong_a_rest(home):
    detector = Detector(home, "Bedroom")
    home.hall.sends({"carbon_monoxide": True})
    detector.node.sends({"carbon_monoxide": True})
    live(home, [detector], REST_FOR_NEWS_AFTER_S + 2 * STEP_S)
    assert detector.siren.orders[-2:] == ["off", "on"]
