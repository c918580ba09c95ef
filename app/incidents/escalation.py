"""Tells everyone, then calls tier after tier until somebody answers."""

from app.clock import Moment
from app.incidents import links, outbox, wording
from app.incidents.home import Channel, Contact, Delivery, Home
from app.incidents.incident import Incident

ROUNDS = 3


def text_everyone(home: Home, incident: Incident, now: Moment, lead: str = "") -> None:
    incident.told.clear()
    text_the_untold(home, incident, now, lead)


def text_the_untold(home: Home, incident: Incident, now: Moment, lead: str = "") -> None:
    """That includes a contact who was added, or whose number was mended, in mid-incident."""
    for contact in home.contacts.values():
        for channel in contact.channels:
            # An Apprise URL is a secret, so the link that is made from it stands in for it.
            push_link = links.sign(home, incident, contact, channel) if channel == "push" else None
            key = push_link or f"{contact.id} {contact.phone}"
            if key not in incident.told:
                incident.told.append(key)
                home.save(incident)
                link = push_link or links.sign(home, incident, contact)
                outbox.notify_by(
                    channel, home, contact, "alarm", wording.alarm(home, incident, lead), now, link
                )


def start(home: Home, incident: Incident, now: Moment) -> None:
    if incident.acknowledged_by is None and incident.escalation_due is None:
        incident.escalation_due, incident.escalations = now.monotonic + home.escalate_after_s, 0


def stop(home: Home, incident: Incident, why: str) -> None:
    incident.escalation_due = None
    for call in _calls(home, incident):
        outbox.cancel(home, call, why)


def call_next_tier(home: Home, incident: Incident, now: Moment) -> None:
    tiers = sorted({contact.tier for contact in home.contacts.values()})
    home.save(incident)
    if incident.escalations >= ROUNDS * len(tiers):
        incident.escalation_due = None
        home.record(now, "escalation", "Nobody has acknowledged, and there is nobody left to call.")
        return
    tier = tiers[incident.escalations % len(tiers)]
    incident.escalations += 1
    incident.escalation_due = now.monotonic + home.escalate_after_s
    home.record(now, "escalation", f"Nobody has acknowledged: calling tier {tier}.")
    reachable = False
    for contact in home.contacts.values():
        if contact.tier == tier:
            _call(home, incident, contact, now)
            reachable |= _push_again(home, incident, contact, now) or bool(contact.phone)
    if not reachable and incident.escalations < len(tiers):
        call_next_tier(home, incident, now)


def move_on(home: Home, failed: Delivery, now: Moment) -> None:
    """A text that fails becomes a call at once, and a tier whose calls all fail gives way to the next."""
    incident = home.incident
    if not incident or incident.id != failed.incident_id or incident.escalation_due is None:
        return
    if failed.channel == "push" and not failed.rousing:
        return
    if failed.channel == "sms":
        contact = home.contacts.get(failed.target_id)
        if contact and contact.id not in incident.called_early:
            incident.called_early.append(contact.id)
            home.save(incident)
            _call(home, incident, contact, now)
    # Only in the first round, or an outage at Twilio would use up every round in a second.
    elif incident.escalations < len({c.tier for c in home.contacts.values()}) and not _calls(home, incident):
        call_next_tier(home, incident, now)


def _call(home: Home, incident: Incident, contact: Contact, now: Moment) -> None:
    if contact.phone and not _trying(home, incident, contact, "call"):
        link = links.sign(home, incident, contact)
        outbox.notify_by("call", home, contact, "alarm", wording.alarm(home, incident), now, link)


def _push_again(home: Home, incident: Incident, contact: Contact, now: Moment) -> bool:
    """Not while an earlier push has yet to get through."""
    if not contact.apprise_url or _trying(home, incident, contact, "push"):
        return False
    text, link = wording.alarm(home, incident, "UNANSWERED: "), links.sign(home, incident, contact, "push")
    outbox.notify_by("push", home, contact, "alarm", text, now, link, rousing=True)
    return True


def _trying(home: Home, incident: Incident, contact: Contact, channel: Channel) -> bool:
    return any(
        (d.channel, d.target_id, d.incident_id) == (channel, contact.id, incident.id) and d.status != "sent"
        for d in home.deliveries.values()
    )


def _calls(home: Home, incident: Incident) -> list[Delivery]:
    return [
        d
        for d in home.deliveries.values()
        if (d.channel == "call" or d.rousing) and d.incident_id == incident.id
    ]
