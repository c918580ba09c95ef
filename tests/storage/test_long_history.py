"""An export or a logbook reads and holds no more than its job needs, however long the history."""

import tracemalloc

import msgspec
import numpy as np
import pytest
import requests
from sqlalchemy import insert

from app.messages import message
from app.runtime import export
from app.storage import logbook, tables
from app.storage.database import StorageError

DAY_S = 86_400


def store(home, table, rows):
    home.server.run(home.server.service.store.write(lambda db: db.execute(insert(table), rows)))


def test_an_export_holds_only_the_order_of_its_readings(home, monkeypatch):
    monkeypatch.setattr(export, "PAGE_ROWS", 200)
    count, database = 20_000, home.server.service.store
    same = {"node_id": home.kitchen.id, "smoke": 0.5, "state": "clear", "fire_probability": 0}
    store(home, tables.readings, [same | {"seq": i, "time": i, "received_at": i} for i in range(count)])

    async def held_and_lines():
        tracemalloc.start()
        try:
            lines = await export.readings_csv(database, database.readings_of(home.kitchen.id), "room", [])
            arrays = tracemalloc.DomainFilter(True, np.lib.tracemalloc_domain)
            held = sum(trace.size for trace in tracemalloc.take_snapshot().filter_traces([arrays]).traces)
        finally:
            tracemalloc.stop()
        return held, sum([text.count("\n") async for text in lines])

    held, lines = home.server.run(held_and_lines())
    assert lines == 1 + count and held <= 32 * count


def troubles_since(home, since):
    entries = home.api.call("GET", f"{home.path}/logbook", params={"since": since})["entries"]
    return [(entry["what"], entry["result"]) for entry in entries if entry["kind"] == "trouble"]


def event(home, days_ago, kind, words, key=None):
    """Without a key, it is as the first release stored it."""
    code, detail = ("trouble-sentence", "") if kind == "trouble" else ("event-recovery", "No longer so: ")
    return {
        "id": f"{kind} {words} {days_ago}",
        "home_id": home.id,
        "at": home.server.time.wall() - days_ago * DAY_S,
        "kind": kind,
        "detail": f"{detail}{words}.",
        "message": key and msgspec.json.encode(message(code, trouble=words, key=key)).decode(),
    }


@pytest.mark.on_both_databases
def test_the_logbook_reads_back_only_as_far_as_the_troubles_that_lasted(home, monkeypatch):
    past = [event(home, 900 - i, ("trouble", "recovery")[i % 2], "Past", "node/1/a") for i in range(600)]
    lasting = [
        event(home, 60, "trouble", "Keyed", "node/1/a"),
        event(home, 50, "trouble", "Released"),
        event(home, 20, "recovery", "Renamed", "node/1/a"),
        event(home, 20_000, "trouble", "Dated by a wrong clock", "node/1/b"),
        event(home, 19_999, "recovery", "Dated by a wrong clock", "node/1/b"),
        event(home, 10, "recovery", "Released"),
    ]
    store(home, tables.events, past + lasting)
    decoded, decode = [], logbook._decode_message
    monkeypatch.setattr(logbook, "_decode_message", lambda text: decoded.append(text) or decode(text))

    assert troubles_since(home, "30d") == [("Keyed.", "Mended."), ("Released.", "Mended.")]
    assert len(decoded) < 10
    assert len(troubles_since(home, "3y")) == 302


def test_the_logbook_lists_an_older_trouble_that_still_stands(home):
    home.hall.sends({"smoke_detected": False, "battery_low": True})
    home.server.time.stepped += 40 * DAY_S
    assert [what for what, _ in troubles_since(home, "30d")] == ["The Hall battery is low."]


def test_an_export_that_the_database_cuts_short_is_never_taken_for_whole(home, monkeypatch):
    def fail(_):
        raise StorageError("the database does not answer")

    home.kitchen.reports()
    monkeypatch.setattr(export, "_lines", fail)
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        home.api.request("GET", f"{home.kitchen.path}/readings.csv")
