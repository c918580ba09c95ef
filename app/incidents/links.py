"""Short signed tokens that let one contact act on one incident.

A link ends in the revision of the incident that its message described.
"""

import base64
import hmac
import re

from app.channels.phone import SmsChannel
from app.channels.registry import ChannelType, escalating_channels, written_channels
from app.domain.delivery import Contact
from app.incidents.home import Home
from app.incidents.incident import Incident

_LINK = re.compile(r"(?P<home>[0-9]{1,9})-[a-z2-7]{16}(?P<revision>[0-9]{0,9})")


def sign(home: Home, incident: Incident, contact: Contact, channel: ChannelType = SmsChannel) -> str:
    """Make a link, tied to its address so that correcting a wrong one ends the stranger's link."""
    return _sign(home, incident, contact, channel, incident.revision)


def home_of(link: str) -> int | None:
    parts = _LINK.fullmatch(link)
    return int(parts["home"]) if parts else None


def revision_of(link: str) -> int:
    parts = _LINK.fullmatch(link)
    return int(parts["revision"] or 0) if parts else 0


def holder(home: Home, link: str) -> Contact | None:
    """Who was given this link, at any revision of the incident that is open now."""
    if home.incident:
        for contact in home.contacts.values():
            for channel in written_channels(contact) + escalating_channels(contact):
                signed = _sign(home, home.incident, contact, channel, revision_of(link))
                if hmac.compare_digest(signed.encode(), link.encode()):
                    return contact
    return None


def _sign(home: Home, incident: Incident, contact: Contact, channel: ChannelType, revision: int) -> str:
    # The revision is not signed: it guards against mistakes, and any link shows the latest one.
    digest = hmac.digest(
        incident.secret.encode(), f"{contact.id} {channel.address(contact)}".encode(), "sha256"
    )
    return f"{home.id}-{base64.b32encode(digest[:10]).decode().lower()}{revision or ''}"
