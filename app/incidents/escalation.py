"""Notifies everyone, then calls tier after tier until somebody answers."""

from app.channels.registry import CHANNELS, ChannelType, escalating_channels, written_channels
from app.clock import Moment
from app.domain.delivery import Contact, Delivery
from app.incidents import links, outbox, wording
from app.incidents.home import Home
from app.incidents.incident import Incident
from app.messages import message

ROUNDS = 3


def notify_contacts(home: Home, incident: Incident, now: Moment, code: str = "alarm") -> None:
    """Send the alarm to each address that has not had it, such as one added in mid-incident."""
    for contact in home.contacts.values():
        for channel in written_channels(contact):
            link = links.sign(home, incident, contact, channel)
            key, released_keys = f"{channel.name} {link}", (link, f"{contact.id} {channel.address(contact)}")
            if {key, *released_keys}.isdisjoint(incident.notified):
                incident.notified.append(key)
                home.save(incident)
                text = wording.alarm(home, incident, code)
                outbox.notify_by(channel, home, contact, "alarm", text, now, link)


def start(home: Home, incident: Incident, now: Moment) -> None:
    if incident.acknowledged_by is None and incident.escalation_due is None:
        incident.escalation_due, incident.escalations = now.monotonic + home.escalate_after_s, 0


def stop(home: Home, incident: Incident, why: str) -> None:
    incident.escalation_due = None
    for call in _calls(home, incident):
        outbox.cancel(home, call, why)


def stop_calling(home: Home, incident: Incident, contact: Contact, why: str) -> None:
    for call in _calls(home, incident):
        if call.target_id == contact.id:
            outbox.cancel(home, call, why)


def call_next_tier(home: Home, incident: Incident, now: Moment) -> None:
    tiers = sorted({contact.tier for contact in home.contacts.values()})
    home.save(incident)
    if incident.escalations >= ROUNDS * len(tiers):
        incident.escalation_due = None
        home.record(now, "escalation", message("event-escalation-over"))
        return
    tier = tiers[incident.escalations % len(tiers)]
    incident.escalations += 1
    incident.escalation_due = now.monotonic + home.escalate_after_s
    home.record(now, "escalation", message("event-escalation", tier=tier))
    reachable = False
    for contact in home.contacts.values():
        for channel in (
            escalating_channels(contact)
            if contact.tier == tier and contact.id not in incident.seen_by
            else ()
        ):
            # A call that is still being tried may yet be answered. A written notice that is stuck may not.
            reachable |= _escalate(channel, home, incident, contact, now) or not channel.written
    if not reachable and incident.escalations < len(tiers):
        call_next_tier(home, incident, now)


def move_on(home: Home, failed: Delivery, now: Moment) -> None:
    """Turn a failed text into a call at once, and pass over a tier whose calls have all failed."""
    incident = home.incident
    if not incident or incident.id != failed.incident_id or incident.escalation_due is None:
        return
    if not _is_escalation(failed):
        contact, fallback = home.contacts.get(failed.target_id), CHANNELS[failed.channel].fallback
        if contact and fallback and contact.id not in incident.called_early + incident.seen_by:
            incident.called_early.append(contact.id)
            home.save(incident)
            _escalate(CHANNELS[fallback], home, incident, contact, now)
    # Only in the first round, or an outage at Twilio would use up every round in a second.
    elif incident.escalations < len({c.tier for c in home.contacts.values()}) and not _calls(home, incident):
        call_next_tier(home, incident, now)


def _escalate(channel: ChannelType, home: Home, incident: Incident, contact: Contact, now: Moment) -> bool:
    """Queue a call or its like, unless an earlier one has yet to get through. True if it did."""
    if not channel.address(contact) or any(
        (d.channel, d.target_id, d.incident_id) == (channel.name, contact.id, incident.id)
        and d.status != "sent"
        for d in home.deliveries.values()
    ):
        return False
    text = wording.alarm(home, incident, "alarm-unanswered" if channel.written else "alarm")
    link = links.sign(home, incident, contact, channel)
    outbox.notify_by(channel, home, contact, "alarm", text, now, link, is_escalation=True)
    return True


def _is_escalation(delivery: Delivery) -> bool:
    channel = CHANNELS[delivery.channel]
    return delivery.is_escalation or (channel.escalates and not channel.written)


def _calls(home: Home, incident: Incident) -> list[Delivery]:
    return [d for d in home.deliveries.values() if _is_escalation(d) and d.incident_id == incident.id]
