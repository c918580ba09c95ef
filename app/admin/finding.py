"""One line of the doctor's report."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "warn", "FAIL"]
    subject: str
    text: str
    """Unless all is well, it ends with what to do. It never holds a secret."""
    details: tuple[str, ...] = ()
    """Further lines, shown under it."""
    home_id: int | None = None
