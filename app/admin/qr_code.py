"""Draws a home's sign-in code in the terminal, for a phone to scan."""

import io
import sys
from collections.abc import Iterator

from yarl import URL

from app.channels import lan

WHITE_ON_BLACK = "\x1b[97;40m{}\x1b[0m"
"""On a light terminal the picture would be a negative, which not every camera reads."""


def lines(url: str, code: str) -> Iterator[str]:
    """Draw the QR code. It never holds a loopback address, which on a phone is the phone itself."""
    from app.web.invite import qr_code

    if not sys.stdout.encoding.lower().startswith("utf"):
        return  # Failing to print the blocks would lose the code, which is shown only once.
    address = lan.for_phones(url) or lan.for_phones(str(URL(url).with_host("0.0.0.0")))
    picture = io.StringIO()
    qr_code(address, code).terminal(picture, compact=True)
    yield from map(WHITE_ON_BLACK.format, picture.getvalue().splitlines())
    if address:
        yield f"Scan this with a phone to sign in at {address}/."
    else:
        yield "This QR code holds only the code, since this machine's address on your network is not known."
