"""Words a text for SMS. One that is longer than a segment comes in parts, later and less surely."""

from app.messages import ENGLISH, Text, message, render

GSM7 = frozenset(
    "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?¡"
    "ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
GSM7_DOUBLE = frozenset("[]{}\\^~|€")
SEGMENT = 160

# Phones type curly quotes and dashes into names, and one of them halves the room in a segment.
_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014`", "''\"\"--'")


def fits(text: str) -> bool:
    return set(text) <= GSM7 | GSM7_DOUBLE and len(text) + sum(c in GSM7_DOUBLE for c in text) <= SEGMENT


def compose(
    text: Text, answerable: bool, link: str | None, language: str = ENGLISH, can_hush: bool = True
) -> str:
    """Word a text with every way to answer it. They are worth a second segment, so nothing is cut."""
    code = "text-answerable" if can_hush else "text-answerable-no-hush"
    body = render(message(code, text=text) if answerable else text, language)
    if set(plain := body.translate(_PLAIN)) <= GSM7 | GSM7_DOUBLE:
        body = plain
    return f"{body} {link}" if link else body
