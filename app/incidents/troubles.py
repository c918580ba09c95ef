"""Notifies the household once when something breaks, and once when it is mended."""

from app.channels.registry import CHANNELS, written_channels
from app.clock import Moment
from app.domain.delivery import Contact
from app.incidents import outbox, wording
from app.incidents.home import Home, Trouble
from app.messages import Message, Text, message

GATHER_S = 30.0
STEADY_S = 3600.0
"""What breaks again within this long must then work for this long before it is called mended."""
OPT_OUT = frozenset({"STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"})
OPT_IN = frozenset({"START", "UNSTOP", "YES"})
"""Twilio blocks or allows every later text to a phone that sends one of these words alone."""


def key(subject: str, subject_id: int, part: str) -> str:
    return f"{subject}/{subject_id}/{part}"


def login_key(home: Home) -> str:
    """Names the trouble that Twilio refuses the account."""
    return key("home", home.id, "twilio")


def update(home: Home, name: str, text: Text | None, now: Moment) -> None:
    """Say what is wrong with the named thing now, or None if nothing is."""
    trouble = home.memory.troubles.get(name)
    if text is None:
        if trouble and trouble.due is None:
            trouble.due = now.monotonic + STEADY_S
            home.changes()
            if not trouble.relapse:
                _mend(home, name, trouble, now)
    elif trouble is None or trouble.mended:
        home.memory.troubles[name] = Trouble(text, relapse=trouble is not None, address=_address(home, name))
        home.record(now, "trouble", message("trouble-sentence", trouble=text, key=name))
        _notify(home, message("news-trouble", trouble=text), name, now)
    elif trouble.due is not None or trouble.text != text:
        trouble.due, trouble.text = None, text
        home.changes()


def note_opt_out(home: Home, contact: Contact, reply: str, now: Moment) -> bool:
    """Start or end the contact's trouble if their reply blocks or allows texts. True if it blocks them."""
    word, name = reply.strip().upper(), key("contact", contact.id, "phone")
    if word in OPT_OUT:
        update(home, name, message("trouble-opted-out", name=contact.name), now)
    elif word in OPT_IN and any(
        isinstance(t, Message) and t.code == "trouble-opted-out" for t in current(home, name)
    ):
        update(home, name, None, now)
    return word in OPT_OUT


def current(home: Home, prefix: str = "") -> list[Text]:
    return [t.text for name, t in home.memory.troubles.items() if t.due is None and name.startswith(prefix)]


def advance(home: Home, now: Moment) -> None:
    for name, trouble in list(home.memory.troubles.items()):
        removed = _is_gone(home, name, trouble)
        if removed or (trouble.due is not None and trouble.due <= now.monotonic):
            if not removed and not trouble.mended:
                _mend(home, name, trouble, now)
            elif not trouble.mended:
                home.record(now, "recovery", message("event-trouble-removed", trouble=trouble.text, key=name))
            del home.memory.troubles[name]
            home.changes()
        else:
            home.wake_by(trouble.due)


def _is_gone(home: Home, name: str, trouble: Trouble) -> bool:
    """Whether the thing that the trouble is about has been removed or replaced."""
    subject, subject_id, part = name.split("/")
    if subject == "order":
        return part not in home.deliveries
    if subject == "contact":
        address = _address(home, name)
        trouble.address = trouble.address or address
        return address is None or address != trouble.address
    if name == login_key(home):
        return not any(contact.phone for contact in home.contacts.values())
    return subject != "home" and int(subject_id) not in getattr(home, f"{subject}s")


def _address(home: Home, name: str) -> str | None:
    subject, subject_id, part = name.split("/")
    contact = home.contacts.get(int(subject_id)) if subject == "contact" else None
    owners = (channel for channel in CHANNELS.values() if part in channel.trouble_parts)
    return next((channel.address(contact) for channel in owners), None) if contact else None


def _mend(home: Home, name: str, trouble: Trouble, now: Moment) -> None:
    trouble.mended = True
    home.record(now, "recovery", message("event-recovery", trouble=trouble.text, key=name))
    _notify(home, message("news-recovery", trouble=trouble.text), name, now)


def _notify(home: Home, news: Message, about: str, now: Moment) -> None:
    """Send news of a trouble. What follows hard on one notice shares the next, as when the Wi-Fi fails."""
    last_about, last_at = home.memory.last_notice or (about, now.monotonic)
    due = now.monotonic if last_about == about else max(now.monotonic, last_at + GATHER_S)
    home.memory.last_notice = about, now.monotonic
    waiting = {
        (d.channel, d.target_id): d
        for d in home.deliveries.values()
        if not d.attempts and isinstance(d.text, Message) and d.text.code.startswith("notice")
    }
    for contact in home.contacts.values():
        for channel in written_channels(contact) if contact.troubles else ():
            own = [key("contact", contact.id, part) for part in channel.trouble_parts]
            if about in own or (channel.via_twilio and about == login_key(home)):
                continue
            if delivery := waiting.get((channel.name, contact.id)):
                delivery.text = wording.with_news(delivery.text, news)
                home.save(delivery)
            else:
                notice = message("notice", home=home.name, news=news)
                outbox.put_off(home, outbox.notify_by(channel, home, contact, "trouble", notice, now), due)
