from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.devices.formats import topics, translate
from app.devices.source import Source, check_topic
from app.domain.node import Node
from app.ingest.heard import is_first
from app.ingest.parsing import UnusableError

NODE = Node(1, 1, "Hall", "")


def read(format, payload, **fields):
    source = Source("a/b", format, fields)
    return translate(NODE, source, next(iter(topics(source))), payload)[0]


def test_tasmota_gives_the_air_and_not_the_chip_in_its_own_unit():
    payload = b'{"ESP32":{"Temperature":150},"DS18B20-1":{"Temperature":71.6},"TempUnit":"F"}'
    assert read("tasmota", payload).values == {"temperature": 22}


def test_a_bare_nan_from_tasmota_costs_only_that_sensor():
    reading = read("tasmota", b'{"AM2301":{"Temperature":nan},"ANALOG":{"A0":400}}', co="ANALOG.A0")
    assert (reading.faults, reading.values) == (("temperature",), {"co": 400})


def test_a_named_sensor_that_drops_out_has_failed():
    assert read("tasmota", b'{"AM2301":{"Temperature":20}}', smoke="PMS5003.PM2.5").faults == ("smoke",)


def test_unknown_keys_are_named():
    with pytest.raises(UnusableError, match=r"ANALOG\.A0.*mqtt\.fields"):
        read("tasmota", b'{"ANALOG":{"A0":400}}')


@pytest.mark.parametrize("payload", [b"nan", b"None"])
def test_esphome_failed_reading(payload):
    assert read("esphome", payload).faults == ("temperature",)


def test_zigbee_density_is_not_obscuration_and_null_is_no_failure():
    reading = read("zigbee2mqtt", b'{"smoke":false,"smoke_density":10,"co":null,"carbon_monoxide":"ON"}')
    assert (reading.values, reading.faults) == ({"smoke_detected": False, "carbon_monoxide": True}, ())


@pytest.mark.parametrize("topic", ["kitchen", "tele/kitchen", "tele/kitchen/SENSOR"])
def test_tasmota_topic_as_people_write_it(topic):
    assert list(topics(Source(topic, "tasmota"))) == ["tele/kitchen/SENSOR", "tele/kitchen/LWT"]


@pytest.mark.parametrize("topic", ["a/#", "a/+/b", "$share/a", "a\0", "/", "a\ud800", "a/" * 50])
def test_a_topic_that_would_break_the_connection_is_refused(topic):
    with pytest.raises(ValueError):
        check_topic(topic)


@given(
    st.sampled_from(["json", "esphome", "tasmota", "zigbee2mqtt"]),
    st.binary() | st.text().map(lambda text: b'{"smoke":%s}' % text.encode()),
)
def test_any_payload_is_read_or_refused(format, payload):
    with suppress(UnusableError):
        assert read(format, payload) is not None


@given(st.lists(st.integers(0, 2), max_size=30), st.randoms())
def test_each_message_counts_once_however_the_replicas_interleave(messages, random):
    turns = [replica for replica in range(3) for _ in messages]
    random.shuffle(turns)
    recent, streams = [], [iter(messages) for _ in range(3)]
    heard = [(replica, next(streams[replica])) for replica in turns]
    assert [digest for replica, digest in heard if is_first(recent, digest, replica, 0, 1)] == messages
