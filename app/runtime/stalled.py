"""Collects what the parts beside the commit loop say is wrong with them."""

from collections.abc import Iterator
from typing import Literal

Name = Literal["broker", "home_assistant", "copy"]

_SENTENCES: dict[Name, str] = {
    "broker": "The MQTT broker is not connected. The log says why.",
    "home_assistant": "Home Assistant is not connected. The log says why.",
    "copy": "The last-known copy cannot be written. The log says why.",
}


class StalledParts:
    """Iterates over a sentence for each part that is not working. None of them names a secret."""

    def __init__(self) -> None:
        self._causes: dict[Name, str | None] = {}

    def __iter__(self) -> Iterator[str]:
        return (sentence for part, sentence in _SENTENCES.items() if self.cause(part))

    def cause(self, part: Name) -> str | None:
        return self._causes.get(part)

    def report(self, part: Name, cause: str | None) -> None:
        """Record why a part is not working, or None once it works."""
        self._causes[part] = cause
