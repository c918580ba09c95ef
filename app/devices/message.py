"""A message as this replica received it."""

import zlib

from msgspec import Struct

from app.ingest.heard import Heard, is_first


class MqttMessage(Struct, frozen=True, gc=False):
    topic: str
    payload: bytes
    retained: bool
    """The broker replayed it on a subscription, so its age is unknown."""
    replica: int | None
    """None on SQLite, where there is no other replica to have had it first."""
    since: float
    """When this replica's unbroken listening began, in monotonic time."""
    at: float

    @property
    def digest(self) -> int:
        return zlib.crc32(self.payload, zlib.crc32(self.topic.encode()))

    def is_first(self, recent: list[Heard]) -> bool:
        return self.replica is None or is_first(recent, self.digest, self.replica, self.since, self.at)
