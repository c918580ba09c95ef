"""What is remembered of MQTT messages, so that every replica can tell a new one from a repeat."""

from msgspec import Struct

LONGEST_LAG_S = 30.0
"""The broker drops a replica that falls further behind than this."""
MOST_REMEMBERED = 200


class Heard(Struct, array_like=True):
    digest: int
    at: float
    replicas: list[int]


class Said(Struct, array_like=True):
    """A detector's last yes or no that counted."""

    yes: bool
    at: float


class Hearing(Struct, array_like=True):
    """Part of a node's state. Add fields only at the end, with defaults. Times are steady."""

    recent: list[Heard] = []
    said: dict[str, Said] = {}
    retained: dict[str, int] = {}
    """The digest of what the broker was last seen to hold on each topic."""
    values: dict[str, float | None] = {}
    arrivals: dict[str, tuple[float, float]] = {}
    """When each sensor last reported, and how long that was after the time before."""
    testing: bool = False
    gone: bool = False
    bridge_started_at: float | None = None


def is_first(recent: list[Heard], digest: int, replica: int, since: float, at: float) -> bool:
    """Note that a replica, listening `since`, got a message `at` some time. True unless another had it.

    Messages carry no id, and the same one may really be sent twice. But each replica gets every one, so
    a replica's second copy can only be the second message.

    >>> recent = []
    >>> [is_first(recent, 7, replica, 0, 1) for replica in (1, 2, 2, 1, 1)]
    [True, False, True, False, True]
    """
    recent[:] = [heard for heard in recent[-MOST_REMEMBERED:] if at - heard.at < LONGEST_LAG_S]
    for heard in recent:
        if heard.digest == digest and replica not in heard.replicas and heard.at >= since:
            heard.replicas.append(replica)
            return False
    recent.append(Heard(digest, at, [replica]))
    return True
