"""A real PgBouncer in front of a PostgreSQL, on loopback, with its default settings but for the mode."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

from app.demo.server import free_port
from app.demo.standin import wait_for


def find_pgbouncer():
    return shutil.which("pgbouncer", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))


@contextmanager
def pgbouncer(postgresql, mode):
    """Gives its port. It deals server connections in turn, so that no client keeps one by luck."""
    port = free_port()
    config = postgresql.folder / f"pgbouncer-{port}.ini"
    config.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgresql.port} user=postgres\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = any\npool_mode = {mode}\nserver_round_robin = 1\n"
    )

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([find_pgbouncer(), "--quiet", config], user=postgresql.user) as process:
        try:
            wait_for(listens, "PgBouncer to start")
            yield port
        finally:
            process.kill()
