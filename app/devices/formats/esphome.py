"""ESPHome, which sends each value on a topic of its own."""

import re

from app.devices.formats.mapped import EntityFormat
from app.devices.source import Source
from app.domain.sensors import DETECTORS, FLAGS, SENSORS, STATUS
from app.ingest.mapping import Rule

YES_OR_NO = (*DETECTORS, *FLAGS)
ESPHOME_ENTITIES = {
    f"{'binary_' * (name in YES_OR_NO)}sensor/{name}": name for name in (*SENSORS, *STATUS)
} | {
    "sensor/carbon_monoxide": "co",
    "binary_sensor/smoke": "smoke_detected",
    "binary_sensor/co": "carbon_monoxide",
}
_NOT_IN_A_SLUG = re.compile(rb"[^a-z0-9_-]")


class Esphome(EntityFormat):
    def rules(self, source: Source) -> dict[str, list[Rule]]:
        entities = {path: name for path, name in ESPHOME_ENTITIES.items() if name not in source.fields}
        for name, own in source.fields.items():
            for spelling in _spellings(own):
                entities[f"{'binary_' * (name in YES_OR_NO)}sensor/{spelling}"] = name
        return {f"{source.topic}/{path}/state": [Rule(name)] for path, name in entities.items()}

    def will(self, source: Source) -> str:
        return f"{source.topic}/status"


def _spellings(name: str) -> list[str]:
    """Give an entity's name and its slugs. Versions differ on whether a `_` stands for a byte or a letter.

    >>> _spellings("Küche PM2.5")
    ['Küche PM2.5', 'k__che_pm2_5', 'k_che_pm2_5']
    """
    encodings = name.encode(), name.encode("ascii", "replace")
    return [name, *(_NOT_IN_A_SLUG.sub(b"_", each.lower()).decode() for each in encodings)]
