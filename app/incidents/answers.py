"""What people send back by text, key press or link, and the tests that they ask for."""

import re
from collections.abc import Iterable, Set
from typing import Literal

from msgspec import Struct

from app.clock import Moment
from app.incidents import lifecycle, links, outbox, troubles, wording
from app.incidents.home import Contact, Delivery, Home, RefusedError
from app.incidents.incident import Incident

Action = Literal["ack", "hush"]

# Never STOP, CANCEL, END or QUIT: Twilio takes those as opting out of every later text.
WORDS: dict[str, Action] = {
    "ACK": "ack",
    "ACKNOWLEDGE": "ack",
    "OK": "ack",
    "1": "ack",
    "HUSH": "hush",
    "2": "hush",
}
REMEMBERED_REPLIES = 200
HUSHING = "The sirens are hushed as soon as they answer."
"""All that is known as a hush is taken. `wording.hushed` says what came of it."""


class Reply(Struct, frozen=True):
    id: str
    phone: str
    body: str
    sent_at: float | None = None
    """By Twilio's clock; None for a reply that was passed on as it came."""


def act(home: Home, action: Action, who: str, now: Moment, revision: int | None = None) -> str:
    """Take an answer, and say what came of it or why it was refused."""
    try:
        take(home, action, who, now, revision)
    except RefusedError as refusal:
        return str(refusal)
    return HUSHING if action == "hush" else acknowledged(home)


def take(home: Home, action: Action, who: str, now: Moment, revision: int | None = None) -> None:
    """Acknowledge or hush, or raise `RefusedError`. `revision` is the one that the sender saw, if known."""
    check_seen(home, who, now, revision)
    if action == "hush":
        lifecycle.hush(home, who, now)
    else:
        lifecycle.acknowledge(home, who, now)


def check_seen(home: Home, who: str, now: Moment, revision: int | None) -> None:
    """Refuse an answer from someone who has not seen the alarm as it was last raised."""
    if home.incident and revision is not None and revision < home.incident.revision:
        home.record(now, "reply", f"An answer from {who} was to an earlier alarm, and changes nothing.")
        raise RefusedError(wording.outdated(home, home.incident))


def revision_at(incident: Incident | None, steady: float) -> int | None:
    """The latest revision that someone who answered at this time can have seen."""
    return incident.revision - (steady < incident.revised_monotonic) if incident else None


def acknowledged(home: Home) -> str:
    return f"Acknowledged: the calls about {home.name} stop. The sirens stay as they are."


def is_new(home: Home, reply: Reply) -> bool:
    """Whether a contact of this home sent it, about what is happening now, and it is not yet acted on."""
    if reply.id in home.memory.replies or all(c.phone != reply.phone for c in home.contacts.values()):
        return False
    since = home.incident.twilio_opened_at if home.incident else None
    return reply.sent_at is None or (since is not None and reply.sent_at >= since)


def take_reply(
    reply: Reply, alarming: Set[int], has_several_homes: bool, home: Home, now: Moment
) -> Contact | None:
    """Act on a text reply. Gives its sender if it hushed, since their answer must wait for the sirens.

    `alarming` has the ids of the sender's homes with an incident that the reply could be about.
    """
    if not is_new(home, reply):
        return None
    home.memory.replies = [*home.memory.replies[1 - REMEMBERED_REPLIES :], reply.id]
    contact = next(contact for contact in home.contacts.values() if contact.phone == reply.phone)
    # Only the first word counts, and a digit only alone: "do not hush" and "2 still inside" must not hush.
    words = re.findall(r"\w+", reply.body.upper())
    action = WORDS.get(words[0]) if words and (len(words) == 1 or words[0].isalpha()) else None
    meant = _homes_meant(words[1:] if has_several_homes else [], alarming)
    texted = f"{contact.name} texted {reply.body[:160]!r}"
    if troubles.note_opt_out(home, contact, reply.body, now):
        home.record(now, "reply", f"{texted}, which blocks every later text.")
    elif not action or (action == "ack" and not home.incident) or (meant and home.id not in meant):
        home.record(now, "reply", f"{texted}, which changes nothing.")
    elif alarming and not meant:
        home.record(now, "reply", f"{texted}, and was asked for which home.")
        question = f"Which of your homes? For {home.name}, reply {action.upper()} {home.id}."
        outbox.notify_by("sms", home, contact, "answer", question, now)
    else:
        revision = _revision_seen(home, home.incident, contact, reply) if home.incident else None
        answer = act(home, action, f"{contact.name} (by text)", now, revision)
        if answer == HUSHING:
            return contact
        outbox.notify_by("sms", home, contact, "answer", answer, now)
    return None


def _revision_seen(home: Home, incident: Incident, contact: Contact, reply: Reply) -> int | None:
    """A reply cannot be to an alarm that was raised after it was sent, or whose text has yet to leave."""
    if incident.revised_monotonic <= incident.opened_monotonic:
        return incident.revision
    link = links.sign(home, incident, contact)
    if any(
        (d.channel, d.link) == ("sms", link) and d.status in ("pending", "sending")
        for d in home.deliveries.values()
    ):
        return incident.revision - 1
    if reply.sent_at is None or incident.twilio_revised is None:
        return incident.revision
    revision, told_at = incident.twilio_revised
    return revision - (reply.sent_at < told_at)


def _homes_meant(words: list[str], alarming: Set[int]) -> Set[int]:
    """Empty if in doubt: whoever burnt the toast in one home must not silence a fire in another.

    A number names a home only when it is all that follows the first word. In "it is flat 2" it may not.
    """
    if any(character.isdigit() for word in words for character in word):
        return {home_id for home_id in alarming if words == [str(home_id)]}
    return alarming if len(alarming) == 1 else set()


def test(
    home: Home, siren_ids: Iterable[int], contact_ids: Iterable[int], call: bool, now: Moment
) -> list[Delivery]:
    if home.incident:
        raise RefusedError("An incident is open. A test now could be mistaken for it.")
    home.record(now, "test", "An admin started a test.")
    text = wording.test(home)
    sirens = [home.sirens[i] for i in siren_ids if i in home.sirens]
    contacts = [home.contacts[i] for i in contact_ids if i in home.contacts]
    return [
        *(outbox.switch(home, siren, True, "test", text, now) for siren in sirens),
        *(
            outbox.notify_by(channel, home, contact, "test", text, now, rousing=call and channel == "push")
            for contact in contacts
            for channel in contact.channels
        ),
        *(outbox.notify_by("call", home, c, "test", text, now) for c in contacts if call and c.phone),
    ]
