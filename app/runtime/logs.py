"""Structured logs: JSON lines for machines, plain lines at a terminal."""

import json
import logging
import sys
from datetime import UTC, datetime

from app.incidents.home import Event, Home
from app.messages import render
from app.runtime import metrics

log = logging.getLogger("hearthwatch")

LOUD_EVENTS = ("alarm", "trouble", "escalation", "hush_refused")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line)


def configure(style: str) -> None:
    as_text = style == "text" or (style == "auto" and sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(
        logging.Formatter("%(asctime)s %(levelname)-7s %(message)s") if as_text else JsonLines()
    )
    # Libraries stay at WARNING. Below that, Twilio's SDK logs the account and every request.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    log.setLevel(logging.INFO)


def log_event(home: Home, event: Event) -> None:
    metrics.EVENTS.labels(event.kind).inc()
    fields = {
        "event": event.kind,
        "home": home.id,
        "incident": event.incident_id,
        "delivery": event.delivery_id,
    }
    level = logging.WARNING if event.kind in LOUD_EVENTS else logging.INFO
    log.log(level, "%s: %s", home.name, render(event.detail), extra={"fields": fields})
