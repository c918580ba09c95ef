"""What a detector said while Home Assistant could not be heard."""

import itertools

import pytest

from app.demo.standin import wait_for
from app.devices.home_assistant import history
from tests.devices.test_following_home_assistant import LEFT, RIGHT, Room, hass, home, mosquitto  # noqa: F401
from tests.support.home_assistant import HISTORY

# ruff: noqa: F811


@pytest.fixture(autouse=True)
def looks_often(monkeypatch):
    monkeypatch.setattr(history, "LOOK_EVERY_S", 0.02)
    monkeypatch.setattr(history, "MOST_LOOKS", 1_000_000)


@pytest.fixture
def room(home, hass):
    hass.times = (home.server.service.clock.now().wall + count / 100 for count in itertools.count())
    return Room(home, hass, LEFT, RIGHT)


def unheard(room, *states, entity=LEFT):
    for state in states:
        room.home.server.time.skipped += 2
        room.hass.set(entity, state)


def looked_back(room):
    """Reconnect, and return once the history has been acted on. It is asked again only after that."""
    unheard(room, "unavailable", entity=RIGHT)
    unheard(room, "off", entity=RIGHT)
    room.hass.recorded.pop()  # So that it keeps asking.
    room.reconnects()
    asked = room.hass.asked.count(HISTORY)
    wait_for(lambda: room.hass.asked.count(HISTORY) > asked + 1)
    return room.caught_up()


def test_a_detector_that_burned_unheard_alarms_until_someone_closes_it(room, home):
    room.disconnects()
    unheard(room, "on", "unavailable")
    assert looked_back(room) == room.waits(300) == "alarm" and home.siren.is_on
    home.admin("close")
    room.disconnects()
    assert looked_back(room) == "unknown" and len(home.incidents) == 1


def test_an_alarm_that_ended_long_ago_is_told_once_and_soon_closed(room, home, hass):
    home.server.stop()
    unheard(room, "on", "off")
    home.server.time.skipped += 3600
    home.server.start()
    wait_for(lambda: home.owner.told("FIRE in Den"))
    home.server.wait(15)
    assert home.siren.is_off and home.owner.told("All clear")
    room.disconnects()
    assert looked_back(room) == "clear" and len(home.incidents) == 1


@pytest.mark.parametrize("down", [LEFT, RIGHT])
def test_an_alarm_that_ended_is_closed_though_a_detector_is_down_now(room, home, down):
    room.disconnects()
    unheard(room, "on", "off")
    unheard(room, "unavailable", entity=down)
    home.server.time.skipped += 3600
    room.reconnects()
    wait_for(lambda: home.incidents)
    assert room.waits(30) == "unknown" and home.incident["status"] == "closed" and home.siren.is_off


def test_an_alarm_that_ended_days_ago_sounds_nothing(room, home):
    room.disconnects()
    unheard(room, "on", "off")
    home.server.time.skipped += 2 * 86_400
    assert looked_back(room) == "clear" and not home.incidents


def test_a_yes_that_was_heard_does_not_alarm_again(room, home):
    room.sees(LEFT, "on")
    home.admin("close")
    room.disconnects()
    home.server.time.skipped += 60
    unheard(room, "unavailable", "on", "off")  # As when Home Assistant restarts.
    assert looked_back(room) == "clear" and len(home.incidents) == 1


def test_a_fire_that_another_room_told_of_does_not_alarm_again(room, home):
    room.disconnects()
    home.kitchen.burns()
    unheard(room, "on", "off")
    home.admin("close")
    looked_back(room)
    assert len(home.incidents) == 1


@pytest.mark.parametrize(("later_s", "incidents"), [(0, 0), (60, 1)])
def test_the_echo_of_a_siren_test_is_no_fire_but_a_later_yes_is(room, home, later_s, incidents):
    home.api.call("PATCH", home.siren.path, json={"node_id": room.node.id})
    room.disconnects()
    home.api.post(f"{home.path}/test")
    home.server.wait(5 + later_s)
    unheard(room, "on", "off")
    room.hass.recorded.pop()  # The recorder lags.
    home.server.wait(300, step=30)
    assert home.siren.orders == ["on", "off"]
    looked_back(room)
    assert len(home.incidents) == incidents


@pytest.mark.parametrize("fault", ["lacks", "ignores"])
def test_present_states_do_not_depend_on_the_history(room, home, hass, fault):
    getattr(hass, fault).add(HISTORY)
    room.disconnects()
    unheard(room, "on", "off")
    assert room.reconnects() == "clear"
    wait_for(lambda: HISTORY in hass.asked)
    assert room.sees(RIGHT, "on") == "alarm" and "Home Assistant" not in str(home.problems)


def test_a_home_assistant_that_is_still_starting_is_asked_again(room, home, hass):
    room.disconnects()
    unheard(room, "on")
    hass.remove(LEFT)
    hass.lacks.add(HISTORY)
    room.reconnects()
    hass.set(LEFT, "unavailable", device_class="smoke")
    wait_for(lambda: HISTORY in hass.asked)
    hass.lacks.clear()
    wait_for(lambda: home.siren.is_on)
