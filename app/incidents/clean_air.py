"""Whether a node can be believed to stand in clean air, and what it then reads."""

from app.clock import Moment
from app.incidents.home import Home, RefusedError
from app.incidents.supervision import offline_after
from app.ingest.state import NodeState

HIGHEST_ZERO = 0.8
"""Of the top of a sensor's range."""


def zeros(home: Home, node_id: int, now: Moment) -> dict[str, dict[str, float]]:
    """For each raw sensor. A zero taken in smoke would hide a fire, so anything doubtful is refused."""
    node, log = home.nodes.get(node_id), home.logs.get(node_id)
    state = log.state if log else NodeState()
    raw = {name: sent for name, sent in state.health.counts.items() if node and node.units.get(name) == "raw"}
    if not node or not raw or now.monotonic - (state.clock.heard_at or 0) > offline_after(node, state):
        raise RefusedError("This node has sent no raw counts lately.")
    if state.clock.at < (state.health.warm_at or 0):
        raise RefusedError("Its sensor is still warming up.")
    for name, sent in raw.items():
        own = node.calibration[name]
        if sent > HIGHEST_ZERO * (own.top or 0) or (own.zero is not None and home.incident):
            raise RefusedError(
                f"Its {name} reads {sent:.0f} of {own.top:g}, which does not look like clean air."
            )
    return {name: {"zero": round(sent, 3)} for name, sent in raw.items()}
