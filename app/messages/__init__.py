"""Every sentence that a household sees or hears, by code and language.

A language is one Fluent file in this folder, named for its tag. What it lacks is said in English.
"""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from fluent.syntax import ast, parse
from msgspec import Struct

if TYPE_CHECKING:
    from fluent.runtime import FluentBundle

ENGLISH = "en"
_FOLDER = Path(__file__).parent
LANGUAGES = sorted(file.stem for file in _FOLDER.glob("*.ftl"))


class Message(Struct, frozen=True, omit_defaults=True):
    """A code of the catalogue and its parameters. It is put into words only where it is shown or sent."""

    code: str
    params: "dict[str, Message | str | int | float | list[Message | str]]" = {}


Text = Message | str
"""A plain string stands as it is: a name, a device's own words, or a sentence that was stored as such."""


def message(code: str, /, **params: Text | float | list[Text]) -> Message:
    """Make a message. A list is worded as "A, B and C", and a float is shown as it is, so round it."""
    return Message(code, params)


def known_language(tag: str) -> str | None:
    """Find the catalogue's language for a tag, whatever its case and region.

    >>> known_language("EN_gb"), known_language("tlh")
    ('en', None)
    """
    wanted = f"{tag.strip().lower().replace('_', '-')}-"
    return max((each for each in LANGUAGES if wanted.startswith(f"{each.lower()}-")), key=len, default=None)


def sentences(*parts: Text) -> Text:
    """Put several sentences one after another."""
    return parts[0] if len(parts) == 1 else message("sentences", parts=list(parts))


def render(text: Text, language: str = ENGLISH) -> str:
    """Put a message into words.

    >>> render(message("list", first=["A", "B"], last="C"))
    'A and B and C'
    """
    if isinstance(text, str):
        return text
    if not text.params:
        return _format(text.code, language)
    if text.code == "sentences" and isinstance(parts := text.params["parts"], list):
        return _format("sentence-separator", language).join(render(part, language) for part in parts)
    return _format(text.code, language, *[(name, _argument(v, language)) for name, v in text.params.items()])


def voice(language: str) -> dict[str, str]:
    """Give the attributes with which Twilio's `<Say>` speaks a language.

    >>> voice("de")
    {'language': 'de-DE', 'voice': 'Polly.Marlene'}
    """
    return {name: value for name in ("language", "voice") if (value := _format(f"call-{name}", language))}


def _argument(value: Text | float | list[Text], language: str) -> str | int:
    if isinstance(value, Message):
        return render(value, language)
    if isinstance(value, list):
        *first, last = [render(item, language) for item in value] or [""]
        comma = _format("list-separator", language)
        return _format("list", language, ("first", comma.join(first)), ("last", last)) if first else last
    return str(value) if isinstance(value, float) else value


@lru_cache(2048)
def _format(code: str, language: str, *arguments: tuple[str, str | int]) -> str:
    """A code that the catalogue lacks is shown as it is, since an alarm must go out whatever is wrong."""
    language = language if code in _entries(language) else ENGLISH
    match _parse(code, language):
        case ast.Message(value=ast.Pattern(elements=[ast.TextElement(value=text)])):
            return text  # Which spares loading the language's rules for plurals and numbers, of 1 to 2 MB.
        case ast.Message(value=ast.Pattern()):
            bundle = _bundle(code, language)
            if pattern := bundle.get_message(code).value:
                return str(bundle.format_pattern(pattern, dict(arguments))[0])
    return code


@cache
def _entries(language: str) -> dict[str, str]:
    """Give the source of each entry. One is parsed on first use, since all would take 7 MB."""
    source = (_FOLDER / f"{language}.ftl").read_text("utf-8") if language in LANGUAGES else ""
    return {entry.partition("=")[0].strip(): entry for entry in re.split(r"\n(?=[a-zA-Z-])", source)}


@lru_cache(2048)
def _parse(code: str, language: str) -> ast.EntryType | None:
    return next(iter(parse(_entries(language).get(code, ""), with_spans=False).body), None)


@lru_cache(2048)
def _bundle(code: str, language: str) -> "FluentBundle":
    """Make a bundle of one message and the entries that it refers to."""
    from fluent.runtime import FluentBundle

    entries, wanted = _entries(language), [code]
    for name in wanted:
        wanted += (entries.keys() & re.findall(r"[\w-]+", entries[name])).difference(wanted)
    # Isolating marks would turn every text into UCS-2.
    bundle = FluentBundle(
        [language], {"CAPITAL": lambda text: text[:1].upper() + text[1:]}, use_isolating=False
    )
    bundle.add_resource(ast.Resource([entry for name in wanted if (entry := _parse(name, language))]))
    return bundle
