"""Finds in Home Assistant's history each yes that a detector gave and lost while nobody listened.

It asks on a connection of its own, so that no present state waits for the answer.
"""

import asyncio
import logging
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from math import inf
from typing import Any

import msgspec
from sqlalchemy import Connection, func, select

from app.devices.home_assistant.commands import Gap, Gaps
from app.devices.home_assistant.connection import HomeAssistantError, connect
from app.devices.home_assistant.entities import Entity
from app.domain.delivery import REPEAT_SIRENS_S, Delivery
from app.domain.hazards import Hazard
from app.domain.node import Node
from app.domain.sensors import DETECTORS
from app.incidents import echoes
from app.incidents.incident import Incident
from app.runtime.service import Service
from app.storage.database import StorageError
from app.storage.tables import deliveries, incidents

LOOK_EVERY_S = 3.0
MOST_LOOKS = 200
"""A Home Assistant that is starting has no history yet, and any records a state some seconds late."""
ROUNDING_S = 0.001
OVER_AFTER_S = 86_400.0
"""An alarm that ended this long ago is not worth the sirens, as when an old backup is restored."""

log = logging.getLogger("hearthwatch")


class History:
    def __init__(
        self, service: Service, present: Callable[[str], Entity | None], retake: Callable[[Node], None]
    ) -> None:
        """`present` gives an entity as it is now, and `retake` has a node's states taken again."""
        self._service, self._present, self._retake = service, present, retake
        self.gaps: Gaps = {}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY_S)
            if self._service.commit_loop.stalled_parts.cause("home_assistant"):
                continue
            try:
                await self._look()
            except HomeAssistantError as error:
                log.debug("%s", error)
            except Exception:
                log.exception("Home Assistant's history was not understood.")

    async def _look(self) -> None:
        wanted: list[tuple[Node, Entity, Hazard | None, Gap]] = []
        for (node_id, name), gap in list(self.gaps.items()):
            node, entity = self._service.homes.nodes.get(node_id), self._present(name)
            detector = node and entity and DETECTORS.get(entity.field(node.kind) or "")
            gap.looks += 1
            if gap.looks > MOST_LOOKS:
                log.warning("Home Assistant gave no history of %s, so an alarm may have been missed.", name)
            if gap.looks > MOST_LOOKS or not node or (entity and not detector):
                del self.gaps[node_id, name]
            elif entity and detector:
                wanted.append((node, entity, detector.hazard, gap))
        if not wanted:
            return
        async with connect(self._service.settings) as connection:
            history = await connection.call(
                "history/history_during_period",
                start_time=datetime.fromtimestamp(min(gap.since for *_, gap in wanted), UTC).isoformat(),
                entity_ids=sorted({entity.id for _, entity, *_ in wanted}),
                include_start_time_state=False,
                no_attributes=True,
            )
        oldest = self._service.clock.now().wall - OVER_AFTER_S
        for node, entity, hazard, gap in wanted:
            rows = history.get(entity.id, [])
            if entity.state == "on":
                continue  # It is being taken as a present state.
            if ends := [end for end in _ends_of_alarms(rows, gap, entity) if end > oldest]:
                known = await self._known_noise(node, hazard, gap.since)
                ends = [end for end in ends if not any(start <= end < stop for start, stop in known)]
            if ends:
                gap.missed_until = ends[-1]
                self._retake(node)
            elif rows and (latest := self._present(entity.id)) and _is_recorded(latest, rows):
                self.gaps.pop((node.id, entity.id), None)

    async def _known_noise(
        self, node: Node, hazard: Hazard | None, since: float
    ) -> list[tuple[float, float]]:
        """Give the times in which the home was alarmed for this hazard, or we sounded the node as a siren."""
        home = self._service.homes[node.home_id]
        own = {siren.id for siren in home.sirens.values() if echoes.node_of(home, siren) == node}
        try:
            alarms, orders = await self._service.store.read(_read_record, home.id, since)
        except StorageError:
            return []  # Better told twice than never.
        spans = [(each.opened_at, each.closed_at or inf) for each in alarms if hazard in each.hazards]
        for on in orders:
            if on.target_id in own and on.siren == "on" and on.attempts:
                later = (o for o in orders if o.target_id == on.target_id and o.created_at > on.created_at)
                spans.append(
                    (on.created_at, min([on.created_at + REPEAT_SIRENS_S, *(o.created_at for o in later)]))
                )
        return [(start - echoes.GRACE_S, stop + echoes.GRACE_S) for start, stop in spans]


def _is_recorded(entity: Entity, rows: list[dict[str, Any]]) -> bool:
    return bool(rows[-1]["lu"] > entity.changed_at - ROUNDING_S)


def _ends_of_alarms(rows: list[dict[str, Any]], gap: Gap, present: Entity) -> Iterator[float]:
    """Give the time of the no that ended each new yes, or infinity if none did."""
    said_yes, is_new = gap.said_yes, False
    for row in *rows, {"s": present.state, "lu": present.changed_at}:  # That may not be recorded yet.
        if gap.since < row["lu"] < present.changed_at + ROUNDING_S and row["s"] in ("on", "off"):
            if row["s"] == "off" and is_new:
                yield row["lu"]
            is_new = row["s"] == "on" and (is_new or not said_yes)
            said_yes = row["s"] == "on"
    if is_new:
        yield inf


def _read_record(connection: Connection, home_id: int, since: float) -> tuple[list[Incident], list[Delivery]]:
    """Read the home's incidents and its orders to sirens."""
    lasted = func.coalesce(incidents.c.closed_at, since) >= since
    alarms = connection.scalars(select(incidents.c.state).where(incidents.c.home_id == home_id, lasted)).all()
    sent = select(deliveries.c.state).where(deliveries.c.home_id == home_id, deliveries.c.at >= since)
    decoded = (msgspec.json.decode(state, type=Delivery) for state in connection.scalars(sent))
    return [msgspec.json.decode(state, type=Incident) for state in alarms], [d for d in decoded if d.siren]
