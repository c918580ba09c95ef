"""Tables of text, for the terminal and for Markdown."""

from collections.abc import Sequence
from typing import NamedTuple

from rich import box
from rich.table import Table
from rich.text import Text


class Sheet(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def __rich__(self) -> Table:
        table = Table(
            title=Text(self.title, "bold"),
            caption=Text(f"{self.note}\n") if self.note else None,
            title_justify="left",
            caption_justify="left",
            box=box.SIMPLE_HEAD,
            collapse_padding=True,
            pad_edge=False,
            show_edge=False,
            min_width=78,
        )
        for number, heading in enumerate(self.headings):
            # A heading wraps before a figure does.
            width = max(map(len, [*heading.split(), *(row[number] for row in self.rows)]), default=0)
            table.add_column(heading, justify="right" if number else "left", overflow="fold", max_width=width)
        for row in self.rows:
            table.add_row(*map(Text, row))
        return table

    def markdown(self) -> str:
        lines = [f"| {' | '.join(row)} |" for row in (self.headings, *self.rows)]
        lines.insert(1, "|---" * len(self.headings) + "|")
        return "\n\n".join(filter(None, (f"## {self.title}", "\n".join(lines), self.note)))


def figure(value: float | None, digits: int = 1) -> str:
    return "-" if value is None else f"{value:.{digits}f}"
