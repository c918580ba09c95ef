"""A home's logbook for a period, in its own time zone: as entries and as rows of text."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from app.incidents import routine
from app.incidents.home import Home
from app.messages import ENGLISH, message, render, sentences
from app.runtime.logbook_csv import TextRow
from app.runtime.marking import was_of
from app.runtime.service import Service
from app.storage import aftermath, logbook, setup, tables
from app.storage.logbook import Entry

UNIT_S = {"h": 3600, "d": 86_400, "w": 7 * 86_400, "y": 366 * 86_400}


class PeriodError(ValueError):
    """The period cannot be understood. The message says why."""


class Logbook(NamedTuple):
    home: Home
    since: float
    until: float
    entries: list[Entry]

    def rows(self, language: str = ENGLISH) -> list[TextRow]:
        def time(wall: float | None) -> str | None:
            return routine.local_time(self.home, wall).isoformat() if wall else None

        return [
            {
                "home": self.home.name,
                "at": time(entry.at),
                "kind": entry.kind,
                "what": render(entry.what, language),
                "result": render(entry.result, language),
                "ended_at": time(entry.ended_at),
                "incident_id": entry.incident_id,
            }
            for entry in self.entries
        ]


async def read(service: Service, home_id: int, since: str, until: str = "") -> Logbook:
    """Read the logbook between two dates, times or spans. A date as `until` includes that day."""
    row = await service.store.read(setup.get, tables.homes, home_id)
    home = Home(home_id, row["name"], address=row["address"], time_zone=row["time_zone"])
    now = service.commit_loop.clock.now().wall
    start, end = _parse("since", since, home, now), _parse("until", until, home, now) if until else now + 1
    if start >= end:
        raise PeriodError("since: it must be before `until`, and not in the future")
    labels = await service.store.read(aftermath.labels, home_id)
    resets = await service.store.read(aftermath.resets, home_id, start, end)
    entries = [
        *await service.store.read(logbook.entries, home_id, start, end),
        *(Entry(each.created_at, "incident", each.text, logbook.result_of(each)) for each in resets),
    ]
    entries.sort(key=lambda entry: entry.at)
    return Logbook(home, start, end, [_completed(entry, labels) for entry in entries])


def _completed(entry: Entry, labels: dict[str, str]) -> Entry:
    if was := was_of(labels.get(entry.incident_id or "")):
        return entry._replace(result=sentences(message(f"logbook-{was}"), entry.result))
    return entry


def _parse(name: str, text: str, home: Home, now: float) -> float:
    if span := re.fullmatch(r"([0-9]{1,5})([hdwy])", text):
        return max(now - int(span[1]) * UNIT_S[span[2]], 0)
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        if 1970 <= moment.year < 3000:
            moment += timedelta(days=name == "until" and len(text) <= len("2027-01-31"))
            return moment.replace(tzinfo=moment.tzinfo or routine.zone_of(home)).timestamp()
    raise PeriodError(f"{name}: give a date such as 2027-01-31, or a span such as 12h, 30d, 8w or 1y")
