"""The shipped networks for particle sensors and raw counts, on made-up air."""

import random

import pytest

from app.domain.node import Calibration, Node
from app.recordings.playback import play, stamped

MQ7 = Node(units={"co": "raw"}, calibration={"co": Calibration(zero=400, top=4095)})


def states(detector, air, seconds, node=None):
    """Five minutes of clean air, and then `air` of the seconds since."""
    node, noise = node or Node(), random.Random(1)

    def reading(at):
        values = air(max(at - 300, 0))
        noisy = {
            name: value + noise.gauss(0, 0.2 if name == "co" else 0.04) for name, value in values.items()
        }
        return stamped(node, at, noisy)

    return [step.verdict.state for step in play(node, map(reading, range(0, 300 + seconds, 5)), detector)]


def ramp(t, start, end, seconds):
    return start + (end - start) * min(t / seconds, 1)


@pytest.mark.parametrize("field", ["pm25", "smoke"])
@pytest.mark.parametrize("seconds", [5, 60, 600])
def test_particles_with_co_and_heat_are_a_fire(detector, field, seconds):
    def air(t):
        return {
            field: ramp(t, 10, 950, seconds),
            "co": ramp(t, 1, 25, seconds),
            "temperature": ramp(t, 21, 31, seconds),
        }

    assert states(detector, air, seconds + 20, Node(units={"smoke": "ug/m3"}))[-1] == "alarm"


def shower(t):
    return {
        "pm25": ramp(max(t - 60, 0), 10, 1000, 60),
        "temperature": ramp(t, 21, 24, 400),
        "humidity": ramp(t, 50, 97, 120),
    }


def test_a_shower_is_no_fire(detector):
    assert "alarm" not in states(detector, lambda t: shower(t) | {"co": 1}, 900)


def test_steam_cannot_hide_a_fire_from_a_node_without_co(detector):
    """Such a node reads just the same with a fire in the steam as without one."""
    assert "alarm" in states(detector, shower, 300)


def test_a_fire_in_a_showers_steam_is_one(detector):
    assert "alarm" in states(detector, lambda t: shower(t) | {"co": ramp(max(t - 300, 0), 1, 7, 200)}, 500)


def test_no_model_holds_back_particles_that_stay_off_the_scale(detector):
    assert states(detector, lambda t: shower(t) | {"co": 1}, 2000)[-1] == "alarm"


def test_a_sensor_with_a_lower_top_reaches_the_network(detector):
    def air(t):
        return {"pm25": ramp(t, 10, 500, 30), "co": ramp(t, 1, 15, 90), "temperature": ramp(t, 21, 23, 90)}

    assert states(detector, air, 90, Node(calibration={"pm25": Calibration(top=500)}))[-1] == "alarm"


@pytest.mark.parametrize("phase", [0, 30, 100])
def test_an_mq7s_heater_cycle_is_no_co_but_hides_none(detector, phase):
    def counts(at, gas):
        return stamped(MQ7, at, {"co": 3500 if (at + phase) % 150 < 60 else 400 + gas})

    steps = list(play(MQ7, (counts(at, 2500 * (at >= 7200)) for at in range(0, 7500, 5)), detector))
    assert {step.verdict.state for step in steps if step.at < 7200} <= {"clear", "unknown"}
    assert next(step.at for step in steps if step.verdict.state == "alarm") <= 7200 + 180
