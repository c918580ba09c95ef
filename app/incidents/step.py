"""Runs what follows every change to a home, and merges a home after an outage."""

from typing import TypeVar

from app.clock import Moment
from app.domain.delivery import Delivery
from app.domain.hazards import gravest
from app.incidents import actions, lifecycle, outbox, outputs, routine, troubles
from app.incidents.home import Home, Memory, Unsaved
from app.messages import Message

T = TypeVar("T")


def follow_up(home: Home, now: Moment) -> list[Delivery]:
    """Run the timers that are out, and give the deliveries to act on once this is committed."""
    if incident := home.incident:
        lifecycle.advance(home, now)
        if home.incident is None:
            actions.air_cleared(home, incident, now)
    if home.memory.engaged or (home.incident and home.actions):
        actions.advance(home, now)
    if home.memory.troubles:
        troubles.advance(home, now)
    if home.deliveries:
        routine.drop_late_tests(home, now)
    return outbox.claim(home, now) if home.deliveries or home.memory.may_be_on else []


def merge(ours: Home, unsaved: Unsaved, stored: Home, now: Moment) -> None:
    """Lay what happened while the database was away over a home that has changed there since."""
    if stored.version > ours.version:
        _take_in_memory(ours, unsaved, stored.memory)
    stored.unsaved, stored.memory = unsaved, ours.memory
    for delivery in unsaved.deliveries.values():
        if delivery.due is None:
            stored.deliveries.pop(delivery.id, None)
        else:
            stored.deliveries[delivery.id] = delivery

    theirs = stored.incident
    if theirs and theirs.id in unsaved.incidents:
        theirs = None
    mine = ours.incident if ours.incident and ours.incident.id in unsaved.incidents else None
    if mine and theirs:
        # Two replicas each opened one for the same fire. If either is sounding, the home is.
        theirs.rooms |= mine.rooms
        theirs.kind = gravest(theirs.kind, mine.kind)
        if mine.hush_due is None:
            theirs.hush_due, theirs.sirens_due = None, now.monotonic
        mine.closed_at, mine.closed_by = now.wall, f"merged into {theirs.id}"
        stored.save(theirs)
    elif theirs and theirs.sirens_due is not None:
        theirs.sirens_due = now.monotonic  # Our "off" for an older incident may have silenced this one.
    stored.incident = theirs or mine
    stored.wake_by(now.monotonic)


def _take_in_memory(ours: Home, unsaved: Unsaved, theirs: Memory) -> None:
    """Keep the snoozes and the outputs that another replica stored, unless they were changed here."""
    memory = ours.memory
    said = (event.detail for event in unsaved.events if event.kind in ("snoozed", "snooze_ended"))
    rooms = {detail.params["room"] for detail in said if isinstance(detail, Message)}
    snoozed = {node.id for node in ours.nodes.values() if node.name in rooms}
    memory.snoozes = _latest(memory.snoozes, theirs.snoozes, snoozed)
    ordered = {delivery.target_id for delivery in unsaved.deliveries.values() if delivery.action}
    memory.engaged = _latest(memory.engaged, theirs.engaged, ordered)
    memory.may_be_on += [siren for siren in theirs.may_be_on if not outputs.may_be_on(ours, siren)]


def _latest(ours: dict[int, T], theirs: dict[int, T], changed_here: set[int]) -> dict[int, T]:
    kept = {key: value for key, value in theirs.items() if key not in changed_here}
    return kept | {key: value for key, value in ours.items() if key in changed_here}
