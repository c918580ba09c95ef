"""Keeps a message from offering a hush that would be refused."""

from msgspec.structs import replace

from app.domain.delivery import Delivery
from app.messages import Message


def without_futile_hush(delivery: Delivery) -> Delivery:
    """Give the delivery as it is to be worded: an alarm past a fixed limit can only be acknowledged."""
    over_limit = isinstance(delivery.text, Message) and delivery.text.params.get("over_limit")
    return replace(delivery, can_hush=False) if over_limit else delivery
