"""Readings and logs, in the short forms that tests compare."""

from app.domain.reading import Reading
from app.recordings.logs import open_log
from ml.datasets.recording import rows_of

AIR = ("temperature", "smoke", "co")


def present(**values):
    return {name: value for name, value in values.items() if value is not None}


def air(temperature, smoke, co):
    """A room's values. None is a sensor that says nothing."""
    return present(temperature=temperature, smoke=smoke, co=co)


def readings_of(recording):
    return [Reading(at, **values) for at, values in rows_of(recording.log)]


def air_rows(path):
    """Each row of a log as (time, temperature, smoke, co)."""
    with open_log(path) as (_, readings):
        return [(reading.stamp, *map(reading.values.get, AIR)) for reading in readings]
