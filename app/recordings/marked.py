"""A room's readings in a marked incident, judged again as its node judged them."""

from copy import copy
from typing import Literal, NamedTuple

import numpy as np

from app.detect.limits import HEAT_LIMIT
from app.detect.room import RoomDetector
from app.detect.rules import TOP
from app.domain.node import Calibration, Node
from app.domain.sensors import DETECTORS
from app.domain.units import RAW
from app.ingest.calibration import convert
from app.recordings.loading import believed
from app.recordings.playback import stamped
from app.recordings.scores import Outcome, first_alarm, judge
from ml.datasets.recording import Log, Recording, column, rows_of
from ml.features.air import PARTICLES_TOP

Cause = Literal["model", "limit", "detector"]


class Marked(NamedTuple):
    incident_id: str
    room: str
    node: Node
    """As `for_stored_values` gives it."""
    stored: Recording
    """With Unix times."""

    def for_training(self) -> Recording | None:
        """Give the figures as the model was shown them, or None if there are none."""
        rows = rows_of(_figures(self.stored.log))
        log = believed(self.node, (stamped(self.node, *row) for row in rows))
        if (self.node.heat_limit or HEAT_LIMIT) > HEAT_LIMIT:
            log.pop("temperature", None)
        if self.node.reports_on_change:
            log = _with_unchanged(log)
        if not log.keys() & {"smoke", "pm25", "temperature"}:
            return None
        if "pm25" in log and (own := self.node.calibration.get("pm25")) and own.top:
            at_top = log["pm25"] >= TOP * own.top
            log["pm25"] = np.where(at_top, np.maximum(log["pm25"], PARTICLES_TOP), log["pm25"])
        return self.stored._replace(log=log)

    def outcome(self, detector: RoomDetector) -> Outcome:
        """Judge it, with times from its first reading."""
        log = self.stored.log
        from_start = self.stored._replace(log=log | {"time": log["time"] - log["time"][:1]})
        return judge(detector, from_start, node=self.node)

    def cause(self, detector: RoomDetector) -> Cause | None:
        """Say what sounds the fire alarm. It is the model only if nothing else would."""
        limits_only, log = copy(detector), self.stored.log
        limits_only.models = {}
        if any((column(log, name) == 1).any() for name, each in DETECTORS.items() if each.hazard == "fire"):
            return "detector"
        if first_alarm(limits_only, log, True, self.node) is not None:
            return "limit"
        return None if first_alarm(detector, log, True, self.node) is None else "model"


def for_stored_values(node: Node) -> Node:
    """Give a node that is judged as this one is, but that sends values which are already converted."""
    calibration = {
        name: Calibration(0.0, 1.0, convert(node, sensor, own.top)[0])
        for name, sensor in node.sensors.items()
        if (own := node.calibration_of(name)) and own.top
    }
    return Node(
        units={name: unit for name, unit in node.units.items() if unit == RAW},
        calibration=calibration,
        on_change=node.reports_on_change,
        heat_limit=node.heat_limit,
        warmup_s=node.warmup_s,
        model=node.model,
        sensitivity=node.sensitivity,
    )


def _with_unchanged(log: Log) -> Log:
    """Fill in the standing values that a model weighs beside each report of smoke or particles."""
    judged = np.isfinite(column(log, "smoke")) | np.isfinite(column(log, "pm25"))
    filled = {}
    for name in log.keys() & {"temperature", "co", "humidity"}:
        latest = np.maximum.accumulate(np.arange(len(judged)) * np.isfinite(log[name]))
        filled[name] = np.where(judged, log[name][latest], log[name])
    return log | filled


def _figures(log: Log) -> Log:
    return {name: values for name, values in log.items() if name not in DETECTORS}
