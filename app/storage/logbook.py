"""Reads a home's tests, troubles and incidents, and the whole record of one incident."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, func, select

from app.domain.delivery import Delivery
from app.domain.sensors import COLUMNS, MEASURED
from app.incidents import outbox
from app.incidents.incident import Incident
from app.messages import Message, Text, message, sentences
from app.storage.arrivals import readings_of
from app.storage.retention import AROUND_INCIDENT_S, IS_TEST
from app.storage.tables import deliveries, events, incidents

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


class IncidentRecord(NamedTuple):
    timeline: list[tuple[float, Text]]
    deliveries: list[Delivery]
    curves: dict[int, Curves]
    """By node and sensor. Each point is a time, and the peak of its step."""


def entries(connection: Connection, home_id: int, since: float, until: float) -> list[Entry]:
    """List the period's tests, and the troubles and incidents that lasted into it, oldest first."""
    ours = select(*events.c["at", "kind", "detail", "message"]).where(events.c.home_id == home_id)
    ours = ours.order_by(events.c.seq)
    tests = ours.where(events.c.kind == "test", events.c.at.between(since, until))
    troubles = ours.where(events.c.kind.in_(("trouble", "recovery")))
    found = [
        *(Entry(row.at, "test", _text(row)) for row in connection.execute(tests)),
        *_test_results(connection, home_id, since, until),
        *_troubles(connection.execute(troubles), since),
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


def _troubles(rows: Iterable[Row[float, str, str, str | None]], since: float) -> Iterator[Entry]:
    """Pair each trouble with its end: by its key or, in records from before there were keys, by its words.

    Any trouble of the past may have lasted until `since`, so all are paired, but only those are worded.
    """
    begun: list[tuple[float, Text]] = []
    unmended: dict[object, list[int]] = {}
    ends: dict[int, tuple[float, Text]] = {}
    for at, kind, detail, stored in rows:
        text = _decode_message(stored) if stored else detail
        params: dict[str, Any] = text.params if isinstance(text, Message) else {}
        if kind == "trouble":
            unmended.setdefault(params.get("key", detail), []).append(len(begun))
            begun.append((at, params.get("trouble") or detail.removesuffix(".")))
        else:
            for index in unmended.pop(params.get("key"), []) + unmended.pop(detail.partition(": ")[2], []):
                ends[index] = at, text
    for index, (at, fault) in enumerate(begun):
        ended_at, end = ends.get(index, (None, ""))
        if ended_at is None or ended_at >= since:
            removed = isinstance(end, Message) and end.code == "event-trouble-removed"
            result = "not-mended" if ended_at is None else "removed" if removed else "mended"
            yield Entry(at, "trouble", message("fault", fault=fault), message(f"logbook-{result}"), ended_at)


def _incidents(connection: Connection, home_id: int, since: float) -> Iterator[Entry]:
    query = select(incidents).where(
        incidents.c.home_id == home_id, func.coalesce(incidents.c.closed_at, since) >= since
    )
    for row in connection.execute(query):
        incident = msgspec.json.decode(row.state, type=Incident)
        what = message(
            "alarm-what",
            hazards=message(f"hazard-{incident.kind}-heading"),
            rooms=[room.name for room in incident.rooms.values()],
        )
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
