"""What people send back by text, key press or link."""

from collections.abc import Mapping, Set
from functools import partial

from app.channels.phone import SmsChannel
from app.clock import Moment
from app.domain.delivery import Contact, Reply
from app.incidents import lifecycle, links, outbox, reply_words, troubles, wording
from app.incidents.home import Home, RefusedError
from app.incidents.incident import Incident
from app.incidents.reply_words import Action as Action
from app.messages import Text, message

EXPLAIN_EVERY_S = 600.0
"""A reply that is not understood is answered no more often, so that two robots cannot keep it up."""
ANSWERED_BY_TWILIO = troubles.OPT_IN | {"HELP", "INFO"}
REMEMBERED_REPLIES = 200
HUSH_TAKEN = message("hush-taken")
"""All that is known as a hush is taken. `wording.hushed` says what came of it."""


def act(
    home: Home, action: Action, who: Text, now: Moment, revision: int | None = None, by: Contact | None = None
) -> Text:
    """Take an answer, and say what came of it or why it was refused."""
    try:
        take(home, action, who, now, revision, by)
    except RefusedError as refusal:
        return refusal.text
    if action == "hush":
        return HUSH_TAKEN
    return message("answer-noted" if by and not by.can_hush else "answer-acknowledged", home=home.name)


def take(
    home: Home, action: Action, who: Text, now: Moment, revision: int | None = None, by: Contact | None = None
) -> None:
    """Acknowledge or hush, or raise `RefusedError`. `revision` is the one that the sender saw, if known."""
    if action == "hush" and by and not by.can_hush:
        home.record(now, "hush_refused", message("event-hush-not-allowed", who=who))
        raise RefusedError(message("refused-cannot-hush", home=home.name))
    check_seen(home, who, now, revision)
    if action == "hush":
        lifecycle.hush(home, who, now, by)
    elif by and not by.can_hush:
        lifecycle.note_seen(home, by, who, now)
    else:
        lifecycle.acknowledge(home, who, now)


def check_seen(home: Home, who: Text, now: Moment, revision: int | None) -> None:
    """Refuse an answer from someone who has not seen the alarm as it was last raised."""
    if home.incident and revision is not None and revision < home.incident.revision:
        home.record(now, "reply", message("event-outdated", who=who))
        raise RefusedError(wording.alarm(home, home.incident, "refused-outdated"))


def revision_at(incident: Incident | None, monotonic: float) -> int | None:
    """The latest revision that someone who answered at this time can have seen."""
    return incident.revision - (monotonic < incident.revised_monotonic) if incident else None


def is_new(home: Home, reply: Reply) -> bool:
    """Whether a contact of this home sent it, about what is happening now, and it is not yet acted on."""
    if reply.id in home.memory.replies or all(c.phone != reply.phone for c in home.contacts.values()):
        return False
    since = home.incident.twilio_opened_at if home.incident else None
    return reply.sent_at is None or (since is not None and reply.sent_at >= since)


def reply_codes(homes: list[Home]) -> dict[int, str]:
    """Give what names each of a contact's homes in a reply: its id, marked if another's name has that number.

    >>> reply_codes([Home(1, "Flat 1"), Home(12, "Flat 11"), Home(13, "Flat 12")])
    {1: '1', 12: 'ID 12', 13: '13'}
    """
    words = ((home.id, word.lstrip("0")) for home in homes for word in reply_words.split(home.name))
    taken = {word for home_id, word in words if word != str(home_id)}
    return {home.id: f"ID {home.id}" if str(home.id) in taken else str(home.id) for home in homes}


def take_reply(
    reply: Reply,
    alarming: Mapping[int, str],
    has_several_homes: bool,
    first_id: int,
    home: Home,
    now: Moment,
) -> Contact | None:
    """Act on a text reply. Gives its sender if it hushed, since their answer must wait for the sirens.

    `alarming` has the `reply_codes` of the sender's homes with an incident that the reply could be about.
    Of all the homes that take it, only the one with `first_id` says that it was not understood.
    """
    if not is_new(home, reply):
        return None
    home.memory.replies = [*home.memory.replies[1 - REMEMBERED_REPLIES :], reply.id]
    contact = next(contact for contact in home.contacts.values() if contact.phone == reply.phone)
    action, words = reply_words.read(reply.body)
    meant = _homes_meant(words if has_several_homes else [], alarming)
    texted = partial(message, name=contact.name, body=repr(reply.body[:160]))
    if troubles.note_opt_out(home, contact, reply.body, now):
        home.record(now, "reply", texted("event-reply-opt-out"))
    elif not action or (action == "ack" and not home.incident) or (meant and home.id not in meant):
        home.record(now, "reply", texted("event-reply-ignored"))
        if not action and home.id == first_id and reply.body.strip().upper() not in ANSWERED_BY_TWILIO:
            _explain(home, contact, now)
    elif alarming and not meant and (action == "ack" or contact.can_hush):
        home.record(now, "reply", texted("event-reply-ambiguous"))
        question = message(
            "answer-which-home", home=home.name, action=action, number=alarming.get(home.id, str(home.id))
        )
        outbox.notify_by(SmsChannel, home, contact, "answer", question, now)
    else:
        revision = _revision_seen(home, home.incident, contact, reply) if home.incident else None
        answer = act(home, action, message("who-by-text", name=contact.name), now, revision, contact)
        if answer == HUSH_TAKEN:
            return contact
        outbox.notify_by(SmsChannel, home, contact, "answer", answer, now)
    return None


def _explain(home: Home, contact: Contact, now: Moment) -> None:
    """Say what to send, unless the contact was told a moment ago."""
    recent = {i: at for i, at in home.memory.explained.items() if now.monotonic < at + EXPLAIN_EVERY_S}
    if contact.id not in recent:
        home.memory.explained = recent | {contact.id: now.monotonic}
        refused = home.incident and home.incident.over_limit
        code = "answer-unclear" if contact.can_hush and not refused else "answer-unclear-no-hush"
        text = message(code if home.incident else "answer-unclear-no-alarm")
        outbox.notify_by(SmsChannel, home, contact, "answer", text, now)


def _revision_seen(home: Home, incident: Incident, contact: Contact, reply: Reply) -> int | None:
    """Give the revision that a reply answers: not one raised after it, or whose text has yet to leave."""
    if incident.revised_monotonic <= incident.opened_monotonic:
        return incident.revision
    link = links.sign(home, incident, contact)
    if any(
        (d.channel, d.link) == (SmsChannel.name, link) and d.status in ("pending", "sending")
        for d in home.deliveries.values()
    ):
        return incident.revision - 1
    if reply.sent_at is None or incident.twilio_revised is None:
        return incident.revision
    revision, told_at = incident.twilio_revised
    return revision - (reply.sent_at < told_at)


def _homes_meant(words: list[str], alarming: Mapping[int, str]) -> Set[int]:
    """Give the homes that a reply is about, or none if in doubt, lest it silence a fire in another.

    A home is named by its code alone. Any other words, such as "it is flat 2", may be about another.
    """
    if words:
        return {i for i, code in alarming.items() if words in (reply_words.split(code), ["id", str(i)])}
    return alarming.keys() if len(alarming) == 1 else set()
