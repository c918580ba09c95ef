"""An upgrade that meets trouble loses nothing, and the alarm starts all the same."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from app.demo.standin import wait_for
from app.storage.database import PAGE_BYTES, Database
from app.storage.migrate import migrate, resize_pages
from tests.faults import outages
from tests.support.server import MovableTime

RELEASED = Path(__file__).parents[1] / "fixtures" / "5d47350"
SEEN = json.loads((RELEASED / "seen.json").read_text())
HALL = SEEN["nodes"]["Hall"]
HISTORY = (("incidents", "opened_at"), ("deliveries", "at"), ("events", "at"))


@pytest.fixture
def file(tmp_path, sirens):
    (tmp_path / "data").mkdir()
    file = Path(shutil.copy(RELEASED / "hearthwatch.db", tmp_path / "data"))
    ask(file, "PRAGMA journal_mode=WAL")
    ask(file, "UPDATE sirens SET url = ?", f"{sirens.url}/hook")
    return file


def ask(file, statement, *parameters):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(statement, parameters).fetchall()


def test_what_waited_is_filed_and_the_pages_shrink(file, start_server):
    [(count, state)] = ask(file, "SELECT readings, state FROM node_states WHERE node_id = ?", HALL["id"])
    arrive = (
        "INSERT INTO arrivals (lane, node_id, seq, smoke, time, received_at, state, fire_probability)"
        " VALUES (0, ?, ?, ?, 3e9, 3e9, 'clear', 0)"
    )
    ask(file, arrive, HALL["id"], count + 1, 0.25)
    ask(file, arrive, HALL["id"], 1, 0.5)  # Its number is taken.
    ask(
        file,
        "INSERT INTO arrived_states VALUES (99, ?)",
        msgspec.msgpack.encode([(HALL["id"], count + 1, state)]),
    )

    server = start_server()
    wait_for(lambda: not server.service.store.problem)
    server.api.report(HALL["token"], {"smoke": 0.75})

    smoke = [reading["smoke"] for reading in server.api.items(f"/v1/nodes/{HALL['id']}/readings")]
    assert (smoke[:3], len(smoke)) == ([0.75, 0.5, 0.25], count + 3)
    assert ask(file, "PRAGMA page_size") == [(PAGE_BYTES,)]


def test_the_alarm_starts_though_the_file_cannot_be_migrated(file, start_server, sirens):
    with outages.sqlite_locked(file.parent):
        server = start_server()
        fire = [{"time": 1_900_000_000 + 5 * i, "smoke": 30} for i in range(3)]
        answer = server.api.request("POST", "/v1/readings", HALL["token"], json=fire)
        assert (answer.status_code, answer.json()["state"]) == (503, "alarm")
        server.wait(40, step=10)
        assert "/hook" in sirens.sounding

    wait_for(lambda: not server.service.store.problem and not server.service.commit_loop.backlog.homes)
    assert len(list(server.api.items(f"/v1/nodes/{HALL['id']}/readings"))) == len(HALL["readings"]) + 3


def test_a_file_that_cannot_be_rewritten_stays_whole(file, caplog):
    database = Database(f"sqlite:///{file}")
    migrate(database)
    before = ask(file, "SELECT * FROM readings")
    with outages.sqlite_locked(file.parent):
        resize_pages(database)

    assert "The next start tries again" in caplog.text
    assert ask(file, "SELECT * FROM readings") == before


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it stands in for SQLite's system calls on Linux")
def test_a_kill_at_any_write_of_the_upgrade_loses_nothing(file, start_server):
    def kept(file):
        """What a running server does not change, and the history up to the release's last moment."""
        tables = ("alembic_version", "nodes", "contacts", "sirens", "model_files", "readings")
        history = [
            f"SELECT id FROM {table} WHERE {at} <= {SEEN['time']} ORDER BY id" for table, at in HISTORY
        ]
        return [ask(file, query) for query in (*(f"SELECT * FROM {table}" for table in tables), *history)]

    command = [sys.executable, "-m", "tests.storage.killed_upgrade", file, os.environ.get("KILLS", "8")]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
    whole, killed = kept(file.parent / "whole" / file.name), list(file.parent.glob("killed-*"))
    assert any((folder / "hearthwatch.db-journal").exists() for folder in killed), "none hit the rewriting"

    time = MovableTime()
    time.stepped = SEEN["time"] + 1 - time.wall()
    for folder in killed:
        server = start_server(data_dir=folder, time=time)
        wait_for(lambda: not server.service.store.problem)  # noqa: B023
        server.stop()
        opened = folder / file.name
        assert ask(opened, "PRAGMA integrity_check") == [("ok",)]
        assert ask(opened, "PRAGMA page_size") == [(PAGE_BYTES,)]
        assert kept(opened) == whole and len(server.service.homes) == 1
