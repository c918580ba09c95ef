"""Tests of a home's sirens and contacts."""

from collections.abc import Iterable

from app.channels.registry import CHANNELS
from app.clock import Moment
from app.domain.delivery import Delivery
from app.incidents import outbox
from app.incidents.home import Home, RefusedError
from app.messages import Text, message


def test(
    home: Home, siren_ids: Iterable[int], contact_ids: Iterable[int], call: bool, now: Moment, who: Text
) -> list[Delivery]:
    if home.incident:
        raise RefusedError(message("refused-test"))
    home.record(now, "test", message("event-test", who=who))
    text = message("test-notice", home=home.name)
    sirens = [home.sirens[i] for i in siren_ids if i in home.sirens]
    contacts = [home.contacts[i] for i in contact_ids if i in home.contacts]
    return [
        *(outbox.switch(home, siren, True, "test", text, now) for siren in sirens),
        *(
            outbox.notify_by(channel, home, contact, "test", text, now, None, call and channel.escalates)
            for contact in contacts
            for channel in CHANNELS.values()
            if channel.address(contact) and (channel.written or (call and channel.escalates))
        ),
    ]
