"""Writes logbooks as CSV, for the server and for `hearthwatch report`."""

import csv
import io
import re
from collections.abc import Iterable

CSV_COLUMNS = ("home", "at", "kind", "what", "result", "ended_at", "incident_id")

TextRow = dict[str, str | None]


def as_csv(rows: Iterable[TextRow]) -> str:
    """Write rows as CSV. A cell that a spreadsheet would take for a formula gets an apostrophe first."""
    content = io.StringIO()
    writer = csv.writer(content, quoting=csv.QUOTE_ALL)  # Some spreadsheets also split at a bare semicolon.
    writer.writerow(CSV_COLUMNS)
    for row in rows:
        writer.writerow(re.sub(r"^(?=\s*[=+\-@＝＋－＠])", "'", row[name] or "") for name in CSV_COLUMNS)  # noqa: RUF001
    return content.getvalue()
