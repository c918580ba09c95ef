"""The life of an incident: opened by a verdict, answered by people, ended by clear air."""

import secrets

from app.clock import Moment
from app.domain.delivery import REPEAT_SIRENS_S, Contact, Purpose
from app.domain.hazards import gravest
from app.domain.node import Node
from app.domain.sensors import DETECTORS
from app.domain.verdict import Verdict
from app.incidents import echoes, escalation, outbox, outputs, wording
from app.incidents.home import Home, RefusedError, new_id
from app.incidents.incident import Incident, Room
from app.messages import Text, message, render

HUSH_S = 600.0
CLEAR_AIR_S = 120.0
SHORTEST_INCIDENT_S = 10.0
"""A buffered upload can hold a fire and its end. The sirens still sound, for this long."""


def alarm(home: Home, node: Node, verdict: Verdict, now: Moment) -> None:
    """Open an incident, or take in what is new about the open one."""
    incident, opening = home.incident, home.incident is None
    if incident is None:
        incident = home.incident = Incident(
            new_id("inc"), verdict.hazards[0], now.wall, secrets.token_hex(16)
        )
        incident.opened_monotonic = now.monotonic
        for delivery in list(home.deliveries.values()):
            if delivery.purpose in ("warning", "all_clear") and not delivery.siren:
                outbox.cancel(home, delivery, "An alarm replaced it.")

    room = incident.rooms.setdefault(node.id, Room(node.name, verdict.message))
    hazards = [hazard for hazard in verdict.hazards if hazard not in room.hazards]
    # A room that was stored without its severity takes the present one as seen.
    seen = room.severity or (verdict.severity if room.danger else {})
    # A figure that hovers at a step keeps its peak, whereas each yes of a detector is a new one.
    severity = {sign: level for sign, level in seen.items() if sign not in DETECTORS}
    severity |= {sign: max(level, seen.get(sign, 0)) for sign, level in verdict.severity.items()}
    grown = not room.danger or not severity.items() <= seen.items() or verdict.over_limit > room.over_limit
    same = (severity, verdict.over_limit, verdict.hazards) == (room.severity, room.over_limit, room.present)
    if same and not grown:
        return

    # Everyone hears of a new hazard or room. The rest is news only to those who think it is dealt with.
    answered = incident.acknowledged_by is not None or incident.hush_due is not None or bool(incident.seen_by)
    is_news = bool(hazards) or (room.cleared and len(incident.rooms) > 1) or (grown and answered)
    room.name, room.severity, room.present = node.name, severity, verdict.hazards
    room.hazards += hazards
    room.danger, room.cleared, room.over_limit = True, False, verdict.over_limit
    incident.kind = gravest(incident.kind, *hazards)
    incident.close_due = now.monotonic + SHORTEST_INCIDENT_S
    home.save(incident)
    if hazards or grown:
        room.reason = verdict.message
        home.record(now, "alarm", message("event-verdict", room=node.name, reason=room.reason))
    if is_news:
        incident.acknowledged_by = None
        _raise(home, incident, now, "alarm" if opening else "alarm-worse")


def calm(home: Home, node: Node, clear_for: float, now: Moment) -> None:
    """Take in that a node is not alarming, and has read clear for so long."""
    incident = home.incident
    room = incident.rooms.get(node.id) if incident else None
    cleared = clear_for >= CLEAR_AIR_S
    if incident and room and (room.danger or room.cleared != cleared):
        room.danger, room.over_limit, room.cleared, room.severity = False, False, cleared, {}
        home.save(incident)
        if cleared and node.id not in echoes.in_doubt(home):
            home.record(now, "clear", message("event-clear", room=node.name))


def acknowledge(home: Home, who: Text, now: Moment) -> None:
    incident = _open(home)
    if incident.acknowledged_by is None:
        incident.acknowledged_by = who
        escalation.stop(home, incident, f"{render(who)} acknowledged.")
        home.save(incident)
        home.record(now, "acknowledged", message("event-acknowledged", who=who))


def note_seen(home: Home, contact: Contact, who: Text, now: Moment) -> None:
    """Take a neighbour's acknowledgement. Only their own calls stop, since the household may be asleep."""
    incident = _open(home)
    if contact.id not in incident.seen_by:
        incident.seen_by.append(contact.id)
        escalation.stop_calling(home, incident, contact, f"{render(who)} acknowledged.")
        home.save(incident)
        home.record(now, "seen", message("event-noted", who=who))


def hush(home: Home, who: Text, now: Moment, by: Contact | None = None) -> None:
    """Order every siren off, whatever our record says of it, and even with no incident open."""
    incident = home.incident
    if incident:
        for room in incident.rooms.values():
            if room.over_limit:
                home.record(now, "hush_refused", message("event-hush-refused", who=who, room=room.name))
                raise RefusedError(message("refused-hush", room=room.name))
        incident.hush_due, incident.sirens_due = now.monotonic + HUSH_S, None
        escalation.stop(home, incident, f"{render(who)} hushed the alarm.")
        home.save(incident)
    home.record(now, "hushed", message("event-hushed", who=who))
    _silence(home, "hush", message("event-hushed", who=who), now)
    if incident and (incident.told_hush_due or 0) <= now.monotonic:
        # An extension is news only once the time that people were given has passed.
        incident.told_hush_due = incident.hush_due
        text = wording.hush_notice(home, who, now.wall + HUSH_S)
        for contact in home.contacts.values():
            if by is None or contact.id != by.id:
                outbox.notify(home, contact, "hush", text, now)


def close(home: Home, why: Text, now: Moment) -> None:
    incident = _open(home)
    incident.closed_at, incident.closed_by, incident.hush_due = now.wall, why, None
    escalation.stop(home, incident, "The incident ended.")
    _withdraw_hush_notices(home)
    home.save(incident)
    home.record(now, "closed", message("event-closed", why=why))
    text = wording.all_clear(home, incident)
    _silence(home, "all_clear", text, now)
    for contact in home.contacts.values():
        outbox.notify(home, contact, "all_clear", text, now)
    home.incident = None


def advance(home: Home, now: Moment) -> None:
    """Act on the incident's timers and on changes to the home's set-up."""
    incident = home.incident
    if incident is None:
        return
    rooms = incident.rooms.values()
    over = all(room.cleared for room in rooms) and (incident.close_due or 0) <= now.monotonic
    if over and not echoes.in_doubt(home):
        close(home, message("closed-clear-air"), now)
        return
    if echoes.end_rests(home, now):
        outputs.repeat_on(home, now)
    for siren in echoes.start_rests(home, incident, now):
        outbox.switch(home, siren, False, "hush", message("siren-rested", name=siren.name), now)

    # A hush that runs out while the air is clearing holds until danger returns.
    hush_due = incident.hush_due if any(room.danger for room in rooms) else None
    if hush_due is not None and hush_due <= now.monotonic:
        _raise(home, incident, now, "alarm-still")
    escalation.notify_contacts(home, incident, now)
    if incident.escalation_due is not None and incident.escalation_due <= now.monotonic:
        escalation.call_next_tier(home, incident, now)
    if incident.sirens_due is not None and incident.sirens_due <= now.monotonic:
        sound(home, incident, now)

    for due in (incident.close_due, hush_due, incident.escalation_due, incident.sirens_due):
        if due is not None and due > now.monotonic:
            home.wake_by(due)


def sound(home: Home, incident: Incident, now: Moment) -> None:
    """Order every siren on. It is repeated, for one that lost power, timed out or was added since."""
    for siren in home.sirens.values():
        trying = any(
            order.siren == "on" and order.incident_id == incident.id and not order.superseded
            for order in outbox.orders(home, siren.id)
        )
        if not trying and not echoes.must_rest(home, siren):
            outbox.switch(home, siren, True, "alarm", wording.alarm(home, incident), now)
    repeats = (siren.options.get("repeat_s", REPEAT_SIRENS_S) for siren in home.sirens.values())
    incident.sirens_due = now.monotonic + min(repeats, default=REPEAT_SIRENS_S)
    home.save(incident)
    home.wake_by(incident.sirens_due)


def _raise(home: Home, incident: Incident, now: Moment, code: str) -> None:
    incident.revision, incident.revised_monotonic = incident.revision + 1, now.monotonic
    if incident.hush_due is not None:
        incident.hush_due = incident.told_hush_due = None
        _withdraw_hush_notices(home)
        home.record(now, "hush_ended", message("event-hush-ended"))
    sound(home, incident, now)
    incident.notified.clear()
    incident.seen_by.clear()
    escalation.notify_contacts(home, incident, now, code)
    escalation.start(home, incident, now)


def _withdraw_hush_notices(home: Home) -> None:
    for delivery in list(home.deliveries.values()):
        if delivery.purpose == "hush" and not delivery.siren:
            outbox.cancel(home, delivery, "The hush is over.")


def _silence(home: Home, purpose: Purpose, text: Text, now: Moment) -> None:
    for siren in home.sirens.values():
        outbox.switch(home, siren, False, purpose, text, now)


def _open(home: Home) -> Incident:
    if home.incident is None:
        raise RefusedError(message("refused-ended"))
    return home.incident
