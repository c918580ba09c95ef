"""Reads a node's token from HTTP Basic authentication, which is all that some firmware can send."""

import binascii


def basic_password(encoded: bytes) -> bytes:
    """Give the password, whatever the user's name. Empty if it is malformed.

    >>> basic_password(b"YW55OnRva2Vu"), basic_password(b"Y")
    (b'token', b'')
    """
    try:
        return binascii.a2b_base64(encoded).partition(b":")[2].strip()
    except binascii.Error:
        return b""
