"""Tells the household once when something breaks, and once when it is mended."""

from app.clock import Moment
from app.incidents import outbox, wording
from app.incidents.home import Channel, Home, Trouble

GATHER_S = 30.0
STEADY_S = 3600.0
"""What breaks again within this long must then work for this long before it is called mended."""


def key(subject: str, subject_id: int, part: str) -> str:
    return f"{subject}/{subject_id}/{part}"


def channel_key(contact_id: int, channel: Channel) -> str:
    return key("contact", contact_id, "push" if channel == "push" else "phone")


def update(home: Home, name: str, text: str | None, now: Moment) -> None:
    """Say what is wrong with the named thing now, or None if nothing is."""
    trouble = home.memory.troubles.get(name)
    if text is None:
        if trouble and trouble.due is None:
            trouble.due = now.steady + STEADY_S
            home.changes()
            if not trouble.relapse:
                _mend(home, name, trouble, now)
    elif trouble is None or trouble.mended:
        home.memory.troubles[name] = Trouble(text, relapse=trouble is not None)
        home.record(now, "trouble", f"{text}.")
        _tell(home, wording.trouble(home, text), name, now)
    elif trouble.due is not None:
        trouble.due = None
        home.changes()


def current(home: Home, prefix: str = "") -> list[str]:
    return [t.text for name, t in home.memory.troubles.items() if t.due is None and name.startswith(prefix)]


def advance(home: Home, now: Moment) -> None:
    for name, trouble in list(home.memory.troubles.items()):
        subject, subject_id, _ = name.split("/")
        removed = subject != "home" and int(subject_id) not in getattr(home, f"{subject}s")
        if removed or (trouble.due is not None and trouble.due <= now.steady):
            if not removed and not trouble.mended:
                _mend(home, name, trouble, now)
            del home.memory.troubles[name]
            home.changes()
        else:
            home.wake_by(trouble.due)


def _mend(home: Home, name: str, trouble: Trouble, now: Moment) -> None:
    trouble.mended = True
    home.record(now, "recovery", f"No longer so: {trouble.text}.")
    _tell(home, wording.recovery(home, trouble.text), name, now)


def _tell(home: Home, notice: str, about: str, now: Moment) -> None:
    """A Wi-Fi outage silences every node at once. What follows hard on one notice shares the next."""
    last_about, last_told = home.memory.last_notice or (about, now.steady)
    due = now.steady if last_about == about else max(now.steady, last_told + GATHER_S)
    home.memory.last_notice = about, now.steady
    waiting = {
        (d.channel, d.target_id): d
        for d in home.deliveries.values()
        if d.purpose == "trouble" and not d.attempts
    }
    for contact in home.contacts.values():
        for channel in contact.channels if contact.troubles else ():
            if channel_key(contact.id, channel) == about:
                continue
            if delivery := waiting.get((channel, contact.id)):
                delivery.text = wording.joined(home, delivery.text, notice)
                home.save(delivery)
            else:
                outbox.put_off(home, outbox.tell_by(channel, home, contact, "trouble", notice, now), due)
