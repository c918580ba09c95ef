import json
from contextlib import suppress
from pathlib import Path

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st

from app.domain.node import Node
from app.ingest.mapping import parse_message
from app.ingest.parsing import UnusableError

SENSOR_COMMUNITY = (Path(__file__).parents[1] / "fixtures/devices/sensor-community.json").read_bytes()
CIRCUIT = {"kind": "circuit", "rated_current": 16, "nominal_voltage": 230}


def read(body, **mapping):
    return parse_message(body if type(body) is bytes else json.dumps(body).encode(), Node(mapping=mapping))[0]


def basic(home, password, method="POST", path="/v1/readings"):
    return requests.request(method, home.api.url + path, data=SENSOR_COMMUNITY, auth=("any", password))


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ({"a": {"b.c": [0, 71.6]}}, {"path": "a.b.c.1", "unit": "F"}),
        ({"a": [21, 22, None]}, {"path": "a"}),
        ({"a": [{"name": "rh", "value": 40}, {"name": "t", "value": "220"}]}, {"path": "a.t", "scale": 0.1}),
        ({"a": [{"id": "t", "last": 22}]}, {"path": "a.t.last"}),
        ([{"n": "t", "u": "Cel", "v": 22}], {"path": "t"}),
        ([["t", 22]], {"path": "t"}),
        (b"22", {}),
    ],
)
def test_a_path_finds_its_figure(body, rule):
    assert [reading.values for reading in read(body, temperature=rule)] == [{"temperature": 22}]


@pytest.mark.parametrize(
    ("sent", "said"),
    [(2, 1), ("2", 1), ("FIRE", 1), ([0, 2], 1), (0, 0), (1, None), ("off", None), ([0, 7], None)],
)
def test_a_value_in_neither_list_is_not_understood(sent, said):
    [reading] = read({"s": sent}, heat={"path": "s", "yes": [2, "fire"], "no": [0]})
    assert (reading.values.get("heat"), reading.unreadable) == (said, ("heat",) * (said is None))


def test_a_buffered_array_is_mapped_item_by_item():
    readings = read([{"t": 5, "c": 1}, {}, {"t": 6, "c": 2}], time={"path": "t"}, co={"path": "c"})
    assert [(each.stamp, each.values["co"]) for each in readings] == [(5, 1), (6, 2)]


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab0"), inner),
        max_leaves=6,
    )
)
def test_any_message_is_read_or_refused(body):
    with suppress(UnusableError):
        assert read(
            body, co={"path": "a.0", "scale": 2}, gas={"path": "b", "yes": [1]}, battery={"path": "a"}
        )


def test_a_mapped_node_raises_an_alarm_and_is_told_what_it_sent(home):
    node = home.add_node(
        "Shed", mapping={"smoke_detected": {"path": "s.state", "yes": ["bad"], "no": ["fine"]}}
    )

    assert node.sends({"s": {"state": "fine"}})["state"] == "clear"
    assert node.sends({"s": {"state": "odd"}}, after=5)["state"] == "unknown"
    assert "x.y" in node.posts({"x": {"y": 1}}).json()["detail"]
    assert node.sends({"s": {"state": "bad"}}, after=5)["state"] == "alarm"


def test_sensor_community_raises_a_heat_alarm_with_a_basic_password(home):
    node = home.add_node("Loft")
    for _ in range(3):
        home.server.time.skipped += 145
        answer = basic(home, node.token).json()

    assert answer["state"] == "alarm"
    assert [node.readings[0][name] for name in ("temperature", "pm25", "humidity")] == [63.1, 999.9, 12]
    assert basic(home, "wrong").status_code == 401
    assert basic(home, node.token, "GET", "/v1/homes").status_code == 401


def test_a_meter_is_given_a_unit_or_a_scale(home):
    node = home.add_node("Plug", units={"current": "mA"}, calibration={"voltage": {"scale": 0.1}}, **CIRCUIT)
    node.sends({"current": 336, "voltage": 2410})

    assert (node.readings[0]["current"], node.readings[0]["voltage"]) == (0.336, 241)


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ({"temperature": {"unit": "ppm"}}, "C, F, K"),
        ({"smoke": {"yes": [1]}}, "smoke_detected"),
        ({"gas": {"yes": ["A"], "no": ["a"]}}, "both"),
        ({"gas": {"scale": 2}}, "scale"),
        ({"current": {"path": "a"}}, "no such sensor"),
    ],
)
def test_a_mapping_that_cannot_work_is_refused(home, mapping, cause):
    response = home.api.request("PATCH", home.kitchen.path, json={"mapping": mapping})
    assert (response.status_code, cause in response.text) == (422, True)
