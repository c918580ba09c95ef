"""`hearthwatch serve`."""

import gc
import logging
import os
import signal
import sys
from contextlib import suppress
from typing import Annotated

import typer

from app.admin.address import leave
from app.cli.environment import read_settings, stop

MOST_OPEN_FILES = 65_536


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets nodes on the home network in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    start_afresh: Annotated[
        bool, typer.Option("--start-afresh", help="Give up a lost database and its homes, and start empty.")
    ] = False,
) -> None:
    """Bring the database up to date, then serve the API and its dashboard."""
    from app.storage.migrate import migrate_in_a_child

    settings = read_settings()
    with suppress(OSError):
        settings.make_data_dir()
        migrate_in_a_child(settings.database, settings.data_dir)

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The networks are far too small to gain from threads.

    from pydantic import HttpUrl

    from app.api.server import create_server
    from app.api.wire import listen
    from app.clock import Clock
    from app.runtime import logs
    from app.storage.database import StorageError
    from ml.models.protocol import ModelError

    logs.configure(settings.log_format)
    try:
        listener = listen(host, port)
    except OSError as error:
        stop(f"cannot listen on {host}, port {port}: {error.strerror}")
    try:
        # At once, as in a crash: a graceful stop would wait for requests that can never be answered.
        server = create_server(settings, Clock(), start_afresh, on_fatal=lambda: os._exit(1))
    except StorageError as error:
        stop(f"cannot open the database: {error}")
    except (ModelError, OSError) as error:
        stop(str(error))

    _allow_many_connections()
    gc.freeze()
    address = f"[{host}]" if ":" in host else host
    url = f"http://{address}:{listener.getsockname()[1]}"
    leave(settings.data_dir, url)
    settings.lan_url = settings.lan_url or HttpUrl(url)
    logging.getLogger("hearthwatch").info("Set up a home with `hearthwatch setup`, or at %s/docs", url)
    # uvicorn shuts down and then raises the signal again. Python's own exit would wait for a hung query.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    server.run([listener])


def _allow_many_connections() -> None:
    """Raise the limit on open files. The usual 1,024 would run out when many homes alarm at once."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, MOST_OPEN_FILES)), hard))
