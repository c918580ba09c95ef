"""Makes a server that is ready to run, or says plainly why it cannot."""

import logging
import socket

import uvicorn

from app.api.access import admin_token_from
from app.api.application import create_app
from app.api.wire import JoiningProtocol
from app.clock import Clock
from app.service.service import Service
from app.settings import Settings
from app.storage.database import Database
from app.storage.migrate import migrate

log = logging.getLogger("hearthwatch")


def listen(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def create_server(settings: Settings, clock: Clock) -> uvicorn.Server:
    """Raises `StorageError`, `ModelError` or `OSError`."""
    settings.make_data_dir()
    database = Database(settings.database)
    migrate(database)
    log.info("Storing in %s", database.url.set(query={}))

    if settings.admin_token:
        admin_token = settings.admin_token.get_secret_value()
        log.info("The admin token is the one in HEARTHWATCH_ADMIN_TOKEN.")
    else:
        token_file = (settings.data_dir / "admin-token").resolve()
        admin_token = admin_token_from(token_file)
        log.info("The admin token is in %s", token_file)
    if settings.sms_problem:
        log.warning("%s Nobody will be texted or called; sirens work.", settings.sms_problem)

    app = create_app(Service(settings, database, clock), admin_token)
    # No access log: it would be a line for every reading, and would hold the links that contacts are sent.
    config = uvicorn.Config(
        app,
        interface="asgi3",
        http=JoiningProtocol,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        lifespan="on",
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)
