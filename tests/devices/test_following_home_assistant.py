import asyncio

import pytest

from app.demo.standin import wait_for
from app.devices.home_assistant import connection, discover, link
from app.devices.home_assistant.commands import Snapshot, TakeStates
from app.devices.home_assistant.entities import Entity
from app.incidents import freshness
from app.settings import Settings
from tests.support.home_assistant import TOKEN, StandInHomeAssistant
from tests.support.household import Household

LEFT, RIGHT, WARMTH = "binary_sensor.left", "binary_sensor.right", "sensor.warmth"
CELSIUS = {"device_class": "temperature", "unit_of_measurement": "°C"}


@pytest.fixture
def mosquitto():
    """These need no broker."""


@pytest.fixture
def hass(monkeypatch):
    monkeypatch.setattr(link, "TICK_S", 0.01)
    monkeypatch.setattr(link, "RECONNECT_AFTER_S", 0.01)
    with StandInHomeAssistant() as stand_in:
        stand_in.set(LEFT, "off", device_class="smoke")
        stand_in.set(RIGHT, "off", device_class="smoke")
        stand_in.set(WARMTH, 21, **CELSIUS)
        stand_in.set("sensor.marker", 50, device_class="battery", unit_of_measurement="%")
        yield stand_in


@pytest.fixture
def home(hass, start_server, sirens):
    return Household(start_server(**hass.settings), sirens)


class Room:
    """A node that follows entities. Each step returns once the server has acted on it."""

    def __init__(self, home, hass, *entities, **options):
        self.home, self.hass = home, hass
        self.node = home.add_node("Den", home_assistant={"entities": entities}, **options)
        self._marker = Household(home.server, home._stand_in, "Other", "+12025550143").add_node(
            "Marker", home_assistant={"entities": ["sensor.marker"]}
        )
        self.caught_up()

    def caught_up(self):
        mark = float(self.hass.states["sensor.marker"]["s"]) + 1
        self.hass.set("sensor.marker", mark)
        wait_for(lambda: self.home.api.call("GET", self._marker.path)["battery"] == mark)
        self.home.server.settle()
        return self.node.state

    def sees(self, entity, state, **attributes):
        self.home.server.time.skipped += 1
        self.hass.set(entity, state, **attributes)
        return self.caught_up()

    def waits(self, seconds):
        for _ in range(seconds // 30):
            self.home.server.wait(30, step=30)
            self.caught_up()
        return self.node.state

    def disconnects(self):
        self.hass.go_down()
        wait_for(lambda: "Home Assistant is not connected" in str(self.home.problems))

    def reconnects(self):
        self.hass.up = True
        return self.caught_up()


@pytest.fixture
def room(home, hass):
    return Room(home, hass, LEFT, RIGHT, WARMTH)


@pytest.mark.parametrize(
    ("device_class", "unit", "state", "field", "value"),
    [
        ("temperature", "°F", "212", "temperature", 100),
        ("carbon_monoxide", "ppm", "70", "co", 70),
        ("carbon_monoxide", "mg/m³", "114.56", "co", 100),
        ("pm25", "μg/m³", "12", "pm25", 12),
        (None, "%/ft", "1", "smoke", 3.24),
        ("temperature", "°C", "unavailable", "temperature", None),
        ("gas", "m³", "4000", None, None),
        ("carbon_monoxide", "%", "1", None, None),
    ],
)
def test_a_figure_is_known_by_its_class_and_unit(device_class, unit, state, field, value):
    entity = Entity("sensor.a", state, {"device_class": device_class, "unit_of_measurement": unit})
    assert (entity.field("room"), field and entity.value(field)) == (field, pytest.approx(value, abs=0.01))


def test_one_detectors_no_does_not_cancel_the_others_yes(room, home):
    assert room.node.state == "clear"
    steps = [(LEFT, "on"), (RIGHT, "on"), (RIGHT, "off"), (LEFT, "unavailable"), (WARMTH, 22)]
    assert [room.sees(*step) for step in steps] == ["alarm"] * 5 and home.siren.is_on
    assert room.sees(LEFT, "off") == "clear"
    room.waits(330)
    assert home.siren.is_off


@pytest.mark.parametrize(("entity", "word", "usual"), [(LEFT, "unavailable", "off"), (WARMTH, "unknown", 21)])
def test_an_entity_without_a_state_is_a_trouble(room, home, entity, word, usual):
    assert room.sees(entity, word) == room.sees(RIGHT, "off") == room.waits(210) == "unknown"
    assert home.owner.told("has failed")
    assert room.sees(entity, usual) == "clear" and "Den" not in str(home.problems)


def test_a_lost_connection_is_told_and_a_yes_from_meanwhile_alarms(room, home, hass):
    room.disconnects()
    home.server.wait(70)
    wait_for(lambda: "Home Assistant cannot be reached" in str(home.problems))
    assert room.node.state != "clear"
    assert room.reconnects() == "clear" and "Home Assistant" not in str(home.problems)
    room.disconnects()
    hass.set(LEFT, "on")
    assert room.reconnects() == "alarm" and home.siren.is_on


def test_a_connection_that_dies_in_silence_is_noticed(home, hass, monkeypatch):
    monkeypatch.setattr(connection, "PING_EVERY_S", 0.2)
    room = Room(home, hass, LEFT)
    hass.up = False
    wait_for(lambda: "Home Assistant is not connected" in str(home.problems))
    home.server.wait(70)
    wait_for(lambda: "Home Assistant cannot be reached" in str(home.problems))
    home.api.call("PATCH", room.node.path, json={"home_assistant": None})
    wait_for(lambda: "Home Assistant cannot be reached" not in str(home.problems))


def test_a_steady_figure_raises_an_alarm_and_ends_it(home, hass):
    hass.set("sensor.co", 0, device_class="carbon_monoxide", unit_of_measurement="ppm")
    room = Room(home, hass, "sensor.co")
    room.sees("sensor.co", 400)
    assert room.waits(90) == "alarm"
    room.sees("sensor.co", 0)
    assert room.waits(600) == "clear" and home.siren.is_off


def test_a_figure_read_again_confirms_no_glitch(room, home, hass):
    room.sees(WARMTH, 95)
    room.disconnects()
    hass.set(WARMTH, 95)  # After a restart, the same state has a new time.
    room.reconnects()
    room.sees(LEFT, "off")
    assert not home.incidents
    assert room.sees(WARMTH, 96) == "alarm"


def test_a_yes_closed_by_hand_is_not_reopened_by_reading_it_again(room, home):
    room.sees(LEFT, "on")
    home.admin("close")
    room.disconnects()
    assert room.reconnects() == room.sees(RIGHT, "unavailable") == room.sees(RIGHT, "off") == "unknown"
    home.server.restart()
    assert room.caught_up() == "unknown" and len(home.incidents) == 1
    assert room.sees(RIGHT, "on") == "alarm"


def test_a_quiet_room_stays_clear(room, home):
    for _ in range(3):
        home.server.wait(13 * 3600, step=13 * 3600)
        assert room.caught_up() == "clear"
    assert "Den" not in str(home.problems)


def test_changes_set_no_pace(home, hass):
    room, service = Room(home, hass, WARMTH), home.server.service
    for degrees in 21.1, 21.2, 21.3:
        room.sees(WARMTH, degrees)
    room.waits(90)
    node, state = service.homes.nodes[room.node.id], service.homes[home.id].logs[room.node.id].state
    assert not freshness.is_late(node, state, service.clock.now())
    home.server.wait(900, step=900)
    assert room.sees(WARMTH, "unavailable") == room.waits(210) == "unknown" and home.owner.told("has failed")


def test_a_clock_set_back_hides_no_yes(room, hass):
    hass.times = iter(range(1_600_000_000, 1_700_000_000))
    assert room.sees(LEFT, "on") == "alarm"


def test_a_replica_that_lags_repeats_and_undoes_nothing(home, hass):
    room = Room(home, hass, WARMTH)
    seen = [hass.states[WARMTH]]
    room.sees(WARMTH, 95)
    service = home.server.service

    async def take(state):
        snapshot = Snapshot({WARMTH: Entity(WARMTH, state["s"], state["a"], state["lc"])}, {}, -1, True)
        node = service.homes.nodes[room.node.id]
        await service.commit_loop.submit(TakeStates(service.commit_loop.detectors, node, snapshot, {}))

    for state in (*seen, hass.states[WARMTH]):
        home.server.run(take(state))
    assert [each["temperature"] for each in room.node.readings] == [21, 95] and not home.incidents


@pytest.mark.slow
@pytest.mark.on_both_databases
def test_two_replicas_count_each_change_once(room, home, hass, start_server, database_url, tmp_path):
    if database_url:
        other = start_server(data_dir=tmp_path / "other", time=home.server.time, **hass.settings)
        wait_for(lambda: room.node.id in other.service.last_messages)
    for degrees in 22, 95, 23:
        room.sees(WARMTH, degrees)
    assert [each["temperature"] for each in room.node.readings] == [21, 22, 95, 23] and not home.incidents


@pytest.mark.parametrize(
    ("entity", "words"),
    [
        ("ours", "Hearthwatch itself"),
        ("group", "Hearthwatch itself"),
        ("door", "device class"),
        ("typo", "not have"),
    ],
)
def test_an_entity_that_cannot_be_followed_is_named(home, hass, entity, words):
    hass.entries.append({"entity_id": "binary_sensor.ours", "unique_id": "hearthwatch_1_fire"})
    hass.set("binary_sensor.ours", "on", device_class="smoke")
    hass.set("binary_sensor.group", "on", device_class="smoke", entity_id=[LEFT, "binary_sensor.ours"])
    hass.set("binary_sensor.door", "on", device_class="door")
    room = Room(home, hass, LEFT, f"binary_sensor.{entity}")
    assert room.waits(90) == "unknown" and words in str(home.problems) and not home.incidents
    home.api.call("PATCH", room.node.path, json={"home_assistant": {"entities": [LEFT]}})
    wait_for(lambda: room.node.state == "clear")
    assert "Den" not in str(home.problems)


def test_a_wrong_token_is_named_and_not_shown(hass, start_server, sirens, caplog):
    home = Household(start_server(**hass.settings | {"home_assistant_token": "mistyped"}), sirens)
    home.add_node("Den", home_assistant={"entities": [LEFT]})
    wait_for(lambda: "Home Assistant is not connected" in str(home.problems))
    assert "refused the token" in caplog.text and "mistyped" not in caplog.text


def test_a_node_needs_the_settings_and_real_entity_ids(start_server, sirens):
    home = Household(start_server(), sirens)
    home.add_node("Den", home_assistant={"entities": [LEFT]})
    assert "HEARTHWATCH_HOME_ASSISTANT_URL" in str(home.problems)
    body = {"name": "Den", "home_assistant": {"entities": ["Hall smoke"]}}
    assert "entity id" in home.api.request("POST", f"{home.path}/nodes", json=body).text


def test_discovery_offers_alarms_and_sirens_by_area_and_no_oven(hass):
    hass.areas = [{"area_id": "den", "name": "Den"}]
    hass.devices = [
        {
            "id": "a",
            "name": "Alarm",
            "area_id": "den",
            "connections": [["zigbee", "00:15:8d:00:01:02:03:04"]],
        },
        {"id": "b", "name": "Oven", "area_id": "den"},
    ]
    hass.set("siren.alarm", "off")
    hass.set("sensor.chip", 60, **CELSIUS)
    hass.entries = [
        {"entity_id": LEFT, "device_id": "a"},
        {"entity_id": "siren.alarm", "device_id": "a"},
        {"entity_id": "sensor.chip", "device_id": "a", "entity_category": "diagnostic"},
        {"entity_id": WARMTH, "device_id": "b"},
        {"entity_id": RIGHT, "unique_id": "hearthwatch_1_fire"},
    ]
    [alarm] = asyncio.run(discover(Settings(**hass.settings)))
    assert (alarm.room, alarm.senses, alarm.hardware_id) == ("Den", ["smoke_detected"], "0x00158d0001020304")
    assert alarm.node == {"home_assistant": {"entities": [LEFT]}}
    assert (alarm.siren["entity"], alarm.siren["token"]) == ("siren.alarm", TOKEN)


def test_a_subscription_that_brings_no_states_is_given_up(room, home, hass):
    hass.ignores.add("states")
    home.add_node("Loft", home_assistant={"entities": ["binary_sensor.loft"]})
    wait_for(lambda: home.server.wait(15) or "Home Assistant cannot be reached" in str(home.problems))
    hass.ignores.clear()
    wait_for(lambda: home.server.wait(15) or room.node.state == "clear")
