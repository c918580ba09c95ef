"""Words the trouble notices of several homes as one message."""

from app.messages import Message, Text, message, render, sentences

LONGEST = 900
"""Characters. Twilio takes 1,600, and Pushover 1,024."""
LONGEST_NAMES = 600


def of(notices: list[tuple[str, Text]], language: str) -> Text:
    """Merge notices, each given with its home's name. What several homes have in common is said once."""
    alike: dict[str, tuple[Text, dict[str, None]]] = {}
    for name, notice in notices:
        alike.setdefault(render(_at(notice, [])), (notice, {}))[1][name] = None
    whole = sentences(*(_at(notice, [*names]) for notice, names in alike.values()))
    if len(render(whole, language)) <= LONGEST:
        return whole

    troubled = {name: notice for name, notice in notices if not _is_recovery(notice)}
    mended = {name: notice for name, notice in notices if name not in troubled}
    lists = [
        message(
            code, count=len(homes), homes=_shortened([*homes], LONGEST_NAMES * len(homes) // len(notices))
        )
        for code, homes in (("notice-many-troubles", troubled), ("notice-many-recoveries", mended))
        if homes
    ]
    example = message("notice-example", notice=next(iter((troubled or mended).values())))
    return message("notice-full", notice=sentences(*lists, example))


def _at(text: Text, homes: list[Text]) -> Text:
    """Reword a notice as one about these homes."""
    if isinstance(text, str):
        return text
    inner = {name: _at(value, homes) for name, value in text.params.items() if isinstance(value, Message)}
    return Message(text.code, text.params | inner | ({"home": homes} if "home" in text.params else {}))


def _is_recovery(text: object) -> bool:
    """Whether a notice is known to hold nothing but good news."""
    if not isinstance(text, Message) or text.code not in ("notice", "notice-continued"):
        return isinstance(text, Message) and text.code == "news-recovery"
    return all(_is_recovery(part) for name, part in text.params.items() if name != "home")


def _shortened(names: list[str], room: int) -> list[Text]:
    shown: list[Text] = []
    for name in names:
        if (room := room - len(name) - 2) < 0 and shown:
            return [*shown, message("list-more", count=len(names) - len(shown))]
        shown.append(name)
    return shown
