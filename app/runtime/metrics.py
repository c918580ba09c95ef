"""Prometheus metrics. They are totals only, and name no home or person."""

from prometheus_client import Counter, Gauge, Histogram

READINGS_STORED = Counter("hearthwatch_readings_stored", "Readings committed to the database")
REQUESTS_REFUSED = Counter(
    "hearthwatch_readings_refused", "Requests to post readings that failed", ["status"]
)
EVENTS = Counter("hearthwatch_events", "NodeClock events, such as alarms and troubles", ["kind"])
ATTEMPTS = Counter("hearthwatch_delivery_attempts", "Attempts at deliveries", ["channel", "result"])
ATTEMPT_SECONDS = Histogram("hearthwatch_delivery_seconds", "How long an attempt took", ["channel"])
HEALTHY = Gauge("hearthwatch_healthy", "1 while storing and delivering both work")
OPEN_INCIDENTS = Gauge("hearthwatch_open_incidents", "Incidents that have not ended")
UNFINISHED_DELIVERIES = Gauge(
    "hearthwatch_unfinished_deliveries", "Deliveries not yet sent, confirmed or given up"
)
TROUBLES = Gauge("hearthwatch_troubles", "Nodes, sensors, sirens and phones that need attention")
