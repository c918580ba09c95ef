"""Turns what a home's nodes say, or fail to say, into alarms, warnings and troubles."""

from collections.abc import Callable

from app.clock import Moment
from app.detect.verdict import Verdict
from app.incidents import lifecycle, outbox, troubles, wording
from app.incidents.home import Home
from app.incidents.incident import Incident
from app.intake import health
from app.intake.judging import AnyDetector, confirm_by_silence, confirm_within, rearm
from app.intake.node import Node
from app.intake.state import NodeState

WARN_AGAIN_S = 1800.0
OFFLINE_AFTER_S = 180.0
FIRST_OFFLINE_AFTER_S = 330.0
"""For a node whose pace is not yet known. Tasmota reports every 5 minutes unless told otherwise."""
RARELY_OFFLINE_AFTER_S = 26 * 3600.0

DetectorOf = Callable[[Node], AnyDetector]


def observe(home: Home, node: Node, state: NodeState, verdicts: list[Verdict], now: Moment) -> None:
    """Act on one request's verdicts."""
    warning = None
    for verdict in verdicts:
        if verdict.state == "alarm":
            lifecycle.alarm(home, node, verdict, now)
        elif verdict.state == "warning" and not verdict.unconfirmed:
            warning = verdict
    if home.incident:
        if state.state != "alarm":
            lifecycle.calm(home, node, state.clear_for, now)
            _await_clear_air(home, node, state, now)
    elif warning:
        _warn(home, node, warning, now)

    faults = health.faults(state.health, state.timeline.at, state.reports_rarely)
    if faults or home.memory.troubles:
        for part in (*node.signals, "battery", "offline"):
            text = f"the {node.name} {faults[part]}" if part in faults else None
            troubles.update(home, troubles.key("node", node.id, part), text, now)
    home.wake_by(state.confirm_by or now.steady + offline_after(node, state))


def supervise(home: Home, detector_of: DetectorOf, listening_since: float, now: Moment) -> None:
    """Act on silence. A node is not blamed for the time before the service was listening."""
    for node in home.nodes.values():
        log = home.logs.get(node.id)
        if log is None or (heard_at := (state := log.state).timeline.heard_at) is None:
            continue
        # A node that could not reach us gets one of its intervals to take back a glitch.
        confirm_by = state.confirm_by and max(
            state.confirm_by, listening_since + confirm_within(state.timeline.period) / 2
        )
        if confirm_by is not None and confirm_by <= now.steady:
            lifecycle.alarm(home, node, confirm_by_silence(log, detector_of(node)), now)
        else:
            home.wake_by(confirm_by)
        _await_clear_air(home, node, state, now)

        offline_due = max(heard_at, listening_since) + offline_after(node, state)
        if offline_due <= now.steady:
            troubles.update(
                home, troubles.key("node", node.id, "offline"), f"the {node.name} node is offline", now
            )
        else:
            home.wake_by(offline_due)


def close_by_hand(home: Home, incident: Incident, who: str, detector_of: DetectorOf, now: Moment) -> None:
    lifecycle.close(home, f"closed by {who}", now)
    for node_id in incident.rooms:
        if log := home.logs.get(node_id):
            rearm(log, detector_of(home.nodes[node_id]))


def offline_after(node: Node, state: NodeState) -> float:
    if node.offline_after_s:
        return node.offline_after_s
    if state.reports_rarely:
        return RARELY_OFFLINE_AFTER_S
    period = state.timeline.period
    return max(OFFLINE_AFTER_S, 3 * period) if period >= 1 else FIRST_OFFLINE_AFTER_S


def _await_clear_air(home: Home, node: Node, state: NodeState, now: Moment) -> None:
    """A detector that has said "no" will not say it again for hours, so here the clock does the counting."""
    if home.incident and state.coarse and state.coarse.its_no_stands and state.state != "alarm":
        clear_for = state.clear_for + now.steady - (state.timeline.heard_at or now.steady)
        lifecycle.calm(home, node, clear_for, now)
        if clear_for < lifecycle.CLEAR_AIR_S:
            home.wake_by(now.steady + lifecycle.CLEAR_AIR_S - clear_for)


def _warn(home: Home, node: Node, verdict: Verdict, now: Moment) -> None:
    last = home.memory.warned.get(node.id)
    if last is not None and now.steady - last < WARN_AGAIN_S:
        return
    home.memory.warned[node.id] = now.steady
    home.record(now, "warning", f"{node.name}: {verdict.reason}")
    text = wording.warning(home, node.name, verdict)
    for contact in home.contacts.values():
        if contact.warnings or (node.kind == "circuit" and contact.troubles):
            outbox.tell(home, contact, "warning", text, now)
