"""Turns what a home's nodes say, or fail to say, into alarms, warnings and troubles."""

from collections.abc import Callable

from app import pipeline
from app.clock import Moment
from app.detect.detector import Detector
from app.domain.node import Node
from app.domain.sensors import CONDITIONS
from app.domain.verdict import Verdict
from app.incidents import echoes, lifecycle, outbox, snooze, troubles, wording
from app.incidents.home import Home
from app.incidents.incident import Incident
from app.ingest.health import label
from app.ingest.parsing import STRAY_FIELD, WHOLE_MESSAGE
from app.ingest.state import NodeLog, NodeState
from app.messages import Text, message

WARN_AGAIN_S = 1800.0
OFFLINE_AFTER_S = 180.0
FIRST_OFFLINE_AFTER_S = 330.0
"""For a node whose pace is not yet known. Tasmota reports every 5 minutes unless told otherwise."""
RARELY_OFFLINE_AFTER_S = 26 * 3600.0

DetectorOf = Callable[[Node], Detector]


def restore_lost_alarm(home: Home, node: Node, state: NodeState) -> None:
    """Latch a room's alarm again from its incident, if the node's own state could not be read."""
    room = home.incident.rooms.get(node.id) if home.incident else None
    if room and room.danger and state.clock.heard_at is None:
        pipeline.restore_alarm(state, room.severity or node.sensors, room.reason)


def follow_snooze(home: Home, node: Node, log: NodeLog, state: NodeState, now: Moment) -> NodeState:
    """Bring a node's state into line with its room's snooze. `state` is the log's, already unpacked."""
    snoozed = snooze.remaining(home, node.id, now) is not None
    if snoozed != state.detector.snoozed:
        pipeline.set_snoozed(state := log.edit(), snoozed, now)
    return state


def observe(home: Home, node: Node, state: NodeState, verdicts: list[Verdict], now: Moment) -> None:
    """Act on one request's verdicts."""
    _act(home, node, state, verdicts, now)
    if home.memory.troubles:
        troubles.update(home, troubles.key("node", node.id, "offline"), None, now)
    home.wake_by(state.silence_due or now.monotonic + offline_after(node, state))


def observe_unusable(
    home: Home, node: Node, state: NodeState, unreadable: tuple[str, ...], now: Moment
) -> None:
    """Act on a message that could not be judged, and might have told of danger."""
    pipeline.note_unusable(state, unreadable, now)
    _report_faults(home, node, state, now)


def supervise(home: Home, detector_of: DetectorOf, listening_since: float, now: Moment) -> None:
    """Act on silence. A node is not blamed for the time before the service was listening."""
    snooze.expire(home, now)
    for node, yes in echoes.outlasted(home, listening_since, now):
        log = home.logs.setdefault(node.id, NodeLog())
        state, verdicts, rows = pipeline.judge(node, log.edit(), [yes], detector_of(node), now)
        log.opened = state
        log.unsaved += rows
        observe(home, node, state, verdicts, now)
    for node in home.nodes.values():
        log = home.logs.setdefault(node.id, NodeLog())
        state = follow_snooze(home, node, log, log.state, now)
        if (heard_at := state.clock.heard_at) is None:
            _await_first_report(home, node, log, now)
            continue
        # A node that could not reach us gets one of its intervals to take back a glitch.
        patience = pipeline.patience(node, state)
        grace = min(patience, max(state.clock.period + 5, patience / 2))
        due = state.silence_due and max(state.silence_due, listening_since + grace)
        verdicts = []
        if due is not None and due <= now.monotonic:
            state = log.edit()
            verdicts = pipeline.judge_silence(node, state, detector_of(node), now, listening_since)
            due = state.silence_due
        home.wake_by(due)
        _act(home, node, state, verdicts, now)

        offline_due = max(heard_at, listening_since) + offline_after(node, state)
        if offline_due <= now.monotonic:
            note_offline(home, node, now)
        else:
            home.wake_by(offline_due)


def note_offline(home: Home, node: Node, now: Moment) -> None:
    troubles.update(
        home,
        troubles.key("node", node.id, "offline"),
        message("fault-offline", sensor=label(WHOLE_MESSAGE, node.name)),
        now,
    )
    if (log := home.logs.get(node.id)) and log.state.state == "clear":
        state = log.edit()
        state.state, state.reason = (
            "unknown",
            message("fault", fault=message("fault-offline", sensor=label(WHOLE_MESSAGE))),
        )


def close_by_hand(home: Home, incident: Incident, who: Text, now: Moment) -> None:
    lifecycle.close(home, message("closed-by-hand", who=who), now)
    for node_id in incident.rooms:
        if (log := home.logs.get(node_id)) and log.state.state != "clear":
            node = home.nodes[node_id]
            pipeline.rearm(log.edit(), now)
            _report_faults(home, node, log.edit(), now)


def offline_after(node: Node, state: NodeState) -> float:
    if node.offline_after_s:
        return node.offline_after_s
    if state.reports_rarely or node.reports_on_change:
        return RARELY_OFFLINE_AFTER_S
    period = state.clock.period
    return max(OFFLINE_AFTER_S, 3 * period) if period >= 1 else FIRST_OFFLINE_AFTER_S


def _act(home: Home, node: Node, state: NodeState, verdicts: list[Verdict], now: Moment) -> None:
    warning = None
    for verdict in verdicts:
        if verdict.state == "alarm":
            lifecycle.alarm(home, node, verdict, now)
        elif home.incident and (room := home.incident.rooms.get(node.id)) and room.danger:
            lifecycle.calm(home, node, 0.0, now)
        elif verdict.state == "warning" and not verdict.unconfirmed:
            warning = verdict
    if home.incident:
        if state.state != "alarm":
            _await_clear_air(home, node, state, now)
    elif warning:
        _warn(home, node, warning, now)
    if state.health.faults or state.health.battery_low or home.memory.troubles:
        _report_faults(home, node, state, now)


def _report_faults(home: Home, node: Node, state: NodeState, now: Moment) -> None:
    """Tell of a certain fault at once, and of any other doubt once it has lasted."""
    patience = OFFLINE_AFTER_S if state.reports_rarely else max(OFFLINE_AFTER_S, 2.5 * state.clock.period)
    due = (state.unknown_since or now.monotonic) + patience
    health = state.health
    for part in (*node.sensors, *CONDITIONS, WHOLE_MESSAGE, STRAY_FIELD):
        name = troubles.key("node", node.id, part)
        if health.faults.get(part, "warming") == "warming":
            troubles.update(home, name, None, now)
        elif due <= now.monotonic or health.is_certain(part):
            troubles.update(home, name, health.describe(part, node.name), now)
        else:
            home.wake_by(due)
    low = message("fault-battery", node=node.name) if health.battery_low else None
    troubles.update(home, troubles.key("node", node.id, "battery"), low, now)


def _await_first_report(home: Home, node: Node, log: NodeLog, now: Moment) -> None:
    """A battery detector may take a day to speak for the first time."""
    state = log.state
    if state.health.faults:
        _report_faults(home, node, state, now)
    if state.awaited_since is None:
        state = log.edit()
        state.awaited_since = now.monotonic
    due = (state.awaited_since or now.monotonic) + RARELY_OFFLINE_AFTER_S
    if due <= now.monotonic:
        text = message("fault-never", sensor=label(WHOLE_MESSAGE, node.name))
        troubles.update(home, troubles.key("node", node.id, "offline"), text, now)
    else:
        home.wake_by(due)


def _await_clear_air(home: Home, node: Node, state: NodeState, now: Moment) -> None:
    """A detector that has said "no" will not say it again for hours, so there the clock does the counting."""
    clear_for = state.clear_for
    if state.is_calm and pipeline.silence_means_clear(node, state):
        clear_for += now.monotonic - (state.clock.heard_at or now.monotonic)
        if clear_for < lifecycle.CLEAR_AIR_S:
            home.wake_by(now.monotonic + lifecycle.CLEAR_AIR_S - clear_for)
    lifecycle.calm(home, node, clear_for, now)


def _warn(home: Home, node: Node, verdict: Verdict, now: Moment) -> None:
    memory = home.memory
    recent = node.id in memory.warned and now.monotonic - memory.warned[node.id] < WARN_AGAIN_S
    told = memory.warned_of.get(node.id, ()) if recent else ()
    if recent and set(verdict.hazards) <= set(told):
        return
    memory.warned[node.id], memory.warned_of[node.id] = now.monotonic, tuple({*told, *verdict.hazards})
    home.record(now, "warning", message("event-verdict", room=node.name, reason=verdict.message))
    text = wording.warning(home, node.name, verdict)
    for contact in home.contacts.values():
        if contact.warnings or (node.kind == "circuit" and contact.troubles):
            outbox.notify(home, contact, "warning", text, now)
