"""Decides what in a message is new. It runs under the home's lock, on the node's shared state.

Retained and cached values are not new readings. But a detector says yes only once, so a yes that
differs from its last word counts however it arrives.
"""

from app.detect.coarse import Signs
from app.devices.message import Message
from app.ingest.health import RESTING
from app.ingest.heard import Hearing, Said
from app.ingest.node_clock import LONGEST_PERIOD_S
from app.ingest.report import Extras, Report
from app.ingest.sensors import METERS, SENSORS
from app.ingest.state import NodeState

HAZARDS = ("smoke", "co")
BRIDGE_STARTS_IN_S = 60.0
CACHED_YES_S = 3600.0
"""After an incident is closed by hand, the same yes is taken for the bridge's cache for this long."""


def sayings(reports: list[Report]) -> dict[str, bool]:
    """Return each detector's last yes or no in a message."""
    signs = [report.extras.signs for report in reports if report.extras]
    return {name: yes for each in signs for name in HAZARDS if (yes := getattr(each, name)) is not None}


def missed(hearing: Hearing, message: Message, reports: list[Report], unheard: bool) -> Report | None:
    """Return what a retained message shows to have changed while nobody listened.

    `unheard` is false if this replica has been listening to the topic, and so has missed nothing.
    """
    held_before = hearing.retained.get(message.topic) == message.digest
    hearing.retained[message.topic] = message.digest
    if held_before or not unheard:
        return None
    extras = reports[-1].extras
    signs = Signs(test=bool(extras and extras.signs.test))
    for name, yes in sayings(reports).items():
        said = hearing.said.get(name)
        # Another replica may have taken a later, live message since this one subscribed.
        changed = yes if said is None else (yes != said.yes and said.at < message.since)
        if changed:
            setattr(signs, name, yes)
    if signs.smoke is None and signs.co is None:
        return None
    return Report(None, None, None, None, extras=Extras(signs))


def drop_cached(
    state: NodeState, hearing: Hearing, message: Message, report: Report, in_incident: bool
) -> bool:
    """Drop the values that Zigbee2MQTT merely repeats, in each message and when it starts.

    Takes the repeats out of the report. False if it is not even a sign of life.
    """
    said = sayings([report])
    values = {name: getattr(report, name) for name in (*SENSORS, "battery")}
    before, hearing.values = hearing.values, values
    repeats = [name for name, yes in said.items() if name in hearing.said and hearing.said[name].yes == yes]
    started_at = hearing.bridge_started_at
    starting = started_at is not None and message.at - started_at < BRIDGE_STARTS_IN_S
    if starting and values == before and len(repeats) == len(said):
        return False

    for name in repeats:
        closed_by_hand = said[name] and not getattr(state.coarse, name, None)
        # After a gap in listening, the no between two yeses may have been missed.
        counted_at = hearing.said[name].at
        if closed_by_hand and report.extras and max(message.since, message.at - CACHED_YES_S) < counted_at:
            setattr(report.extras.signs, name, None)

    for name in SENSORS:
        value = values[name]
        if value is None or value != before.get(name):
            continue
        # A steady level must still add up to a dose or end an alarm, but it confirms no glitch.
        matters = in_incident or value > RESTING.get(name, float("inf"))
        if state.unconfirmed or not matters:
            setattr(report, name, None)
            silence = message.at - (state.timeline.heard_at or message.at)
            getattr(state.health, name).good_at = state.timeline.at + silence
    return True


def join_topics(state: NodeState, hearing: Hearing, message: Message, report: Report, entity: str) -> None:
    """Give a node its self-test flag and slowest sensor's pace, since ESPHome sends each value apart."""
    if report.extras and entity == "test":
        hearing.testing = report.extras.signs.test
    elif report.extras:
        report.extras.signs.test = hearing.testing
    if entity in (*SENSORS, *METERS):
        last, _ = hearing.arrivals.get(entity, (message.at, 0.0))
        hearing.arrivals[entity] = message.at, min(message.at - last, LONGEST_PERIOD_S)
    gaps = [gap for at, gap in hearing.arrivals.values() if message.at - at < 2 * gap]
    state.timeline.period = max([state.timeline.period, *gaps])


def prefer_measured_current(hearing: Hearing, message: Message, is_power: bool) -> bool:
    """False for a Shelly's power while it sends its current too."""
    if message.topic.endswith("/current"):
        hearing.arrivals["current"] = message.at, 0.0
    measured = hearing.arrivals.get("current")
    return not (is_power and measured and message.at - measured[0] < LONGEST_PERIOD_S)


def note_judged(state: NodeState, hearing: Hearing, message: Message, reports: list[Report]) -> bool:
    """Remember the detectors' words as they were taken, so a self-test is no yes. True if one changed."""
    changed = False
    for name in sayings(reports):
        yes, said = bool(getattr(state.coarse, name, None)), hearing.said.get(name)
        changed |= yes != bool(said and said.yes)
        hearing.said[name] = Said(yes, message.at)
    if changed and not message.retained:
        hearing.retained.pop(message.topic, None)
    return changed
