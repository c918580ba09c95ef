"""Whether a node's last verdict still speaks for its room."""

from app.clock import Moment
from app.domain.node import Node
from app.incidents import supervision, troubles
from app.incidents.home import Home
from app.ingest.state import NodeState

LATE_AFTER_S = 30.0
LATE_AFTER_PERIODS = 2.5


def is_offline(home: Home, node: Node, state: NodeState, now: Moment) -> bool:
    """Unlike supervision, this counts the silence before a restart too: there is no reading to show."""
    heard_at = state.clock.heard_at
    return (
        heard_at is None
        or now.monotonic - heard_at >= supervision.offline_after(node, state)
        or bool(troubles.current(home, troubles.key("node", node.id, "offline")))
    )


def is_late(node: Node, state: NodeState, now: Moment) -> bool:
    """Whether a node with a steady pace has missed its reports. That shows well before it is offline."""
    heard_at, period = state.clock.heard_at, state.clock.period
    if (
        heard_at is None
        or period < 1
        or node.offline_after_s
        or state.reports_rarely
        or node.reports_on_change
    ):
        return False
    return now.monotonic - heard_at >= max(LATE_AFTER_S, LATE_AFTER_PERIODS * period)
