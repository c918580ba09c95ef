"""An acknowledgement or a hush covers the danger that was there, and no more."""

import pytest


@pytest.mark.parametrize("answer", ["hush", "ack"])
def test_a_second_yes_is_a_new_danger(home, answer):
    home.hall.sends({"smoke": True})
    home.admin(answer)
    home.hall.sends({"smoke": False}, after=5)
    home.hall.sends({"smoke": True}, after=40)

    assert home.siren.is_on and home.owner.told("WORSE") and home.incident["status"] == "open"


def test_co_beside_a_particle_sensor_at_its_top_ends_a_hush_and_refuses_another(home):
    den = home.add_node("Den", units={"smoke": "ug/m3"})
    den.reports(for_seconds=60)
    den.reports(smoke=1000, co=12, temperature=23, for_seconds=40)
    assert home.admin("hush").ok

    den.reports(smoke=1000, co=260, for_seconds=10)
    assert home.siren.is_on and home.admin("hush").status_code == 409


@pytest.mark.parametrize("toast", [{"smoke": 8, "co": 12}, {"smoke": 15}])
def test_acknowledged_toast_that_grows_is_texted_and_called_about_again(home, toast):
    home.kitchen.reports(for_seconds=30, **toast)
    home.admin("ack")
    home.kitchen.reports(for_seconds=30, **toast)
    assert len(home.owner.texts) == 1

    home.kitchen.reports(smoke=80, temperature=200, for_seconds=150, every=15)
    assert len(home.owner.told("WORSE")) == 1 and home.owner.calls


def test_a_fire_that_nobody_has_answered_grows_without_a_flood_of_texts(home):
    for smoke in (15, 30, 60):
        home.kitchen.reports(smoke=smoke, temperature=4 * smoke, for_seconds=10)

    assert len(home.owner.texts) == 1


def test_a_leak_during_an_overload_is_on_the_timeline(home):
    meter = home.add_node("Sockets", kind="circuit", rated_current=16, nominal_voltage=230)
    for leakage in [0] * 6 + [500] * 2:
        meter.sends({"current": 60, "leakage": leakage}, after=30)

    assert "overloaded" in home.timeline[0] and any("leaking" in line for line in home.timeline)


@pytest.mark.parametrize(
    ("bad", "worse"),
    [
        ({"cable_temperature": 95, "current": 10}, {"cable_temperature": 400, "current": 10}),
        ({"leakage": 400}, {"leakage": 20_000}),
    ],
)
def test_an_acknowledged_circuit_fault_that_grows_is_texted_about_again(home, bad, worse):
    circuit = home.add_node("Sockets", kind="circuit", rated_current=16, nominal_voltage=230)
    assert circuit.repeats(bad, 3)[-1] == "alarm"
    home.admin("ack")
    circuit.repeats(worse, 6, every=20)

    assert home.owner.told("WORSE")


def test_hovering_at_a_step_of_severity_does_not_end_each_hush(home):
    home.kitchen.reports(smoke=8, co=12, temperature=40.1, for_seconds=40)
    for _ in range(3):
        assert home.admin("hush").ok
        home.kitchen.reports(smoke=8, co=12, temperature=39.9)
        home.kitchen.reports(smoke=8, co=12, temperature=40.1, for_seconds=10)

    assert not home.owner.told("WORSE")


def test_a_hazard_that_has_ended_is_not_named_with_the_next(home):
    home.hall.burns()
    home.hall.reports(for_seconds=30)
    home.admin("ack")
    home.hall.reports(co=500, for_seconds=10)

    assert "FIRE" not in home.owner.texts[-1]
