"""`hearthwatch backup` and `hearthwatch restore`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from app.cli.environment import read_settings, stop


def backup(file: Annotated[Path, typer.Argument(help="The new file to write.", dir_okay=False)]) -> None:
    """Copy the database to a file. It is safe while the server runs."""
    from app.storage.backup import back_up
    from app.storage.database import Database, StorageError

    try:
        back_up(Database(read_settings().database), file)
    except (StorageError, OSError) as error:
        stop(f"no backup was made: {error}")
    typer.echo(f"Backed up to {file}. The admin token and the settings are not in it.")


def restore(
    file: Annotated[Path | None, typer.Argument(help="A backup.", exists=True, dir_okay=False)] = None,
    last_known: Annotated[
        bool,
        typer.Option("--last-known", help="With no backup: the set-up and open alarms, without history."),
    ] = False,
) -> None:
    """Put a backup into a database that is new, gone or damaged. Stop the server first."""
    from app.storage import backup, recovery
    from app.storage.claim import Claim
    from app.storage.database import Database, StorageError

    if bool(file) == last_known:
        stop("name either a backup file or --last-known.")
    settings = read_settings()
    try:
        settings.make_data_dir()
        database = Database(settings.database)
        with Claim(settings.data_dir, database) as claim, closing(database):
            copy = claim.last_known.read()
            if last_known and not copy.homes:
                raise StorageError(f"{settings.data_dir} has no last-known copy of this database")
            if kept := recovery.make_way(database):
                typer.echo(f"What was left of the database is kept as {kept}.")
            if file:
                backup.restore(database, file)
            else:
                recovery.rebuild(database, copy)
    except (StorageError, OSError) as error:
        stop(f"nothing was restored: {error}")
    typer.echo(f"Restored {file or 'the last-known set-up'}. Nodes keep their tokens.")
