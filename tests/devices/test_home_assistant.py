import json

from jinja2 import Template

from app.demo.standin import wait_for
from app.devices.home_assistant import REFRESH_S, HomeAssistant
from app.devices.message import MqttMessage


def config(mosquitto, home, component, key):
    topic = f"homeassistant/{component}/hearthwatch_{home.id}/{key}/config"
    return json.loads(wait_for(lambda: mosquitto.payloads(topic))[-1])


def shown(mosquitto, home, key, component="binary_sensor", template="value_template"):
    """An entity's state, worked out from its config as Home Assistant does."""
    entity = config(mosquitto, home, component, key)
    state = wait_for(lambda: mosquitto.payloads(entity["state_topic"]))[-1]
    return Template(entity[template]).render(value_json=json.loads(state))


def press(radio, key):
    radio.subscribed()
    radio.sends(config(radio.mosquitto, radio.home, "button", key)["command_topic"], "PRESS")


def test_a_fire_shows_and_can_be_hushed(radio, home, mosquitto):
    unknown = ["None", "None", "OFF"]
    wait_for(lambda: [shown(mosquitto, home, key) for key in ("fire", "co", "problem")] == unknown)
    home.hall.reports()
    home.kitchen.reports()
    home.server.wait(REFRESH_S)
    wait_for(lambda: [shown(mosquitto, home, key) for key in ("fire", "co")] == ["OFF", "OFF"])
    radio.subscribed()
    home.kitchen.smoulders()
    wait_for(lambda: shown(mosquitto, home, "fire") == "ON")
    assert float(shown(mosquitto, home, "fire_probability", "sensor")) > 50
    attributes = shown(mosquitto, home, "fire", template="json_attributes_template")
    assert json.loads(attributes) == {"rooms": ["Kitchen"]}
    press(radio, "hush")
    assert home.siren.is_off and "Hushed by Home Assistant." in home.timeline


def test_each_room_shows_and_an_alarm_can_be_acknowledged(radio, home, mosquitto):
    radio.subscribed()
    home.kitchen.smoulders()
    rooms = f"node_{home.kitchen.id}", f"node_{home.hall.id}"
    wait_for(lambda: [shown(mosquitto, home, key, "sensor") for key in rooms] == ["alarm", "None"])
    press(radio, "ack")
    assert home.siren.is_on and any("Acknowledged by Home Assistant" in line for line in home.timeline)
    home.api.call("DELETE", home.hall.path)
    topic = f"homeassistant/sensor/hearthwatch_{home.id}/{rooms[1]}/config"
    wait_for(lambda: mosquitto.payloads(topic)[-1] == "")


def test_co_and_problems_show(home, mosquitto):
    home.kitchen.reports(co=400, for_seconds=10)
    home.server.wait(200)
    wait_for(
        lambda: [shown(mosquitto, home, key) for key in ("fire", "co", "problem")] == ["None", "ON", "ON"]
    )


def test_the_buttons_obey_the_usual_refusals(radio, home, mosquitto):
    radio.subscribed()
    home.kitchen.burns()
    press(radio, "hush")
    press(radio, "test")
    wait_for(lambda: len(mosquitto.payloads(f"hearthwatch/{home.id}/answer")) == 2)
    hush, test = mosquitto.payloads(f"hearthwatch/{home.id}/answer")
    assert home.siren.is_on and hush.startswith("Not hushed") and test.startswith("An incident is open")


def test_a_hush_with_no_alarm_promises_nothing(radio, home, mosquitto):
    press(radio, "hush")
    [answer] = wait_for(lambda: mosquitto.payloads(f"hearthwatch/{home.id}/answer"))
    assert answer.startswith("There is no alarm") and home.siren.orders == ["off"]


def test_a_press_from_before_the_alarm_does_not_hush_it(home):
    home.kitchen.smoulders()
    commit_loop, published = home.server.service.commit_loop, []
    at = commit_loop.clock.now().monotonic - 60

    async def publish(topic, payload, retain):
        published.append(payload)

    async def deliver():
        message = MqttMessage(f"hearthwatch/{home.id}/hush", b"PRESS", False, 1, at, at)
        HomeAssistant(commit_loop, publish).take(message)

    home.server.run(deliver())
    assert wait_for(lambda: published)[0].startswith("Nothing was done") and home.siren.is_on


def test_the_test_button_reaches_sirens_and_contacts(radio, home):
    press(radio, "test")
    assert home.siren.orders[0] == "on" and len(home.owner.texts) == 1


def test_a_room_can_be_snoozed(radio, home, mosquitto):
    press(radio, f"snooze_{home.kitchen.id}")
    [answer] = wait_for(lambda: mosquitto.payloads(f"hearthwatch/{home.id}/answer"))
    assert answer == "Kitchen is snoozed for 60 minutes."
    room = f"node_{home.kitchen.id}", "sensor", "json_attributes_template"
    wait_for(lambda: json.loads(shown(mosquitto, home, *room))["snoozed_until"])


def test_a_retained_press_is_ignored(radio, home, mosquitto):
    home.kitchen.smoulders()
    radio.restart_server(lambda: mosquitto.publish(f"hearthwatch/{home.id}/hush", "PRESS", retain=True))
    assert home.siren.is_on


def test_discovery_follows_the_home_and_home_assistant(radio, home, mosquitto):
    topic = f"homeassistant/binary_sensor/hearthwatch_{home.id}/fire/config"
    radio.subscribed()
    config(mosquitto, home, "sensor", f"node_{home.add_node('Loft').id}")  # The last change is announced.
    before = len(mosquitto.payloads(topic))
    mosquitto.publish("homeassistant/status", "online")
    wait_for(lambda: len(mosquitto.payloads(topic)) > before)
    home.api.call("PATCH", home.path, json={"name": "Mill House"})
    wait_for(lambda: "Mill House" in mosquitto.payloads(topic)[-1])
    home.api.call("DELETE", home.path)
    wait_for(lambda: mosquitto.payloads(topic)[-1] == "")


def test_an_order_that_only_the_broker_took_is_logged_as_sent(radio, home):
    home.api.post(f"{home.path}/sirens", name="Porch", preset="mqtt", topic="porch/set")
    press(radio, "test")
    logbook = home.api.request("GET", f"{home.path}/logbook.csv").text
    assert "Sent. The broker took it." in logbook and "Got through" in logbook
