"""Snoozed rooms and hot rooms, on simulated air."""

import math

import pytest

DUST = {"pm25": 1000, "temperature": 21, "humidity": 45, "co": 0.5}


def snooze(node, minutes):
    return node.server.api.request("POST", f"{node.path}/snooze", json={"minutes": minutes})


def breathe(node, air, seconds, every=15):
    """Sends `air`, or what it gives for the seconds so far, with a little noise. Gives the states."""
    states = []
    for count, at in enumerate(range(0, seconds, every)):
        values = air(at) if callable(air) else air
        noisy = {
            name: value + 0.1 * (count % 2) * (name in ("co", "temperature"))
            for name, value in values.items()
        }
        states.append(node.sends(noisy, after=every)["state"])
    return states


@pytest.fixture
def workshop(home):
    node = home.add_node("Workshop")
    for other in home.kitchen, home.hall:
        home.api.call("DELETE", other.path)
    breathe(node, DUST | {"pm25": 10}, 120)
    assert snooze(node, 120).ok
    return node


def test_sanding_in_a_snoozed_room_troubles_nobody_and_is_never_called_clear(home, workshop):
    states = breathe(workshop, DUST, 2400, every=30)
    assert set(states[1:]) == {"unknown"} and not home.incidents and not home.owner.texts


@pytest.mark.parametrize(
    "sign", [lambda at: {"co": 1 + at / 3}, lambda at: {"temperature": 21 + at / 15}], ids=["co", "heat"]
)
def test_a_fire_behind_the_dust_sounds(home, workshop, sign):
    breathe(workshop, DUST, 600, every=30)
    breathe(workshop, lambda at: DUST | sign(at), 210)
    assert home.siren.is_on and home.incident["kind"] == "fire"


@pytest.mark.parametrize(
    "danger", [{"smoke": 13}, {"temperature": 60}, {"co": 400}, {"gas": True}, {"smoke_detected": True}]
)
def test_the_fixed_limits_and_detectors_stay_live(home, danger):
    home.kitchen.reports()
    snooze(home.kitchen, 60)
    home.kitchen.repeats({"temperature": 21, "smoke": 0, "co": 0} | danger, 3)
    assert home.siren.is_on


def test_smoke_that_stands_alarms_as_the_snooze_runs_out(home):
    attic = home.add_node("Attic", on_change=True)
    attic.repeats({"smoke": 0}, 3)
    snooze(attic, 5)
    attic.states_after({"smoke": 2}, {"smoke": 5}, {"smoke": 8}, {"smoke": 10})
    home.server.wait(240, step=30)
    assert not home.incidents
    home.server.wait(70, step=10)
    events = home.api.call("GET", f"{home.path}/timeline")["items"]
    assert home.siren.is_on and "The snooze in Attic has run out." in [event["detail"] for event in events]


def test_a_snooze_covers_one_room_and_survives_a_restart(home):
    home.kitchen.reports()
    snooze(home.kitchen, 60)
    home.server.restart()
    home.kitchen.smoulders(for_seconds=60)
    assert not home.incidents and home.api.call("GET", home.kitchen.path)["snoozed_until"]
    home.hall.smoulders()
    assert home.siren.is_on


def test_ending_a_snooze_judges_the_smoke_again(home):
    home.kitchen.reports()
    snooze(home.kitchen, 60)
    home.kitchen.smoulders(for_seconds=60)
    snooze(home.kitchen, 0)
    home.server.wait(1)
    assert home.siren.is_on and home.api.call("GET", home.kitchen.path)["snoozed_until"] is None


def test_a_room_in_alarm_and_too_long_a_snooze_are_refused(home):
    assert snooze(home.kitchen, 241).status_code == 422
    home.kitchen.smoulders()
    assert snooze(home.kitchen, 60).status_code == 409 and home.siren.is_on


def test_a_room_with_only_a_particle_sensor_cannot_be_snoozed(home):
    shed = home.add_node("Shed")
    breathe(shed, {"pm25": 10, "humidity": 45}, 60)
    refusal = snooze(shed, 60)
    assert refusal.status_code == 409 and "only a particle sensor" in refusal.text


def test_a_snooze_stops_covering_particles_once_nothing_else_reports(home, workshop):
    breathe(workshop, {"pm25": 10}, 780, every=30)
    breathe(workshop, {"pm25": 1000}, 120)
    assert home.siren.is_on


@pytest.mark.parametrize("on_change", [False, True])
def test_a_failed_thermometer_is_no_ground_for_a_snooze(home, on_change):
    shed = home.add_node("Shed", on_change=on_change)
    breathe(shed, {"pm25": 10, "temperature": 21}, 60)
    assert snooze(shed, 60).ok
    shed.repeats({"pm25": 10, "temperature": None}, 3)
    assert snooze(shed, 60).status_code == 409
    breathe(shed, {"pm25": 1000}, 120)
    assert home.siren.is_on


def test_one_lost_temperature_ends_no_snooze(home, workshop):
    breathe(workshop, DUST, 120)
    workshop.sends({"pm25": 1000, "temperature": None, "co": None}, after=15)
    assert not home.incidents


@pytest.mark.parametrize(
    "heat",
    [lambda at: min(20 + at // 30, 80), lambda at: 85 if at > 900 else 20 + at / 40],
    ids=["whole", "reset"],
)
def test_a_thermometer_that_is_not_of_that_make_may_rest_at_its_end(home, heat):
    sauna = home.add_node("Sauna", heat_limit=115)
    sauna.posts([{"time": at, "temperature": heat(at)} for at in range(0, 2400, 10)])
    assert not home.incidents


@pytest.mark.parametrize("top", [50, 80, 85])
def test_a_hot_room_whose_thermometer_ends_below_its_limit_alarms_at_that_end(home, top):
    sauna = home.add_node("Sauna", heat_limit=115)
    sauna.posts(
        [{"time": at, "temperature": min(20.3 + at / 10, top)} for at in range(0, 10 * top + 100, 10)]
    )
    home.server.settle()
    assert home.siren.is_on and "above what the sensor can measure" in home.incident["reason"]


@pytest.mark.parametrize("setting", [50, 80, 85])
@pytest.mark.parametrize("digits", [0, 1])
def test_a_sauna_that_settles_at_a_thermometers_end_is_no_fire(home, setting, digits):
    sauna = home.add_node("Sauna", heat_limit=115)
    heats = {at: round(setting - (setting - 20) * math.exp(-at / 600), digits) for at in range(0, 7200, 10)}
    sauna.posts([{"time": at, "temperature": heat} for at, heat in heats.items()])
    assert not home.incidents


def test_a_sauna_heats_in_peace_but_cannot_burn_unheard(home):
    sauna = home.add_node("Sauna", heat_limit=115)
    assert set(breathe(sauna, lambda at: {"temperature": min(20 + at / 20, 90)}, 1800, every=20)) == {"clear"}
    breathe(sauna, lambda at: {"temperature": 90 + at / 5}, 180)
    assert home.siren.is_on


@pytest.mark.parametrize("limit", [40, 200])
def test_a_heat_limit_is_kept_within_safe_bounds(home, limit):
    assert home.api.request("PATCH", home.kitchen.path, json={"heat_limit": limit}).status_code == 422
