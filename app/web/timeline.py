"""Reads what has happened in a home for the live page: its events, its past alarms and its latest test."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, RowMapping

from app.domain.delivery import Delivery
from app.incidents import outbox, wording
from app.incidents.home import Event
from app.incidents.incident import Incident
from app.messages import Message, Text, message, sentences
from app.storage import aftermath
from app.storage.pages import page
from app.storage.tables import deliveries, events, incidents

SHOWN_EVENTS, SEARCHED_SENDS, SHOWN_ALARMS, SEARCHED_DELIVERIES = 12, 60, 5, 200


class PastAlarm(NamedTuple):
    incident: Incident
    label: str | None

    @property
    def what(self) -> Text:
        return wording.past_alarm(self.incident)


class Timeline(NamedTuple):
    """Newest first. Sends stand apart from the events, since a siren's repeats would bury the rest."""

    events: Sequence[Event]
    before: int | None
    """The cursor of earlier events, if there are any, as `older` is of alarms."""
    sends: Sequence[Event]
    alarms: Sequence[PastAlarm]
    older: int | None
    test: Sequence[tuple[Text, Delivery, str]]


def read(connection: Connection, home_id: int, before: int, older: int, with_test: bool) -> Timeline:
    ours, sent = events.c.home_id == home_id, events.c.delivery_id.is_not(None)
    happened, earlier = page(connection, events, [ours, ~sent], SHOWN_EVENTS, before or None, True)
    latest: dict[str, RowMapping] = {}
    for row in page(connection, events, [ours, sent], SEARCHED_SENDS, before or None, True)[0]:
        latest.setdefault(row["detail"], row)
    ended = [incidents.c.home_id == home_id, incidents.c.closed_at.is_not(None)]
    alarms, more = page(connection, incidents, ended, SHOWN_ALARMS, older or None, True)
    return Timeline(
        _with_resets(connection, home_id, [*map(_event, happened)]),
        earlier,
        [*map(_event, list(latest.values())[:SHOWN_EVENTS])],
        [PastAlarm(msgspec.json.decode(row["state"], type=Incident), row["label"]) for row in alarms],
        more,
        _latest_test(connection, home_id) if with_test else [],
    )


def _event(row: RowMapping) -> Event:
    detail = msgspec.json.decode(row["message"], type=Message) if row["message"] else row["detail"]
    return Event(row["id"], row["at"], row["kind"], detail)


def _with_resets(connection: Connection, home_id: int, shown: list[Event]) -> list[Event]:
    """Follow each order to reset an action with what came of it."""
    times = [event.at for event in shown if event.kind == "action"]
    orders = aftermath.resets(connection, home_id, min(times), max(times)) if times else []

    def told(event: Event) -> Event:
        for order in orders:
            if (order.created_at, order.text) == (event.at, event.detail):
                result = message("logbook-result", status=order.known_status, detail="")
                return Event(event.id, event.at, event.kind, sentences(event.detail, result))
        return event

    return [*map(told, shown)]


def _latest_test(connection: Connection, home_id: int) -> list[tuple[Text, Delivery, str]]:
    """Give the latest test's deliveries, oldest first: its "on" orders and messages, and what followed."""
    ours = [deliveries.c.home_id == home_id, deliveries.c.incident_id.is_(None)]
    rows, _ = page(connection, deliveries, ours, SEARCHED_DELIVERIES, newest_first=True)
    found = (msgspec.json.decode(row["state"], type=Delivery) for row in reversed(rows))
    tests = [delivery for delivery in found if delivery.purpose == "test"]
    began = max((each.created_at for each in tests if each.siren != "off"), default=0)
    latest = (each for each in tests if each.created_at >= began)
    return [(outbox.describe(each), each, each.known_status) for each in latest]
