"""Makes a server that is ready to run, or says plainly why it cannot."""

import logging

import uvicorn

from app.api.access import admin_token_from
from app.api.application import create_app
from app.api.wire import http_server
from app.clock import Clock
from app.service.service import Service
from app.settings import Settings
from app.storage.database import Database
from app.storage.migrate import migrate

log = logging.getLogger("hearthwatch")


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
    return http_server(app)
