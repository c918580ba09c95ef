"""Words what became of a delivery, and claims no more than is known."""

from app.messages import Message, Text, message


def known_status(status: str, detail: str) -> str:
    """Give `taken` for a delivery that only a go-between confirmed, as its stored detail says.

    >>> known_status("delivered", "The broker took it."), known_status("delivered", "Delivered (HTTP 200).")
    ('taken', 'delivered')
    """
    return "taken" if status == "delivered" and " took it" in detail else status


def as_known(result: Text) -> Text:
    """Reword a delivery's result by its known status. Any other text stands."""
    if not isinstance(result, Message) or result.code != "logbook-result":
        return result
    status, detail = str(result.params["status"]), str(result.params["detail"])
    return message(result.code, status=known_status(status, detail), detail=detail)
