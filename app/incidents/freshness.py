"""Whether a node's last verdict still speaks for its room."""

from app.clock import Moment
from app.incidents import troubles, watch
from app.incidents.home import Home
from app.intake.node import Node
from app.intake.state import NodeState

LATE_AFTER_S = 30.0
LATE_AFTER_PERIODS = 2.5


def is_offline(home: Home, node: Node, state: NodeState, now: Moment) -> bool:
    """Unlike supervision, this counts the silence before a restart too: there is no reading to show."""
    heard_at = state.timeline.heard_at
    return (
        heard_at is None
        or now.steady - heard_at >= watch.offline_after(node, state)
        or bool(troubles.current(home, troubles.key("node", node.id, "offline")))
    )


def is_late(node: Node, state: NodeState, now: Moment) -> bool:
    """Whether a node with a steady pace has missed its reports. That shows well before it is offline."""
    heard_at, period = state.timeline.heard_at, state.timeline.period
    if heard_at is None or period < 1 or node.offline_after_s or state.reports_rarely:
        return False
    return now.steady - heard_at >= max(LATE_AFTER_S, LATE_AFTER_PERIODS * period)
