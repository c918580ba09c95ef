"""Decides what in a message is new. It runs under the home's lock, on the node's shared state.

Retained and cached values are not new readings. But a detector says yes only once, so a yes that
differs from its last word counts however it arrives.
"""

from app.devices.message import MqttMessage
from app.domain.reading import Reading
from app.domain.sensors import CONDITIONS, DETECTORS, MEASURED
from app.ingest.heard import Hearing, Said
from app.ingest.node_clock import LONGEST_PERIOD_S
from app.ingest.state import NodeState

BRIDGE_STARTS_IN_S = 60.0
CACHED_YES_S = 3600.0
"""After an incident is closed by hand, the same yes is taken for the bridge's cache for this long."""


def sayings(readings: list[Reading]) -> dict[str, bool]:
    """Return each detector's last yes or no in a message."""
    return {name: bool(yes) for each in readings for name, yes in each.values.items() if name in DETECTORS}


def missed(hearing: Hearing, message: MqttMessage, readings: list[Reading], unheard: bool) -> Reading | None:
    """Return what a retained message shows to have changed while nobody listened.

    `unheard` is false if this replica has been listening to the topic, and so has missed nothing.
    """
    held_before = hearing.retained.get(message.topic) == message.digest
    hearing.retained[message.topic] = message.digest
    if held_before or not unheard:
        return None
    news, status = Reading(), readings[-1].status
    conditions = {name: 1.0 for name in CONDITIONS if status.get(name)}
    news.status = {"test": status.get("test", 0.0), **conditions}
    for name, yes in sayings(readings).items():
        said = hearing.said.get(name)
        # Another replica may have taken a later, live message since this one subscribed.
        changed = yes if said is None else (yes != said.yes and said.at < message.since)
        if changed:
            news.values[name] = float(yes)
    return news if news.values or conditions else None


def drop_cached(
    state: NodeState, hearing: Hearing, message: MqttMessage, reading: Reading, in_incident: bool
) -> bool:
    """Drop the values that Zigbee2MQTT merely repeats, in each message and when it starts.

    Takes the repeats out of the reading. False if it is not even a sign of life.
    """
    said = sayings([reading])
    values = {
        name: value for name, value in (*reading.values.items(), *reading.status.items()) if name not in said
    }
    before, hearing.values = hearing.values, dict(values)
    repeats = [name for name, yes in said.items() if name in hearing.said and hearing.said[name].yes == yes]
    started_at = hearing.bridge_started_at
    starting = started_at is not None and message.at - started_at < BRIDGE_STARTS_IN_S
    if (
        starting
        and values == {name: value for name, value in before.items() if value is not None}
        and len(repeats) == len(said)
    ):
        return False

    for name in repeats:
        closed_by_hand = said[name] and not _is_sounding(state, name)
        # After a gap in listening, the no between two yeses may have been missed.
        counted_at = hearing.said[name].at
        if closed_by_hand and max(message.since, message.at - CACHED_YES_S) < counted_at:
            del reading.values[name]

    for name in values.keys() & MEASURED.keys():
        # A steady level must still add up to a dose or end an alarm, but it confirms no glitch.
        if values[name] == before.get(name) and (state.unconfirmed or (state.is_calm and not in_incident)):
            del reading.values[name]
    return True


def join_topics(
    state: NodeState, hearing: Hearing, message: MqttMessage, reading: Reading, entity: str
) -> None:
    """Give a node its self-test flag and slowest sensor's pace, since ESPHome sends each value apart."""
    if entity == "test":
        hearing.testing = bool(reading.status.get("test"))
    elif entity in DETECTORS:
        reading.status = {"test": hearing.testing}
    if entity in MEASURED:
        last, _ = hearing.arrivals.get(entity, (message.at, 0.0))
        hearing.arrivals[entity] = message.at, min(message.at - last, LONGEST_PERIOD_S)
    gaps = [gap for at, gap in hearing.arrivals.values() if message.at - at < 2 * gap]
    state.clock.period = max([state.clock.period, *gaps])


def prefer_measured_current(hearing: Hearing, message: MqttMessage, is_power: bool) -> bool:
    """False for a Shelly's power while it sends its current too."""
    if message.topic.endswith("/current"):
        hearing.arrivals["current"] = message.at, 0.0
    measured = hearing.arrivals.get("current")
    return not (is_power and measured and message.at - measured[0] < LONGEST_PERIOD_S)


def note_judged(state: NodeState, hearing: Hearing, message: MqttMessage, readings: list[Reading]) -> bool:
    """Remember the detectors' words as they were taken, so a self-test is no yes. True if one changed."""
    changed = False
    for name in sayings(readings):
        yes, said = _is_sounding(state, name), hearing.said.get(name)
        changed |= yes != bool(said and said.yes)
        hearing.said[name] = Said(yes, message.at)
    if changed and not message.retained:
        hearing.retained.pop(message.topic, None)
    return changed


def _is_sounding(state: NodeState, detector: str) -> bool:
    return detector in state.detector.latches and bool(state.detector.latches[detector].alarm)
