"""`kill -9` at seeded moments. Set KILLS for more than a few, and pass `-s` to see the figures."""

import json
import os
import random
import threading
import time
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from http.client import HTTPConnection, HTTPException
from statistics import median

import pytest
import requests

from app.demo.server import Api
from app.demo.standin import wait_for
from tests.support.household import Household

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("KILLS", 3))
FIRE = [{"smoke": 20}, {"smoke": 21}]


def until_acknowledged(api, node, body):
    """As a good node does. Gives how often it had to be sent."""
    for attempt in range(1, 3000):
        try:
            if api.request("POST", "/v1/readings", node.token, json=body).status_code == 200:
                return attempt
        except requests.RequestException:
            pass
        time.sleep(0.03)
    raise TimeoutError("the server did not come back")


class BusyNode(threading.Thread):
    def __init__(self, node, seed):
        super().__init__(daemon=True)
        self.node, self.random = node, random.Random(seed)
        self.acknowledged, self.resent, self.stopping = [], 0, False

    def run(self):
        api = Api(self.node.server.url, "")
        while not self.stopping:
            start = 1_700_000_000 + len(self.acknowledged)
            stamps = range(start, start + self.random.choice([1, 1, 5, 20]))
            body = [{"time": stamp, "temperature": 20 + stamp % 7 / 100} for stamp in stamps]
            self.resent += until_acknowledged(api, self.node, body) > 1
            self.acknowledged += stamps
            time.sleep(0.01)
        api.close()


class Crowd(threading.Thread):
    """Enough nodes reporting in the same instant that SQLite stores them unfiled."""

    def __init__(self, home):
        super().__init__(daemon=True)
        self.nodes = [home.add_node(f"Flat {number}") for number in range(32)]
        self.acknowledged, self.stopping = [], False

    def run(self):
        address, stamp = self.nodes[0].server.url.removeprefix("http://"), 1_700_000_000
        lines = {node: HTTPConnection(address, timeout=30) for node in self.nodes}
        answered = False
        while not (answered and self.stopping):
            time.sleep(0.1)
            try:
                for node, line in lines.items():
                    body = json.dumps({"time": stamp, "temperature": 20})
                    line.request("POST", "/v1/readings", body, {"Authorization": f"Bearer {node.token}"})
                answers = [line.getresponse().read() for line in lines.values()]
                answered = all(b'"stored":' in answer for answer in answers)
            except (OSError, HTTPException):
                answered = False
            if answered:
                self.acknowledged.append(stamp)
                stamp += 1
            if not answered or self.stopping:
                for line in lines.values():
                    line.close()


def stored(node):
    return [datetime.fromisoformat(reading["time"]).timestamp() for reading in node.readings]


@dataclass
class Fire:
    home: Household
    neighbour: object

    def has_reached_everyone(self):
        owner = self.home.owner
        return (
            self.home.siren.is_on
            and owner.told("FIRE")
            and self.neighbour.told("FIRE")
            and owner.calls
            and self.neighbour.calls
        )


def all_texts_answered(home):
    return all(text["status"] not in ("pending", "sending") for text in home.deliveries("sms"))


def a_home_to_burn(process, sirens, number):
    home = Household(process, sirens, f"Home {number}", f"+1202555{2000 + number}")
    process.api.call("PATCH", home.path, json={"escalate_after_s": 1})
    return Fire(home, home.add_contact("Neighbour", f"+1202555{5000 + number}", tier=2))


@pytest.mark.on_both_databases
def test_kills_under_load_lose_no_reading_and_no_alarm(process, sirens, twilio):
    dice, began = random.Random(9), time.monotonic()
    twilio.listing_delay_s = float(os.environ.get("LISTING_DELAY_S", 2))
    quiet = Household(process, sirens)
    busy = [BusyNode(quiet.add_node(f"Room {seed}"), seed) for seed in range(4)]
    crowd = Crowd(quiet)
    fires = [a_home_to_burn(process, sirens, number) for number in range(KILLS)]
    # Its node shows danger once before the first kill and never speaks again.
    silent = a_home_to_burn(process, sirens, KILLS) if KILLS > 20 else None
    if silent:
        silent.home.kitchen.posts({"smoke": 30})
    for node in (*busy, crowd):
        node.start()

    restarts = []
    for fire in fires:
        time.sleep(dice.uniform(0.05, 0.3))
        api = Api(process.url, "")
        burning = threading.Thread(target=until_acknowledged, args=(api, fire.home.kitchen, FIRE))
        burning.start()
        # Most kills fall in the few milliseconds from the reading to its deliveries.
        time.sleep(dice.uniform(0, dice.choice([0.01, 0.03, 0.3])))
        process.kill()
        killed_at = time.monotonic()
        process.start()
        restarts.append(time.monotonic() - killed_at)
        burning.join()
        api.close()
    for node in (*busy, crowd):
        node.stopping = True
        node.join()

    for node in busy:
        assert node.acknowledged and stored(node.node) == node.acknowledged
    for node in crowd.nodes:
        assert crowd.acknowledged and stored(node) == crowd.acknowledged
    count = sum(len(node.acknowledged) for node in busy) + len(crowd.acknowledged) * len(crowd.nodes)
    fires += filter(None, [silent])
    for fire in fires:
        wait_for(fire.has_reached_everyone, f"the alarm of {fire.home.path}", timeout=60)
        assert len(fire.home.incidents) == 1
        assert "off" not in fire.home.siren.orders
    # A repeat comes only when a lease runs out, so the last ones may be still to come.
    for fire in fires:
        wait_for(lambda home=fire.home: all_texts_answered(home), "the last retries", timeout=60)
    looked_up = sum("From" in request.query for request in twilio.requests)
    texts = Counter(text.to for text in twilio.texts if text.body.startswith("FIRE"))
    print(
        f"\n{KILLS} kills: {count} readings acknowledged and stored"
        f" once, {sum(node.resent for node in busy)} requests resent, {len(fires)} alarms delivered and"
        f" escalated, {texts.total() - len(texts)} of {len(texts)} texts repeated,"
        f" {looked_up} looked for at Twilio, median restart {median(restarts):.1f} s,"
        f" {time.monotonic() - began:.0f} s in all"
    )


def test_a_kill_in_mid_delivery_is_made_good_and_silence_still_confirms_danger(process, sirens, twilio):
    silent = Household(process, sirens, "Mill House", "+12025550150")
    silent.kitchen.posts({"smoke": 0})  # A node whose pace is known is waited for less long.
    assert silent.kitchen.posts({"smoke": 30}).json()["state"] == "warning"
    sounding = Household(process, sirens, "The Forge", "+12025550151")
    sounding.kitchen.posts(FIRE)
    wait_for(lambda: sounding.owner.texts and sounding.deliveries("siren")[0]["status"] == "delivered")
    fire = a_home_to_burn(process, sirens, 0)
    sirens.hang()
    twilio.hang()
    fire.home.kitchen.posts(FIRE)
    wait_for(lambda: fire.home.siren.requests)

    process.kill()
    sirens.mend()
    twilio.mend()
    process.start()

    wait_for(fire.has_reached_everyone, timeout=60)
    wait_for(lambda: silent.siren.is_on and silent.owner.told("FIRE"), timeout=60)
    wait_for(lambda: sounding.siren.orders[:2] == ["on", "on"], timeout=60)
    assert "fell silent" in silent.incident["reason"]
