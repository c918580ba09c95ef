"""The server leaves its address in the data folder, so that `setup` and `doctor` find it on any port."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

FILE = "server-url"


def leave(data_dir: Path, url: str) -> None:
    with suppress(OSError):  # A full disk must not keep the alarm from starting.
        (data_dir / FILE).write_text(url + "\n")


def last_known(data_dir: Path) -> str | None:
    """Return where the server listened when it last started. It may have stopped since."""
    try:
        return (data_dir / FILE).read_text().strip() or None
    except FileNotFoundError:
        return None


def from_here(url: str) -> str:
    """
    >>> from_here("http://0.0.0.0:8000/")
    'http://127.0.0.1:8000'
    """
    return url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:").rstrip("/")


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost")
