"""Turns the common value templates of Home Assistant's discovery into mappings. No template is run."""

import re
from typing import Any

LONGEST = 500
_STEP = re.compile(r"""\.get\(['"]([^'"]+)['"]\)|\.(\w+)|\[['"]([^'"]+)['"]\]|\[(\d+)\]""")
_VALUE = re.compile(rf"value_json((?:{_STEP.pattern})*)|value")
_FILTER = re.compile(r"\| ?(?:float|int|round|is_defined|default|trim|string|lower|upper)\b(?:\([^()]*\))?")
_SCALE = re.compile(r"(.*?)([*/]) ?(\d+(?:\.\d+)?)")
_WORD = r"""(?:'[^']*'|"[^"]*"|[\w.]+)"""
_CHOICES = (
    re.compile(rf"\{{\{{ ?(?P<then>{_WORD}) if (?P<test>.+) else (?P<other>{_WORD}) ?\}}\}}"),
    re.compile(
        r"\{%-? ?if (?P<test>[^{}]+?) ?-?%\}(?P<then>[^{}]*)"
        r"\{%-? ?else ?-?%\}(?P<other>[^{}]*)\{%-? ?endif ?-?%\}"
    ),
)
_COMPARISON = re.compile(rf"(.+?) ?(==|!=| in) ?({_WORD}|[\[(] ?{_WORD}(?: ?, ?{_WORD})* ?[\])])")


def figure(template: str) -> dict[str, Any] | None:
    """Give the mapping of a sensor, or None if its template does more than pick a value and scale it.

    >>> figure("{{ (value_json['BME280'].temp | float / 10) | round(1) }}"), figure("{{ value + 3 }}")
    ({'path': 'BME280.temp', 'scale': 0.1}, None)
    """
    whole = re.fullmatch(r"\{\{(.*)\}\}", _tidy(template))
    return _expression(whole[1]) if whole else None


def yes_or_no(template: str, on: object, off: object) -> dict[str, Any] | None:
    """Give the mapping of a binary sensor, whose template comes to `on` or `off`.

    >>> yes_or_no("{{ 'ON' if value_json.state == 'fire' else 'OFF' }}", "ON", "OFF")
    {'path': 'state', 'yes': ['fire'], 'no': ['*']}
    """
    choice = next(filter(None, (each.fullmatch(_tidy(template)) for each in _CHOICES)), None)
    if choice is None:
        own = figure(template)
        return own | {"yes": [on], "no": [off]} if own and "scale" not in own else None
    results = [_unquoted(choice[branch]).lower() for branch in ("then", "other")]
    wanted = [str(on).lower(), str(off).lower()]
    compared = _COMPARISON.fullmatch(choice["test"])
    own = _expression(compared[1] if compared else choice["test"])
    if own is None or "scale" in own or sorted(results) != sorted(wanted):
        return None
    means_yes = (results == wanted) != bool(compared and compared[2] == "!=")
    if not compared:
        return own | {"yes": [means_yes, int(means_yes)], "no": [not means_yes, int(not means_yes)]}
    words = [_unquoted(word) for word in re.findall(_WORD, compared[3])]
    if not means_yes:
        return own | {"yes": ["*"], "no": words}
    return own | {"yes": words, "no": ["*"]}


def _expression(text: str) -> dict[str, Any] | None:
    text, scale = _unwrapped(_FILTER.sub("", text)), {}
    if (scaled := _SCALE.fullmatch(text)) and (factor := float(scaled[3])):
        text, scale = _unwrapped(scaled[1]), {"scale": factor if scaled[2] == "*" else 1 / factor}
    value = _VALUE.fullmatch(text)
    return {"path": ".".join(map("".join, _STEP.findall(value[1] or ""))), **scale} if value else None


def _unwrapped(text: str) -> str:
    while inner := re.fullmatch(r"\((.*)\)", text := text.strip()):
        text = inner[1]
    return text


def _unquoted(word: str) -> str:
    return word.strip().strip("'\"")


def _tidy(template: str) -> str:
    return " ".join(template.split()) if len(template) <= LONGEST else ""
