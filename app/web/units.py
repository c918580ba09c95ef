"""Writes units with their proper signs on a page. The catalogue spells them in GSM-7, for texts."""

import re

from app.messages import Message, Text, render

MEASURING = ("pm25-", "temperature-", "cable_temperature-")
"""The codes that hold such units. They hold no names, which must stay as they were typed."""


def symbols(words: str) -> str:
    """Put in the signs.

    >>> symbols("60 C, 900 ug/m3 and CO")
    '60 °C, 900 µg/m³ and CO'
    """
    return re.sub(r"(?a)(?<!°)\bC\b(?!')", "°C", words).replace("ug/m3", "µg/m³")


def typeset(text: Text, language: str) -> str:
    """Put a message into words for a page."""
    return render(_with_symbols(text, language), language)


def _with_symbols(text: Text, language: str) -> Text:
    if isinstance(text, str):
        return text
    if text.code.startswith(MEASURING):
        return symbols(render(text, language))
    params = dict(text.params)
    for name, value in text.params.items():
        if isinstance(value, list):
            params[name] = [_with_symbols(each, language) for each in value]
        elif isinstance(value, Message):
            params[name] = _with_symbols(value, language)
    return Message(text.code, params)
