"""Short signed tokens that let one contact act on one incident."""

import base64
import hmac

from app.incidents.home import Channel, Contact, Home
from app.incidents.incident import Incident


def sign(home: Home, incident: Incident, contact: Contact, channel: Channel = "sms") -> str:
    """Tied to the address that it is sent to, so that mending a wrong one ends the stranger's link."""
    digest = hmac.digest(
        incident.secret.encode(), f"{contact.id} {contact.address(channel)}".encode(), "sha256"
    )
    return f"{home.id}-{base64.b32encode(digest[:10]).decode().lower()}"


def home_of(link: str) -> int | None:
    number = link.partition("-")[0]
    return int(number) if number.isascii() and number.isdigit() and len(number) < 10 else None


def holder(home: Home, link: str) -> Contact | None:
    """Who was given this link for the incident that is open now."""
    if home.incident:
        for contact in home.contacts.values():
            for channel in contact.channels:
                if hmac.compare_digest(sign(home, home.incident, contact, channel).encode(), link.encode()):
                    return contact
    return None
