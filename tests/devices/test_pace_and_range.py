"""Devices that are slow or coarse by design."""

import pytest

from app.clock import Moment
from app.detect.room import load_detector
from app.domain.node import Node
from app.domain.reading import Reading
from app.incidents.freshness import is_late
from app.incidents.supervision import offline_after
from app.ingest.state import NodeState
from app.pipeline import judge


def follow(temperatures, every, node=None):
    node, state, detector, states = node or Node(), NodeState(), load_detector("bp"), []
    for index, degrees in enumerate(temperatures):
        at = 1.8e9 + index * every
        state = judge(node, state, [Reading(temperature=degrees)], detector, Moment(at, at)).state
        states.append(state.state)
    return state, states


def test_a_dht11_that_climbs_to_its_top_alarms_until_it_cools():
    climb = [float(21 + step // 4) for step in range(4 * 29)]
    _, states = follow([*climb, *[50.0] * 400, *[30.0] * 60], every=5)
    assert "alarm" not in states[: len(climb)]
    assert set(states[len(climb) + 8 : len(climb) + 400]) == {"alarm"} and states[-1] == "clear"


def test_a_loft_that_creeps_up_to_50_degrees_is_no_alarm():
    assert "alarm" not in follow([float(30 + step // 10) for step in range(210)], every=60)[1]


@pytest.mark.parametrize(("first", "state"), [(22.0, "clear"), (21.06, "unknown")])
def test_only_a_fine_thermometer_is_stuck_after_a_steady_day(first, state):
    assert follow([first, *[21.0] * 288], every=300)[1][-1] == state


def test_a_zigbee_device_may_rest_after_a_busy_spell():
    node = Node(mqtt={"format": "zigbee2mqtt", "topic": "Hall"})
    state, _ = follow([21.0, 21.5] * 10, every=10, node=node)
    later = state.clock.heard_at + 65_000
    assert offline_after(node, state) > 65_000 and not is_late(node, state, Moment(later, later))
