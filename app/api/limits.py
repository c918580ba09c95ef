"""What a client may ask of the server. `docs/reference/api.md` gives the reasons."""

import sys

HEAD_BYTES, HEADERS = 16 * 1024, 100
"""For the request line and the headers together."""
FORM_BYTES = 8 * 1024
TWILIO_FORM_BYTES = 32 * 1024
"""A text of 1,600 characters fits in any script, once it is percent-encoded."""
CHUNKED_BYTES, ANONYMOUS_CHUNKED_BYTES = 32 * 2**20, 64 * 1024
"""With the chunks' sizes and trailers, which the routes' own limits do not count."""

HEAD_S, BODY_S, ANONYMOUS_BODY_S, IDLE_S, UNREAD_ANSWER_S = 10, 60, 10, 5, 30

ANONYMOUS_CONNECTIONS = 2048
ANONYMOUS_TURN_S = 0.002
ANONYMOUS_BUFFER_BYTES = 8 * 2**20
UNREAD_ANSWER_BYTES = 256 * 1024
"""About what an answer holds in memory while its client does not read."""


def most_connections() -> int:
    """Allow a third of the open files: each may read a static file, and sirens and storage need the rest."""
    if sys.platform == "win32":
        return ANONYMOUS_CONNECTIONS
    import resource

    return resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 3
