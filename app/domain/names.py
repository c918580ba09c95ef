"""Tells when two names are the same, and when one may be a slip for the other."""

import re
import unicodedata

REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
"""How a set-up file names the environment variable that holds a secret."""
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "æ": "ae", "œ": "oe"})
_STROKES = str.maketrans("øłđı", "oldi")


def identity(name: str) -> str:
    """Give what is left of a name without its case, extra spaces and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def spellings(name: str) -> set[str]:
    """Give a name without accents, spaces and hyphens. Names that share a spelling look alike.

    >>> sorted(spellings("Haus Müller")), spellings("Flat 1-2") & spellings("Flat 12")
    (['hausmueller', 'hausmuller'], set())
    """
    plain = re.sub(r"(?<!\d)[-\s.,'\u2019]+|[-\s.,'\u2019]+(?!\d)", "", identity(name))
    forms = plain.translate(_STROKES), plain.translate(_SPELT_OUT)
    return {re.sub("[\u0300-\u036f\u200b-\u200f]", "", unicodedata.normalize("NFD", form)) for form in forms}
