"""Starts and ends a room's snooze. `app.detect.snooze` decides what is withheld meanwhile."""

from math import ceil

from app.clock import Moment
from app.detect.snooze import has_only_particles
from app.incidents.home import Home, RefusedError
from app.messages import Text, message

USUAL_MINUTES, LONGEST_MINUTES = 60, 240


def snooze(home: Home, node_id: int, minutes: float, who: Text, now: Moment) -> None:
    """Snooze a room for so long from now, or end its snooze with 0. Raises `RefusedError`."""
    node = home.nodes.get(node_id)
    if node is None or node.kind != "room":
        raise RefusedError(message("refused-snooze-not-room"))
    if not 0 <= minutes <= LONGEST_MINUTES:
        raise RefusedError(message("refused-snooze-length", minutes=LONGEST_MINUTES))
    if minutes:
        if home.incident and (room := home.incident.rooms.get(node_id)) and not room.cleared:
            raise RefusedError(message("refused-snooze-alarm", room=node.name))
        if would_blind(home, node_id):
            raise RefusedError(message("refused-snooze-blind", room=node.name))
        home.memory.snoozes[node_id] = now.monotonic + 60 * minutes
        home.record(now, "snoozed", message("event-snoozed", room=node.name, who=who, minutes=ceil(minutes)))
    elif home.memory.snoozes.pop(node_id, None) is not None:
        home.record(now, "snooze_ended", message("event-snooze-ended", room=node.name, who=who))
    home.wake_by(now.monotonic)  # So that the smoke which stands is judged again.


def would_blind(home: Home, node_id: int) -> bool:
    """Whether a snooze would leave a room with nothing that can show a fire."""
    state = home.logs[node_id].state if node_id in home.logs else None
    return state is not None and has_only_particles(state.detector, state.clock.at)


def remaining(home: Home, node_id: int, now: Moment) -> float | None:
    """Give the seconds that are left of a room's snooze, or None if it has none."""
    due = home.memory.snoozes.get(node_id)
    return due - now.monotonic if due is not None and due > now.monotonic else None


def ends_at(home: Home, node_id: int, now: Moment) -> float | None:
    """Give the wall time at which a room's snooze ends."""
    left = remaining(home, node_id, now)
    return left and round(now.wall + left)


def expire(home: Home, now: Moment) -> None:
    """End the snoozes whose time is up."""
    for node_id, due in list(home.memory.snoozes.items()):
        if due > now.monotonic:
            home.wake_by(due)
            continue
        del home.memory.snoozes[node_id]
        home.changes()
        if node := home.nodes.get(node_id):
            home.record(now, "snooze_ended", message("event-snooze-over", room=node.name))
