"""How the demo looks in a terminal."""

from collections.abc import Sequence

from rich.console import Console, Group
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from ml.datasets.recording import Row

BARS = "▁▂▃▄▅▆▇█"
CHART_WIDTH = 48
WIDTH = 80
STYLES = {"clear": "green", "warning": "yellow", "alarm": "bold red"}
# Label, unit, and the rise that fills the chart. One scale for all recordings lets them be compared.
GAUGES = {
    "pm25": ("Particles", "µg/m³", 1000.0),
    "co": ("CO", "ppm", 10.0),
    "temperature": ("Temperature", "°C", 5.0),
    "humidity": ("Humidity", "%", 10.0),
}


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


class Stage:
    """Prints the demo. What the server says is never taken for markup."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self._acts = 0

    def act(self, title: str) -> None:
        self._acts += 1
        self.console.print(Text.assemble((f"\n{self._acts}. ", "bold cyan"), (title, "bold")))

    def say(self, *parts: str | tuple[str, str]) -> None:
        self.console.print(Padding(Text.assemble(*parts), (0, 0, 0, 3), expand=False), width=self._width)

    def done(self, words: str) -> None:
        self._item(Text("✓", "green"), words)

    def link(self, url: str) -> None:
        """On one line whatever the width, so that it can be clicked or copied."""
        self.console.print(Text.assemble("\n   ", (url, "bold underline"), "\n"), soft_wrap=True)

    def change(self, seconds: float, state: str, reason: str) -> None:
        self._item(Text.assemble((f"{clock(seconds):>5} ", "dim"), (f"{state:7}", STYLES[state])), reason)

    def card(self, title: str, words: str, colour: str) -> None:
        panel = Panel(Text(words), title=Text(title), title_align="left", border_style=colour)
        self.console.print(Padding(panel, (0, 0, 0, 3)), width=self._width)

    def gauges(self, rows: Sequence[Row], shown: int, state: str, fire_probability: float) -> Padding:
        """The first `shown` rows of a recording as charts, over the server's latest answer."""
        table = Table.grid(padding=(0, 1))
        table.add_column(style="dim", width=11)
        table.add_column(justify="right", width=6)
        table.add_column(style="dim", width=5)
        table.add_column(style=STYLES[state], no_wrap=True, overflow="crop")
        for sensor, (label, unit, span) in GAUGES.items():
            values = [value for _, row in rows[:shown] if (value := row.get(sensor)) is not None]
            if values:
                table.add_row(label, f"{values[-1]:z.1f}", unit, _chart(values, len(rows), span))
        status = Text.assemble(
            (f" {state.upper()} ", f"reverse {STYLES[state]}"),
            f"  {clock(rows[shown - 1][0])} into the recording, P(fire) {fire_probability:.2f}",
        )
        return Padding(Group(table, status), (1, 0, 1, 3), expand=False)

    @property
    def _width(self) -> int:
        return min(WIDTH, self.console.width)

    def _item(self, mark: Text, words: str) -> None:
        line = Table.grid(padding=(0, 1))
        line.add_column(width=len(mark))
        line.add_row(mark, Text(words))
        self.console.print(Padding(line, (0, 0, 0, 3), expand=False), width=self._width)


def _chart(values: Sequence[float], total: int, span: float) -> str:
    step = -(-total // CHART_WIDTH)
    rises = (max(values[start : start + step]) - values[0] for start in range(0, len(values), step))
    return "".join(BARS[round(min(max(rise / span, 0), 1) * (len(BARS) - 1))] for rise in rises)
