"""Recognises an unknown field that was probably meant to tell of danger.

Its value is never judged, since `temp` may be a chip's own. But the room cannot be called clear beside it.
"""

import re
from difflib import get_close_matches
from functools import lru_cache

from app.domain.sensors import NodeKind, Sensor, sensors_of

SHORTEST_MISSPELT = 5
"""A shorter name has too many innocent neighbours, as `co` has `cop` and `heat` has `heater`."""
_CARBON_DIOXIDE = re.compile("co_?2|dioxide", re.IGNORECASE)
_ALARM = re.compile(
    r"(is|has)?(fire|flame|smoke|co|gas|heat|alarm|alert)+(detected|detector|leak|sensor|state|status)*"
)
_WORD = re.compile(r"[A-Z]?[a-z][a-z0-9]*|[A-Z0-9]+(?![a-z])")


@lru_cache(256)
def sensor_like(field: str, kind: NodeKind) -> Sensor | None:
    """Give the sensor that a field's name resembles, of those that can raise an alarm.

    >>> [sensor_like(field, "room").name for field in ("smoek", "PM2.5", "coLevel", "temp_c")]
    ['smoke', 'pm25', 'co', 'temperature']
    >>> [sensor_like(field, "room") for field in ("co2", "pm10", "heat_index", "cpu_temp")]
    [None, None, None, None]
    """
    if _CARBON_DIOXIDE.search(field):
        return None
    words = _words(field)
    sensors = {
        name.replace("_", ""): sensor
        for sensor in sensors_of(kind).values()
        if sensor.hazard
        for name in (sensor.name, *sensor.headings)
    }
    whole = "".join(words)
    close = get_close_matches(whole, [name for name in sensors if len(name) >= SHORTEST_MISSPELT], 1, 0.8)
    first = sensors.get(words[0]) if words else None
    return sensors.get(close[0] if close else whole) or (first if first and first.units else None)


@lru_cache(256)
def names_an_alarm(field: str) -> bool:
    """Whether a field of this name could tell of an alarm, as `flame` or `isFireDetected` could."""
    return bool(_ALARM.fullmatch("".join(_words(field))))


def _words(field: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(field)]
