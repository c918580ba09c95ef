"""Reads a home's tests, troubles and incidents, and the whole record of one incident."""

from collections.abc import Iterator
from math import inf
from typing import Any, Literal, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, func, select

from app.domain.delivery import Delivery
from app.domain.sensors import COLUMNS, MEASURED
from app.incidents import outbox, wording
from app.incidents.home import Memory
from app.incidents.incident import Incident
from app.messages import Message, Text, message, render, sentences
from app.storage.arrivals import readings_of
from app.storage.retention import AROUND_INCIDENT_S, IS_TEST
from app.storage.tables import deliveries, events, homes, incidents

PAGE_ROWS = 250
CURVE_POINTS = 400
CURVE_MARGIN_S = 900.0
Kind = Literal["test", "trouble", "incident"]
Curves = dict[str, list[tuple[float, float]]]
_decode_message = msgspec.json.Decoder(Message).decode


class Entry(NamedTuple):
    at: float
    kind: Kind
    what: Text
    result: Text = ""
    ended_at: float | None = None
    incident_id: str | None = None


class _End(NamedTuple):
    id: object
    at: float | None
    result: str


class IncidentRecord(NamedTuple):
    timeline: list[tuple[float, Text]]
    deliveries: list[Delivery]
    curves: dict[int, Curves]
    """By node and sensor. Each point is a time, and the peak of its step."""


def entries(connection: Connection, home_id: int, since: float, until: float) -> list[Entry]:
    """List the period's tests, and the troubles and incidents that lasted into it, oldest first."""
    ours = select(*events.c["at", "detail", "message"]).where(events.c.home_id == home_id)
    tests = ours.where(events.c.kind == "test", events.c.at.between(since, until)).order_by(
        *events.c["at", "seq"]
    )
    found = [
        *(Entry(row.at, "test", _text(row)) for row in connection.execute(tests)),
        *_test_results(connection, home_id, since, until),
        *reversed(list(_troubles(connection, home_id, since, until))),
        *_incidents(connection, home_id, since),
    ]
    return sorted(
        (entry for entry in found if entry.at < until and (entry.ended_at or until) >= since),
        key=lambda entry: entry.at,
    )


def incident_record(connection: Connection, incident: Incident) -> IncidentRecord:
    happened = select(events).where(events.c.incident_id == incident.id, events.c.delivery_id.is_(None))
    sent = select(deliveries.c.state).where(deliveries.c.incident_id == incident.id)
    return IncidentRecord(
        [(row.at, _text(row)) for row in connection.execute(happened.order_by(events.c.seq))],
        [msgspec.json.decode(s, type=Delivery) for s in connection.scalars(sent.order_by(deliveries.c.seq))],
        {node_id: _curves(connection, node_id, incident) for node_id in incident.rooms},
    )


def result_of(delivery: Delivery) -> Message:
    return message("logbook-result", status=delivery.known_status, detail=delivery.detail)


def _text(event: Row[Any]) -> Text:
    return _decode_message(event.message) if event.message else str(event.detail)


def _test_results(connection: Connection, home_id: int, since: float, until: float) -> Iterator[Entry]:
    query = select(deliveries.c.state).where(
        deliveries.c.home_id == home_id, deliveries.c.at.between(since, until), IS_TEST
    )
    for state in connection.scalars(query.order_by(deliveries.c.seq)):
        delivery = msgspec.json.decode(state, type=Delivery)
        if delivery.siren != "off" or delivery.status == "failed":
            yield Entry(delivery.created_at, "test", outbox.describe(delivery), result_of(delivery))


def _troubles(connection: Connection, home_id: int, since: float, until: float) -> Iterator[Entry]:
    """Pair each trouble with its end: by its key or, in records from before there were keys, by its words.

    It reads backwards to the period's start, and on only while a trouble that lasted has yet to begin.
    """
    # Adding 0 makes the database look by time, and not walk the home's events from the oldest.
    first = select(func.min(events.c.seq + 0)).where(events.c.home_id == home_id, events.c.at >= since)
    first_seq = connection.scalar(first) or inf
    stored = connection.scalar(select(homes.c.memory).where(homes.c.id == home_id)) or "{}"
    ends: dict[object, _End] = {}
    for key, trouble in msgspec.json.decode(stored, type=Memory).troubles.items():
        if not trouble.mended:
            ends[key] = ends[f"{render(trouble.text)}."] = _End(key, None, "not-mended")
    lasted = set(ends.values())

    for row in _troubles_backwards(connection, home_id):
        if row.seq < first_seq and not lasted:
            return
        text = _text(row)
        params: dict[str, Any] = text.params if isinstance(text, Message) else {}
        if row.kind == "recovery":
            removed = isinstance(text, Message) and text.code == "event-trouble-removed"
            end = _End(row.seq, row.at, "removed" if removed else "mended")
            ends[params.get("key")] = ends[row.detail.partition(": ")[2]] = end
            if row.at >= since:
                lasted.add(end)
            continue
        end = ends.get(params.get("key", row.detail), _End(None, None, "not-mended"))
        if row.at < until and (row.at >= since or end in lasted):
            fault = message("fault", fault=params.get("trouble") or row.detail.removesuffix("."))
            yield Entry(row.at, "trouble", fault, message(f"logbook-{end.result}"), end.at)
        lasted.discard(end)


def _troubles_backwards(connection: Connection, home_id: int) -> Iterator[Row[Any]]:
    query = select(*events.c["seq", "at", "kind", "detail", "message"]).order_by(events.c.seq.desc())
    query = query.where(events.c.home_id == home_id, events.c.kind.in_(("trouble", "recovery")))
    rows = connection.execute(query.limit(PAGE_ROWS)).all()
    while rows:
        yield from rows
        rows = connection.execute(query.where(events.c.seq < rows[-1].seq).limit(PAGE_ROWS)).all()


def _incidents(connection: Connection, home_id: int, since: float) -> Iterator[Entry]:
    query = select(incidents).where(
        incidents.c.home_id == home_id, func.coalesce(incidents.c.closed_at, since) >= since
    )
    for row in connection.execute(query):
        incident = msgspec.json.decode(row.state, type=Incident)
        what = wording.past_alarm(incident)
        why, who = incident.closed_by, incident.acknowledged_by
        result = sentences(
            *([message("event-acknowledged", who=who)] if who else []),
            message("event-closed", why=why) if why else message("logbook-open"),
        )
        yield Entry(incident.opened_at, "incident", what, result, incident.closed_at, incident.id)


def _curves(connection: Connection, node_id: int, incident: Incident) -> Curves:
    readings = readings_of(node_id, connection.dialect.name == "sqlite")
    at, since = readings.c.received_at, incident.opened_at - CURVE_MARGIN_S
    until = incident.closed_at + CURVE_MARGIN_S if incident.closed_at else None
    during = [at >= since, *([at <= until] if until else [])]
    step = ((until or incident.opened_at + AROUND_INCIDENT_S) - since) / CURVE_POINTS
    rows = connection.execute(
        select(func.max(readings.c.time), *(func.max(readings.c[COLUMNS[name]]) for name in MEASURED))
        .where(*during)
        .group_by(func.round(readings.c.time / step))
        .order_by(func.max(readings.c.time))
    ).all()
    curves = {
        name: [(row[0], row[column]) for row in rows if row[column] is not None]
        for column, name in enumerate(MEASURED, 1)
    }
    return {name: points for name, points in curves.items() if points}
