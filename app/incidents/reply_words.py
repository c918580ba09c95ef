"""Reads what a text reply asks for, in any language of the catalogue."""

import re
import unicodedata
from functools import cache
from typing import Literal

from app.messages import LANGUAGES, message, render

Action = Literal["ack", "hush"]

KEYS: dict[str, Action] = {"1": "ack", "2": "hush"}


def read(body: str) -> tuple[Action | None, list[str]]:
    """Give the action that a reply asks for, and the words that follow it.

    Only the first word counts, and a digit only alone: "do not hush" and "2 still inside" must not hush.

    >>> read("Húsh \N{FULLWIDTH DIGIT THREE}!"), read("2 still inside")[0]
    (('hush', ['3']), None)
    """
    first, *rest = split(body) or [""]
    if first in KEYS and not rest:
        return KEYS[first], rest
    return next((action for action, pattern in patterns().items() if pattern.fullmatch(first)), None), rest


@cache
def patterns() -> dict[Action, re.Pattern[str]]:
    """Match each action's words. Chinese has no spaces, so several may run together, but with no others."""
    found = {}
    for action in KEYS.values():
        listed = " ".join(render(message(f"reply-words-{action}"), language) for language in LANGUAGES)
        found[action] = re.compile(f"(?:{'|'.join(set(split(listed)))}){{1,4}}")
    return found


def split(text: str) -> list[str]:
    """Split into words and numbers, without case, accents or full-width forms."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"\d+|[^\W\d]+", plain.casefold())
