"""Reads and writes the set-up as YAML, and knows the line of every key."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import yaml

MAX_BYTES, MAX_VALUES, MAX_DEPTH = 4 * 2**20, 300_000, 20
HEADING = """\
# Hearthwatch's set-up. Change it, then run: hearthwatch apply FILE --dry-run
# ${NAME} is a secret, read from that environment variable. If that is not set, the stored one stays.
"""
_LINE_BREAK = re.compile(r"\r\n|[\r\n\x85\u2028\u2029]")
_NUMBER_SIGN = re.compile(r"[ \t]+#[0-9]")
_JSON_SCALAR = re.compile(r"true|false|-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?")


class UnreadableError(Exception):
    """The reading cannot go on. Its arguments are the line and the cause."""


@dataclass
class Value:
    line: int
    content: "str | float | list[Value] | dict[str, Value] | None"
    size: int = 1
    """In values, with aliases written out. A long text counts as several."""
    depth: int = 0

    def plain(self) -> Any:
        if isinstance(self.content, dict):
            return {key: value.plain() for key, value in self.content.items()}
        return [value.plain() for value in self.content] if isinstance(self.content, list) else self.content

    def line_of(self, path: Sequence[str | int]) -> int:
        """Give the line of the value at `path`, or of the nearest one around it."""
        inner: Any = self.content
        try:
            return int(inner[path[0]].line_of(path[1:]))
        except (LookupError, TypeError, AttributeError):
            return self.line


@dataclass
class Reader:
    """Builds values from the parser's events. YAML's guesses would turn 012 into 10 and 12:30 into 750."""

    faults: list[tuple[int, str]] = field(default_factory=list)
    _anchors: dict[str, Value] = field(default_factory=dict)
    _lines: list[str] = field(default_factory=list)

    def read(self, content: bytes) -> Value:
        if len(content) > MAX_BYTES:
            raise UnreadableError(1, f"the file is larger than {MAX_BYTES // 2**20} MB")
        self._lines = _LINE_BREAK.split(content.decode(json.detect_encoding(content), "replace"))
        events = yaml.parse(content, yaml.CSafeLoader)
        try:
            found = [self._value(e, events, 0) for e in events if isinstance(e, yaml.NodeEvent)]
        except yaml.MarkedYAMLError as error:  # Its own text would quote the line, which may hold a secret.
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            began = error.context_mark and f" {error.context} from line {error.context_mark.line + 1}"
            raise UnreadableError(line, f"this is not YAML: {error.problem}{began or ''}") from None
        except yaml.reader.ReaderError as error:
            line = content[: error.position].count(b"\n") + 1
            raise UnreadableError(line, f"{error.reason}. Save the file as UTF-8 text") from None
        if len(found) > 1:
            raise UnreadableError(found[1].line, "a second document begins. Put every home in one list")
        return found[0] if found else Value(1, None)

    def _value(self, event: Any, events: Iterator[Any], depth: int) -> Value:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise UnreadableError(line, "no such anchor is above. Quote a text that begins with *")
            return self._anchors[event.anchor]
        if event.tag:
            self.faults.append((line, "tags are not used here. Quote a text that begins with !"))
        if isinstance(event, yaml.ScalarEvent):
            value = Value(line, event.value if event.style else _scalar(event.value))
            value.size += len(event.value) // 25
            end: Any = event.end_mark
            if not event.style and _NUMBER_SIGN.match(
                "".join(self._lines[end.line : end.line + 1]), end.column
            ):
                text = "from the # on, this would be a comment. Quote the whole value"
                self.faults.append((end.line + 1, text))
        else:
            value, inner = Value(line, None), []
            while depth <= MAX_DEPTH and not isinstance(first := next(events), yaml.CollectionEndEvent):
                inner.append(last := self._value(first, events, depth + 1))
                value.size, value.depth = value.size + last.size, max(value.depth, last.depth + 1)
                if value.size > MAX_VALUES:
                    raise UnreadableError(
                        line, f"with aliases written out, it has over {MAX_VALUES:,} values"
                    )
            if depth + value.depth > MAX_DEPTH:
                raise UnreadableError(line, f"it is nested more than {MAX_DEPTH} deep")
            value.content = inner if isinstance(event, yaml.SequenceStartEvent) else self._mapping(inner)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _mapping(self, inner: list[Value]) -> dict[str, Value]:
        own: dict[str, Value] = {}
        for key, value in zip(inner[::2], inner[1::2], strict=True):
            if isinstance(key.content, list | dict):
                self.faults.append((key.line, "a key must be a word"))
            elif (name := str(key.content)) in own:
                self.faults.append((key.line, f"`{name}` is given twice, first on line {own[name].line}"))
            else:
                own[name] = Value(key.line, value.content)
        if merge := own.pop("<<", None):
            for source in merge.content if isinstance(merge.content, list) else [merge]:
                if isinstance(source.content, dict):
                    own = source.content | own
                else:
                    self.faults.append((merge.line, "`<<` takes the alias of a mapping"))
        return own


def _scalar(text: str) -> str | float | None:
    """Read a number or a yes or no only if it can be written back letter for letter."""
    if text in ("", "~", "null"):
        return None
    if _JSON_SCALAR.fullmatch(text) and json.dumps(value := json.loads(text)) == text:
        return value  # type: ignore[no-any-return]
    return text


def write(set_up: dict[str, Any]) -> str:
    """Write YAML without anchors, so that any home can be deleted from it."""
    homes = json.loads(json.dumps(set_up["homes"]), parse_float=_whole_if_it_is)
    text = yaml.dump(
        {"homes": homes}, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=999
    )
    return HEADING + text.replace("\n- name:", "\n\n- name:").replace("homes:\n\n", "homes:\n", 1)


def _whole_if_it_is(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number
