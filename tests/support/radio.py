"""A home's MQTT devices."""

import itertools

from app.demo.standin import wait_for


class Radio:
    """Publishes as the home's devices do, and returns once the server has acted on it."""

    def __init__(self, home, mosquitto):
        self.home, self.mosquitto = home, mosquitto
        self._marks = itertools.count(1)
        self._marker = None

    def add(self, name, format, topic, fields=None, **options):
        mqtt = {"format": format, "topic": topic, "fields": fields or {}}
        node = self.home.add_node(name, mqtt=mqtt, **options)
        self.subscribed()
        return node

    def sends(self, topic, payload, retain=False):
        self.mosquitto.publish(topic, payload, retain)
        self.caught_up()

    def subscribed(self):
        """A new topic is heard only once those that were wanted before it are."""
        self._topic = f"~marker/{next(self._marks)}"
        mqtt = {"topic": self._topic}
        self._marker = self._marker or self.home.add_node("Marker", offline_after_s=600_000)
        self.home.api.call("PATCH", self._marker.path, json={"mqtt": mqtt})
        self.caught_up()
        self.home.server.time.skipped += 0.1  # What is sent next comes after the subscription.

    def caught_up(self):
        mark = next(self._marks)

        def heard():
            self.mosquitto.publish(self._topic, {"smoke": 0, "battery": 50 + mark / 100})
            return self.home.api.call("GET", self._marker.path)["battery"] == 50 + mark / 100

        wait_for(heard, "the server to hear the broker")
        self.home.server.settle()

    def restart_server(self, meanwhile=lambda: None):
        self.home.server.stop()
        meanwhile()
        self.home.server.start()
        self.subscribed()
