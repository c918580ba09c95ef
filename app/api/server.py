"""Makes a server that is ready to run, or says plainly why it cannot."""

import logging
from collections.abc import Callable
from contextlib import ExitStack

import uvicorn

from app.api.access import admin_token_from
from app.api.application import create_app
from app.api.wire import http_server
from app.clock import Clock
from app.runtime.commit_loop import CommitLoop
from app.runtime.service import Service
from app.runtime.store import Store
from app.settings import Settings
from app.storage import recovery, unmigrated
from app.storage.claim import Claim
from app.storage.database import Database, StorageError
from app.storage.migrate import NewerReleaseError, migrate

log = logging.getLogger("hearthwatch")


def create_server(
    settings: Settings,
    clock: Clock,
    start_afresh: bool = False,
    on_fatal: Callable[[], None] | None = None,
    commit_loop_type: type[CommitLoop] = CommitLoop,
) -> uvicorn.Server:
    """Open the database and build the server. Raises `StorageError`, `ModelError` or `OSError`."""

    def stop() -> None:
        server.should_exit = True

    settings.make_data_dir()
    database = Database(settings.database)
    with ExitStack() as on_failure:
        claim = on_failure.enter_context(Claim(settings.data_dir, database))
        on_failure.callback(database.close)
        if start_afresh:
            _start_afresh(database, claim)
        store = Store(database, _open(database, claim))
        service = Service(settings, store, clock, claim, on_fatal or stop, commit_loop_type)
        server = _serve(service, settings, database)
        on_failure.pop_all()
    return server


def _start_afresh(database: Database, claim: Claim) -> None:
    if recovery.holds_homes(database):
        raise StorageError("it works and has homes, so --start-afresh is refused. Use a new data folder")
    if kept := recovery.make_way(database):
        log.warning("What was left of the database is kept as %s", kept)
    claim.last_known.remove()


def _open(database: Database, claim: Claim) -> str | None:
    """Migrate the database. Gives why that failed, if the last-known copy can stand in for it."""
    database.had_homes = claim.last_known.has_homes()
    try:
        migrate(database)
    except StorageError as error:
        if isinstance(error, NewerReleaseError) or not (
            database.had_homes or unmigrated.read(database).homes
        ):
            raise
        database.had_homes = True
        return str(error)
    database.had_homes = True  # Nor may a file that goes from now on be replaced by a blank one.
    return None


def _serve(service: Service, settings: Settings, database: Database) -> uvicorn.Server:
    log.info("Storing in %s", database.url.set(query={}))

    if settings.admin_token:
        admin_token = settings.admin_token.get_secret_value()
        log.info("The admin token is the one in HEARTHWATCH_ADMIN_TOKEN.")
    else:
        token_file = (settings.data_dir / "admin-token").resolve()
        admin_token = admin_token_from(token_file)
        log.info("The admin token is in %s", token_file)
    if settings.sms_problem:
        log.warning("%s This server will text and call nobody; sirens work.", settings.sms_problem)

    return http_server(create_app(service, admin_token))
