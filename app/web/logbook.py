"""Serves the printable pages: a home's logbook, and the record of one incident."""

import re
from functools import partial
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import msgspec
from fastapi import APIRouter, Request, Response

from app.domain.sensors import SENSORS
from app.incidents import outbox, routine
from app.incidents.home import Home
from app.incidents.incident import Incident
from app.messages import ENGLISH, Text, message, render
from app.runtime import logbook
from app.runtime.logbook_csv import as_csv
from app.storage import setup, tables
from app.storage.database import StorageError
from app.storage.logbook import incident_record, result_of
from app.web import sign_in
from app.web.dependencies import Running
from app.web.rendering import PRIVATE, language_of, render_page
from app.web.units import symbols, typeset

WIDTH, HEIGHT = 600, 160

router = APIRouter(include_in_schema=False)


class Curve(NamedTuple):
    sensor: str
    unit: str
    low: float
    high: float
    since: float
    until: float
    path: str
    alarm_x: float


def download(book: logbook.Logbook, language: str = ENGLISH) -> Response:
    """Offer a logbook as a file. Without the byte order mark, Excel misreads every accent."""
    headers = PRIVATE | {"Content-Disposition": f'attachment; filename="logbook-{book.home.id}.csv"'}
    return Response(as_csv(book.rows(language)).encode("utf-8-sig"), 200, headers, "text/csv")


@router.get("/logbook")
async def logbook_page(
    request: Request, service: Running, home: int = 0, since: str = "", until: str = "", csv: bool = False
) -> Response:
    if (viewer := sign_in.viewer_of(request, service)) is None:
        return sign_in.form_page()
    home_id = home or viewer.home_id or min(service.homes, default=0)
    language = language_of(request, viewer.contact)
    if home_id not in service.homes or not viewer.sees(home_id):
        return _problem("logbook-not-found", 404, language)
    try:
        book = await logbook.read(service, home_id, since or "30d", until)
    except logbook.PeriodError:
        return _problem("logbook-bad-period", 422, language)
    except StorageError:
        return _problem("logbook-unavailable", 503, language)
    if csv:
        return download(book, language)
    local = partial(routine.local_time, book.home)
    return render_page("logbook.html", language=language, home=book.home, book=book, local=local)


@router.get("/incident")
async def incident_page(request: Request, service: Running, id: str = "") -> Response:
    if (viewer := sign_in.viewer_of(request, service)) is None:
        return sign_in.form_page()
    language = language_of(request, viewer.contact)
    try:
        row = await service.store.read(setup.get, tables.incidents, id if id.isidentifier() else "")
        home: Home | None = service.homes.get(row["home_id"])
        if home is None or not viewer.sees(home.id):
            raise setup.NotFoundError(tables.incidents, id)
        incident = msgspec.json.decode(row["state"], type=Incident)
        record = await service.store.read(incident_record, incident)
    except setup.NotFoundError:
        return _problem("logbook-not-found", 404, language)
    except StorageError:
        return _problem("logbook-unavailable", 503, language)

    def without_links(text: Text) -> str:
        """A reply can quote the alarm's answer link, and a failure can name a device's address."""
        return re.sub(r"https?://\S+", "…", typeset(text, language))

    return render_page(
        "incident.html",
        language=language,
        home=home,
        incident=incident,
        local=partial(routine.local_time, home),
        timeline=[(at, without_links(text)) for at, text in record.timeline],
        deliveries=[
            (d.created_at, outbox.describe(d), without_links(result_of(d))) for d in record.deliveries
        ],
        curves={
            node_id: [_draw(sensor, points, incident.opened_at) for sensor, points in curves.items()]
            for node_id, curves in record.curves.items()
        },
    )


def _problem(code: str, status: int, language: str) -> Response:
    return sign_in.problem_page(render(message(code), language), status)


def _draw(sensor: str, points: list[tuple[float, float]], alarm_at: float) -> Curve:
    """Scale a curve to an SVG path, with a gap wherever the node was silent."""
    times, values = [at for at, _ in points], [value for _, value in points]
    since, until, low, high = min(times[0], alarm_at), max(times[-1], alarm_at), min(values), max(values)
    steps = [0.0, *(later - earlier for earlier, later in pairwise(times))]
    longest_step = max(60, 3 * median(steps))

    def x(at: float) -> float:
        return round((at - since) / (until - since or 1) * WIDTH, 1)

    def y(value: float) -> float:
        return round((1 - (value - low) / (high - low or 1)) * HEIGHT, 1)

    path = "".join(
        f"{'L' if 0 < step <= longest_step else 'M'}{x(at)} {y(value)}h0"
        for (at, value), step in zip(points, steps, strict=True)
    )
    return Curve(sensor, symbols(SENSORS[sensor].unit), low, high, since, until, path, x(alarm_at))
