import csv
import json
from pathlib import Path

import pytest

NOW = 1_790_000_000
with (Path(__file__).parents[2] / "ml/data/room-tests/smouldering-foam-g5t1.csv").open() as file:
    SMOULDER = [
        {name: float(row[name]) for name in ("time", "temperature", "smoke", "co")}
        for row in csv.DictReader(file)
    ]


def values(reading):
    return reading["temperature"], reading["smoke"], reading["co"]


def test_a_loose_sensor_is_a_fault_and_the_rest_is_still_judged(home):
    for _ in range(19):
        home.server.time.skipped += 10
        answer = home.kitchen.posts(b'{"temperature":nan,"co":400}').json()

    assert (answer["state"], answer["faults"]) == ("alarm", ["temperature"])
    assert values(home.kitchen.readings[0]) == (None, None, 400)


def test_a_node_sends_in_its_own_units(home):
    node = home.add_node("Den", units={"temperature": "°F", "smoke": "%/ft"})
    node.posts({"temperature": "71.6", "smoke": 1})
    home.api.call("PATCH", node.path, json={"units": {"smoke": "dB/m"}})
    node.posts({"temperature": 71.6, "smoke": 0.143})

    assert [values(r)[:2] for r in node.readings] == [pytest.approx((22, 3.24), abs=0.01)] * 2


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        (b"", 422, "body"),
        (b"smoke=3", 422, "body"),
        (b"[]", 422, "body"),
        (b"[" * 100_000, 422, "body"),
        (b'{"pressure": 40}', 422, "smoke"),
        (b'{"smoke": "thick"}', 422, "smoke"),
        (json.dumps([{"smoke": 0}] * 5001).encode(), 413, "5,000"),
        (b'{"smoke": 0, "pad": "%s"}' % (b"x" * 2**20), 413, "1 MiB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unusable_input_names_its_cause(home, body, status, named):
    response = home.kitchen.posts(body)

    assert response.status_code == status and named in response.json()["detail"]
    assert home.kitchen.readings == []


def test_a_chunked_body_is_held_to_the_limit_too(home):
    def post(spaces):
        chunks = iter([b'{"smoke": 0', *[b" " * 1024] * spaces, b"}"])
        return home.api.request("POST", "/v1/readings", home.kitchen.token, data=chunks).status_code

    assert (post(1000), post(1030)) == (200, 413)


def test_the_largest_batch_is_taken_and_a_bad_item_costs_only_itself(home):
    answer = home.kitchen.posts([{"smoke": 0, "time": NOW + i} for i in range(4999)] + ["oops"]).json()

    assert answer["stored"] == len(home.kitchen.readings) == 4999
    assert answer["problems"][0].startswith("Reading 4999: ")


@pytest.mark.on_both_databases
def test_a_resent_reading_is_stored_once(home):
    batch = [{"time": NOW + 5 * i, "smoke": 0.1} for i in range(30)]
    sent = [batch[0], batch[0], batch[:20], batch[:20], batch[3], batch[10:]]
    counts = [home.kitchen.posts(body).json()["stored"] for body in sent]
    home.server.restart()
    home.kitchen.posts(batch)

    assert counts == [1, 0, 19, 0, 0, 10]
    assert len(home.kitchen.readings) == 30


def test_a_resent_glitch_does_not_confirm_itself(home):
    for second, smoke in [(0, 0), (5, 0), (10, 90), (10, 90), (15, 0), (20, 0)]:
        home.kitchen.posts({"time": NOW + second, "smoke": smoke})

    assert home.incidents == []


def test_steady_smoke_under_a_stuck_clock_still_alarms(home):
    states = [home.kitchen.posts({"time": 0, "smoke": 20}).json()["state"] for _ in range(3)]

    assert states[-1] == "alarm"


CLOCKS = {
    "right": lambda t: NOW + t,
    "never set": lambda t: t,
    "hours slow": lambda t: NOW + t - 5 * 3600,
    "years fast": lambda t: NOW + t + 10**9,
    "milliseconds": lambda t: (NOW + t) * 1000,
    "steps forward": lambda t: NOW + t + 3600 * (t > 1100),
    "steps back": lambda t: NOW + t - 3600 * (t > 1100),
    "set in mid-fire": lambda t: t + NOW * (t > 1100),
    "stuck": lambda t: NOW,
    "unreadable": lambda t: "soon",
}


@pytest.mark.parametrize("clock", CLOCKS)
def test_a_wrong_clock_drops_nothing_and_the_fire_alarms_at_the_same_reading(home, clock):
    def first_alarm(node, stamp):
        for start in range(0, len(SMOULDER), 12):
            home.server.time.skipped += 60
            node.posts([row | {"time": stamp(row["time"])} for row in SMOULDER[start : start + 12]])
        states = [reading["state"] for reading in node.readings]
        assert len(states) == len(SMOULDER)
        return states.index("alarm")

    assert abs(first_alarm(home.kitchen, CLOCKS[clock]) - first_alarm(home.hall, CLOCKS["right"])) <= 1


def test_a_buffer_sent_newest_first_is_judged_oldest_first(home):
    home.kitchen.posts(SMOULDER[::-1])

    assert [reading["smoke"] for reading in home.kitchen.readings] == [row["smoke"] for row in SMOULDER]


@pytest.mark.on_both_databases
def test_readings_are_read_back_by_page_and_by_time(home):
    home.kitchen.posts([{"time": f"2026-03-01T03:0{i}:00+01:00", "co": i} for i in range(5)])

    def get(**params):
        page = home.api.call("GET", f"{home.kitchen.path}/readings", params=params)
        return [reading["co"] for reading in page["items"]], page["next"]

    first, cursor = get(limit=3)
    assert (first, get(limit=3, cursor=cursor)) == ([4, 3, 2], ([1, 0], None))
    assert get(since="2026-03-01T02:01:00", until="2026-03-01T02:03:00Z", order="oldest") == ([1, 2], None)
    assert home.kitchen.readings[0]["time"] == "2026-03-01T02:00:00Z"


def test_a_node_past_its_rate_gets_429_and_others_do_not(home):
    statuses = [home.kitchen.posts({"smoke": 0}).status_code for _ in range(110)]

    assert statuses[:100] == [200] * 100 and statuses[101:] == [429] * 9
    assert home.hall.posts({"smoke": 0}).status_code == 200
    home.server.time.skipped += 1
    assert home.kitchen.posts({"smoke": 0}).status_code == 200


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"smoke": 0, "co": 0}, "No sign of fire or carbon monoxide."),
        ({"temperature": 21}, "No sign of fire."),
        ({"gas": False}, "Its sensors show no danger."),
    ],
)
def test_a_clear_room_rules_out_only_what_it_can_sense(home, body, reason):
    assert home.kitchen.sends(body)["reason"] == reason
